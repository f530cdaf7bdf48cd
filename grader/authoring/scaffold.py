"""The folder that an assignment starts from."""

from importlib.resources import files
from pathlib import Path

from grader.errors import GraderError
from grader.files import write_text
from grader.library.writing import scalar

SCHEMAS = ".schemas"  # copies lie beside the cases, so editors need no network and the folder can move


def scaffold(folder: Path) -> None:
    """Fill `folder` with a small assignment that already verifies and grades."""
    package = files("grader.authoring")
    title = scalar(_title(folder.resolve().name))
    texts = {
        **{
            file.name.removesuffix(".in"): file.read_text("utf-8").replace("{title}", title)
            for file in (package / "template").iterdir()
        },
        **{f"{SCHEMAS}/{file.name}": file.read_text("utf-8") for file in (package / "schemas").iterdir()},
    }
    try:
        # A fresh clone of an empty repository will do.
        if folder.exists() and (folder.is_file() or any(each.name != ".git" for each in folder.iterdir())):
            raise GraderError(f"{folder} already exists. Choose another name, or an empty folder.")
        for name, text in texts.items():
            write_text(folder / name, text)
    except OSError as error:
        raise GraderError(f"Cannot create {folder}: {error.strerror}.") from None


def _title(name: str) -> str:
    words = name.replace("-", " ").replace("_", " ").strip() or name
    return words[:1].upper() + words[1:]
