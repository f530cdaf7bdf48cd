"""One file that holds an assignment, the grader without its staff's parts, and the libraries it needs."""

import io
import json
import re
import shlex
import stat
import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import cache
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

import grader
from grader.kit.build.packed_library import library_files
from grader.kit.run.contents import FOLDER, MANIFEST, Manifest
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import write_bytes


def zipapp(entry: str, assignment: Assignment, manifest: Manifest, *, cached: bool = False) -> bytes:
    """It starts at `main` in the module `entry`, and holds just the cases that `assignment` has chosen.

    One that is `cached` leaves a copy of itself in the user's cache, to start sooner the next time.
    """
    files = {
        "__main__.py": filled("main.py", entry=entry, cached=cached),
        MANIFEST: json.dumps(asdict(manifest), indent=1, sort_keys=True).encode(),
        **{f"{FOLDER}/{name}": content for name, content in library_files(assignment).items()},
        **carried_code(),
    }
    return zipped(files, b"#!/usr/bin/env python3\n")


def filled(template: str, **values: object) -> bytes:
    return _templates().get_template(f"{template}.jinja").render(values).encode()


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["words"] = shlex.join
    return environment


Files = Mapping[str, bytes]  # by POSIX path
UNIX = 3


def zipped(files: Files, prefix: bytes = b"") -> bytes:
    """Its bytes depend on nothing but the contents. A file that starts with `#!` is stored as executable."""
    buffer = io.BytesIO()
    buffer.write(prefix)
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)  # dated 1980
            entry.create_system = UNIX
            entry.external_attr = (stat.S_IFREG | (0o755 if content.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def save(path: Path, content: bytes) -> None:
    """Whole or not at all, and executable if it starts with `#!`."""
    write_bytes(path, content, executable=content.startswith(b"#!"))


OLDEST_PYTHON = (3, 10)
OWN_FILES = ("**/*.py", "reports/pages/templates/[!.]*")
# `bundled` is where an installed grader keeps the references and the hidden cases.
FOR_STAFF = (
    "authoring/",
    "bundled/",
    "cli/pytest_plugin/",
    "course/",
    "kit/build/",
    "pipeline/grade.py",
    "pipeline/graded_cohort.py",
    "pipeline/publisher.py",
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
