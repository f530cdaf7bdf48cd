"""Where in their folder a student starts Python, when the graded file lies deeper, as `src/lab.py` does."""

import posixpath
import re
import sys
from importlib.util import find_spec

from grader.model.submission import Submission

QUOTED_PATH = re.compile(rb"""["'](?:\./)?([^"'/\\\n]{1,200})[/\\"']""")  # its first name
RELATIVE_IMPORT = re.compile(r"^[ \t]*from[ \t]*(\.+)", re.MULTILINE)
FALLBACK_NAME = "submission"  # for a file or a folder that cannot be imported under its own


def own_folder(submission: Submission) -> str:
    """The graded file's folder, with a final slash; empty at the top."""
    return posixpath.join(posixpath.dirname(str(submission.entry)), "")


def starting_folder(submission: Submission, sources: list[bytes]) -> str:
    """The graded file's own, unless the paths in the code make sense only from the top."""
    own = own_folder(submission)
    if not own:
        return own
    quoted = {name.decode(errors="replace") for source in sources for name in QUOTED_PATH.findall(source)}
    beside, at_top = _names_in(submission, own), _names_in(submission, "")
    if ".." in quoted or quoted & (beside - at_top):
        return own
    return "" if quoted & (at_top - beside) else own


def package_of(submission: Submission) -> str:
    """`src` if the code treats the graded file's folder as that package, else nothing.

    A folder that only shares its name with a module that the code imports, as `statistics` may, is not it.
    """
    folders = own_folder(submission).split("/")[:-1]
    if not folders or not all(name.isidentifier() for name in folders):
        return ""
    if str(submission.entry).endswith("/__init__.py"):
        return ""  # the graded file is the package
    top, members = folders[0], _modules_in(submission, f"{folders[0]}/")
    asked = _asked_of(top, submission)
    is_taken = is_library(top) or top in _modules_in(submission, own_folder(submission))
    if asked & members and (not is_taken or _replaces_library(top, submission)):
        return ".".join(folders)
    if _has_relative_import(submission):
        return ".".join([FALLBACK_NAME if is_taken or asked else top, *folders[1:]])
    return ""


def is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or name == "numpy"


def _modules_in(submission: Submission, folder: str) -> set[str]:
    sources = (path.removeprefix(folder) for path in _sources(submission) if path.startswith(folder))
    return {path.partition("/")[0].removesuffix(".py") for path in sources}


def _asked_of(package: str, submission: Submission) -> set[str]:
    """The names that follow it in an import, and an empty one for the package alone."""
    pattern = rf"^[ \t]*(?:from|import)[ \t]+{package}\b(?:\.(\w+)|[ \t]+import[\s(]+(\w+))?"
    found = (re.findall(pattern, source, re.MULTILINE) for source in _sources(submission).values())
    return {"".join(names) for imports in found for names in imports}


def _replaces_library(name: str, submission: Submission) -> bool:
    """`from code.util import x` can only mean the student's package, since Python's `code` has no parts."""
    if f"{name}/__init__.py" not in submission.files or name not in sys.stdlib_module_names:
        return False
    spec = find_spec(name)
    dotted = re.compile(rf"^[ \t]*(?:from|import)[ \t]+{name}\.", re.MULTILINE)
    has_parts = spec is not None and spec.submodule_search_locations is not None
    return not has_parts and any(map(dotted.search, _sources(submission).values()))


def _has_relative_import(submission: Submission) -> bool:
    """One that reaches the graded file's folder, and does not stay inside a package below it."""
    own = own_folder(submission)
    return any(
        len(dots) > path.removeprefix(own).count("/")
        for path, source in _sources(submission).items()
        if path.startswith(own)
        for dots in RELATIVE_IMPORT.findall(source)
    )


def _sources(submission: Submission) -> dict[str, str]:
    files = submission.files.items()
    return {path: content.decode("utf-8-sig", "replace") for path, content in files if path.endswith(".py")}


def _names_in(submission: Submission, folder: str) -> set[str]:
    below = (path.removeprefix(folder) for path in submission.files if path.startswith(folder))
    return {path.partition("/")[0] for path in below}
