"""The folder that an assignment starts from."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from grader.errors import GraderError
from grader.files import write_text
from grader.library.schemas import schema_files
from grader.library.writing import scalar

KINDS = ("function", "class", "script")  # each has a folder in templates/
SCHEMAS = ".schemas"  # copies lie beside the cases, so editors need no network and the folder can move


def scaffold(folder: Path, kind: str = KINDS[0]) -> None:
    """Fill `folder` with a small assignment that already verifies and grades."""
    with _writing_in(folder):
        # A fresh clone of an empty repository will do.
        if folder.exists() and (folder.is_file() or any(each.name != ".git" for each in folder.iterdir())):
            raise GraderError(f"{folder} already exists. Choose another name, or an empty folder.")
        title = scalar(_title(folder.resolve().name))
        for template in (files("grader.authoring") / "templates" / kind).iterdir():
            text = template.read_text("utf-8").replace("{title}", title)
            write_text(folder / template.name.removesuffix(".in"), text)
    write_schemas(folder / SCHEMAS)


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
