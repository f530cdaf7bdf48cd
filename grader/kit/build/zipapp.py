"""One file that holds the checker and an assignment."""

import json
import shlex
from dataclasses import asdict
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from grader.kit.build.archive import zipped
from grader.kit.build.library import library_files
from grader.kit.build.modules import carried_code
from grader.kit.run.library import FOLDER, MANIFEST, Manifest
from grader.model.assignment import Assignment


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
