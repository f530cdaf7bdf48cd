"""The code that a zipapp carries: the grader without its staff's parts, and the libraries that it needs."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

import grader
from grader.model.errors import GraderError

OLDEST_PYTHON = (3, 10)
OWN_FILES = ("**/*.py", "reports/pages/templates/[!.]*")
# `bundled` is where an installed grader keeps the references and the hidden cases.
FOR_STAFF = (
    "authoring/",
    "bundled/",
    "cli/pytest_plugin/",
    "course/",
    "kit/build/",
    "pipeline/cohort_run.py",
    "pipeline/publishing.py",
    "review/",
)
# Each library's files. All work as pure Python, and are carried unchanged.
LIBRARIES = {
    "Jinja2": ("jinja2/*.py",),
    "landlock": ("landlock/*.py",),
    "MarkupSafe": ("markupsafe/*.py",),
    "parso": ("parso/*.py", "parso/pgen2/*.py", "parso/python/*.py", "parso/python/grammar*.txt"),
    # Of its hundreds of languages, only Python.
    "Pygments": (
        "pygments/*.py",
        "pygments/filters/*.py",
        "pygments/lexers/__init__.py",
        "pygments/lexers/_mapping.py",
        "pygments/lexers/python.py",
    ),
    "pyseccomp": ("pyseccomp.py",),
    "PyYAML": ("yaml/*.py",),
    "termcolor": ("termcolor/*.py",),
    "tqdm": ("tqdm/*.py",),
}


@cache
def carried_code() -> dict[str, bytes]:
    """By each file's path in the zipapp."""
    files = _own_files()
    for library in LIBRARIES:
        files |= _library_files(library) | _licences(library)
    return files


def too_new() -> Iterator[str]:
    """The libraries whose installed release does not promise to run on every Python that a kit must."""
    for library in map(_installed, LIBRARIES):
        needed = re.search(r">= ?3\.(\d+)", "".join(library.metadata.get_all("Requires-Python", [])))
        if needed and (3, int(needed[1])) > OLDEST_PYTHON:
            yield f"{library.name} {library.version} is made for Python 3.{needed[1]} and later"


def _own_files() -> dict[str, bytes]:
    package = Path(grader.__file__).parent
    files = {}
    for pattern in OWN_FILES:
        for path in package.glob(pattern):
            name = path.relative_to(package).as_posix()
            if not name.startswith(FOR_STAFF):
                files[f"grader/{name}"] = path.read_bytes()
    return files


def _library_files(library: str) -> dict[str, bytes]:
    """Found without importing them, since the bindings to Linux must be carried from other systems too."""
    site_packages = Path(str(_installed(library).locate_file("")))
    files = {}
    for pattern in LIBRARIES[library]:
        paths = list(site_packages.glob(pattern))
        if not paths:
            raise GraderError(f"A kit carries {pattern}, which {site_packages} lacks. Reinstall {library}.")
        for path in paths:
            files[path.relative_to(site_packages).as_posix()] = path.read_bytes()
    return files


def _licences(library: str) -> dict[str, bytes]:
    installed = _installed(library)
    licences = {}
    for file in installed.files or ():
        if re.match("LICEN[CS]E|COPYING|AUTHORS", file.name):
            licences[f"licences/{installed.name}-{installed.version}/{file.name}"] = file.read_binary()
    if not licences:
        raise GraderError(f"{library} is installed without its licence. Install it with pip.")
    return licences


def _installed(library: str) -> Distribution:
    try:
        return distribution(library)
    except PackageNotFoundError:
        raise GraderError(f"A kit carries a copy of {library}, which is not installed. Install it.") from None
