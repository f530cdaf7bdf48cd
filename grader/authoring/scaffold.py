"""The folder that an assignment starts from."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from grader.assignment.bundled import CASES
from grader.assignment.keys import schema_files
from grader.assignment.yaml_writer import scalar
from grader.model.errors import GraderError
from grader.model.files import write_text

KINDS = ("function", "class", "script")  # each has a folder in templates/
SCHEMAS = ".schemas"  # copies lie beside the cases, so editors need no network and the folder can move
NOT_COPIED = ("__pycache__", "freeze_generated.py")  # that script works only where it lies


def scaffold(folder: Path, kind: str = KINDS[0]) -> None:
    """Fill `folder` with a small assignment that already verifies and grades."""
    with _writing_in(folder):
        _require_empty(folder)
        title = scalar(_title(folder.resolve().name))
        for template in (files("grader.authoring") / "templates" / kind).iterdir():
            text = template.read_text("utf-8").replace("{title}", title)
            write_text(folder / template.name.removesuffix(".in"), text)
    write_schemas(folder / SCHEMAS)


def copy_bundled(name: str, folder: Path) -> None:
    """Fill `folder` with a bundled assignment and all that it refers to, so that it can be changed."""
    with _writing_in(folder):
        _require_empty(folder)
        _copy(CASES / name, folder)


def _copy(source: Path, copy: Path) -> None:
    if source.is_file():
        copy.write_bytes(source.read_bytes())
        return
    copy.mkdir(parents=True, exist_ok=True)
    for each in source.iterdir():
        if each.name not in NOT_COPIED:
            _copy(each, copy / each.name)
    if (description := copy / "assignment.yaml").exists():
        text = description.read_text(encoding="utf-8")
        for outside in re.findall(r": (\.\./\S+)", text):
            _copy(source / outside, copy / Path(outside).name)
            text = text.replace(f": {outside}\n", f": {Path(outside).name}\n")
        write_text(description, text)


def _require_empty(folder: Path) -> None:
    """A fresh clone of an empty repository will do."""
    if folder.exists() and (folder.is_file() or any(each.name != ".git" for each in folder.iterdir())):
        raise GraderError(f"{folder} already exists. Choose another name, or an empty folder.")


def write_schemas(folder: Path) -> None:
    with _writing_in(folder):
        for name, text in schema_files().items():
            write_text(folder / name, text)


@contextmanager
def _writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise GraderError(f"Cannot create {folder}: {error.strerror}.") from None


def _title(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ").strip() or name
    return words[:1].upper() + words[1:]
