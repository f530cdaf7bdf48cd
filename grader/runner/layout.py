"""Where in their folder a student starts Python, when the graded file lies deeper, as `src/lab.py` does."""

import posixpath
import re

from grader.model.submission import Submission

QUOTED_PATH = re.compile(rb"""["'](?:\./)?([^"'/\\\n]{1,200})[/\\"']""")  # its first name


def own_folder(submission: Submission) -> str:
    """The graded file's folder, with a final slash; empty at the top."""
    return posixpath.join(posixpath.dirname(str(submission.entry)), "")


def starting_folder(submission: Submission, sources: list[bytes]) -> str:
    """The graded file's own, unless the paths in the code make sense only from the top."""
    own = own_folder(submission)
    if not own:
        return own
    quoted = {name.decode(errors="replace") for source in sources for name in QUOTED_PATH.findall(source)}
    beside, at_top = names_in(submission, own), names_in(submission, "")
    if ".." in quoted or quoted & (beside - at_top):
        return own
    return "" if quoted & (at_top - beside) else own


def package_of(submission: Submission, sources: list[bytes]) -> str:
    """`src` if the code treats the graded file's folder as that package, else nothing."""
    folders = own_folder(submission).split("/")[:-1]
    if not folders or not all(name.isidentifier() for name in folders):
        return ""
    if str(submission.entry).endswith("/__init__.py"):
        return ""  # the graded file is the package
    pattern = rb"^[ \t]*(?:from[ \t]*\.|(?:from|import)[ \t]+%s\b)" % folders[0].encode()
    return ".".join(folders) if any(re.search(pattern, each, re.MULTILINE) for each in sources) else ""


def names_in(submission: Submission, folder: str) -> set[str]:
    below = (path.removeprefix(folder) for path in submission.files if path.startswith(folder))
    return {path.partition("/")[0] for path in below}
