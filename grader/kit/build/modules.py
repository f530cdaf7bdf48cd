"""The code that a zipapp carries: what its entry point imports, of the grader and of its libraries."""

import ast
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from importlib.util import find_spec, resolve_name
from pathlib import Path

from grader.errors import GraderError

OLDEST_PYTHON = (3, 10)
# By the name that is imported. All work as pure Python, and are carried unchanged.
LIBRARIES = {
    "jinja2": "Jinja2",
    "landlock": "landlock",
    "markupsafe": "MarkupSafe",
    "pygments": "Pygments",
    "pyseccomp": "pyseccomp",
    "termcolor": "termcolor",
    "tqdm": "tqdm",
    "yaml": "PyYAML",
}
# Imported on use, for cohorts only.
LEFT_OUT = (
    "grader.course",
    "grader.feedback.explain",
    "grader.intake.cohort",
    "grader.intake.inference",
    "grader.reporting.cohort",
    "grader.runner.store",
)
WORKER = "grader.runner.worker.supervisor"  # started by name, so nothing imports it
PAGES = "grader.reporting.pages"


def code_for(entry: str) -> dict[str, bytes]:
    """The modules that the module `entry` needs, with their templates and licences."""
    modules = _reachable(entry, WORKER)
    files = {_archived_name(name, path): path.read_bytes() for name, path in modules.items()}
    if PAGES in modules:
        for template in (modules[PAGES].parent / "templates").glob("[!.]*"):
            files[f"{PAGES.replace('.', '/')}/templates/{template.name}"] = template.read_bytes()
    for library in LIBRARIES.keys() & modules.keys():
        files |= _licences(_installed(library))
    return files


def too_new() -> Iterator[str]:
    """The libraries whose installed release does not promise to run on every Python that a kit must."""
    for library in map(_installed, LIBRARIES):
        needed = re.search(r">= ?3\.(\d+)", "".join(library.metadata.get_all("Requires-Python", [])))
        if needed and (3, int(needed[1])) > OLDEST_PYTHON:
            yield f"{library.name} {library.version} is made for Python 3.{needed[1]} and later"


def _reachable(*roots: str) -> dict[str, Path]:
    found: dict[str, Path] = {}
    pending = list(roots)
    while pending:
        name = pending.pop()
        wanted = name not in found and not f"{name}.".startswith(tuple(f"{each}." for each in LEFT_OUT))
        if wanted and (path := _source_of(name)):
            found[name] = path
            pending += [name.rpartition(".")[0], *_imports(name, path)]
    return found


def _source_of(name: str) -> Path | None:
    """Without importing it: the bindings to Linux must be carried from other systems too."""
    top, *inner = name.split(".")
    if top != "grader" and top not in LIBRARIES:
        return None
    spec = find_spec(top)
    if spec is None or spec.origin is None:
        raise _missing(top)
    if not inner:
        return Path(spec.origin)
    if spec.submodule_search_locations is None:
        return None
    stem = Path(spec.origin).parent.joinpath(*inner)
    # Listing the folder tells `Template` from template.py even where the file system does not.
    candidates = (stem / "__init__.py", stem.with_suffix(".py"))
    exists = stem.parent.is_dir() and inner[-1] in (each.stem for each in stem.parent.iterdir())
    return next((path for path in candidates if exists and path.is_file()), None)


@cache
def _imports(name: str, path: Path) -> list[str]:
    """Every name that it imports anywhere, and that may be a module."""
    try:
        tree = ast.parse(path.read_bytes(), feature_version=OLDEST_PYTHON)
    except SyntaxError as error:
        raise GraderError(
            f"{path} cannot run on Python 3.10 ({error.msg}). Build the kit with 3.10."
        ) from None
    package = name if path.name == "__init__.py" else name.rpartition(".")[0]
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names += [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return names


def _archived_name(name: str, path: Path) -> str:
    return name.replace(".", "/") + ("/__init__.py" if path.name == "__init__.py" else ".py")


def _licences(library: Distribution) -> dict[str, bytes]:
    named = (each for each in library.files or () if re.match("LICEN[CS]E|COPYING|AUTHORS", each.name))
    licences = {
        f"licences/{library.name}-{library.version}/{each.name}": each.read_binary() for each in named
    }
    if not licences:
        raise GraderError(f"{library.name} is installed without its licence. Install it with pip.")
    return licences


def _installed(library: str) -> Distribution:
    try:
        return distribution(LIBRARIES[library])
    except PackageNotFoundError:
        raise _missing(library) from None


def _missing(library: str) -> GraderError:
    return GraderError(f"A kit carries a copy of {LIBRARIES[library]}, which is not installed. Install it.")
