"""What a student's file seems to define and use. It is only searched as text, never parsed or run."""

import re
from collections.abc import Iterable

from grader.model.assignment import Assignment
from grader.model.files import module_file, program_at
from grader.model.submission import source_text

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from\b([\w. \t]{1,200}))?\bimport\b[ \t]*(\([^()]{0,4000}\)|[^\n;#]*)", re.MULTILINE
)
_PACKAGE = re.compile(r"(?:^|[;:])[ \t]*(?:from|import)[ \t]+(\w+)", re.MULTILINE)
_RELATIVE = re.compile(r"^[ \t]*from[ \t]*(\.{1,9})[\w. \t]{0,200}\bimport\b", re.MULTILINE)
# A whole string, or its fixed part beside a pattern or a field: "data/*.csv", f"{here}/data/{name}".
_QUOTED = re.compile(r"""["'}*]([\w./\\ ()+,&@#-]{1,200})(?=["'{%*])""")
# In any language, or a link to where the code is. Word processors and web pages put markup around it.
_CODE = re.compile(r"\b(?:def|class)\s{1,9}\w{1,99} ?[:({]|\bimport \w|\w\(.{0,200}\)|https?://")
_COPY_SUFFIX = re.compile(r"(?:-\d{1,3}| ?\(\d{1,3}\)|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$")


def defines(source: bytes, names: Iterable[str]) -> bool:
    name = "|".join(map(re.escape, names))
    pattern = rf"^[ \t]*(?:class|def)[ \t]+(?:{name})[ \t]*[:(\[]|^(?:{name})[ \t]*=(?!=)"
    return re.search(pattern, _text(source), re.MULTILINE) is not None


def resembles_code(text: bytes) -> bool:
    return _CODE.search(_text(text)) is not None


def is_same_program(one: bytes, other: bytes) -> bool:
    """But for comment lines, such as a name that was filled in, and what an editor changes by saving it."""
    return _lines(one) == _lines(other)


def _lines(source: bytes) -> list[str]:
    return [line.rstrip() for line in _text(source).split("\n") if line.strip()[:1] not in ("", "#")]


def mentions(source: bytes) -> set[str]:
    """The names by which it may reach other files: those in its imports and in its short strings."""
    text = _text(source)
    names = set(re.findall(r"\w+", " ".join(map(" ".join, _IMPORT.findall(text)))))
    for quoted in set(_QUOTED.findall(text)):
        names.update(re.split(r"[/\\]", quoted), quoted.split("."))
    return names


def imported_packages(source: bytes) -> set[str]:
    """The first name in each import: `src` for `from src.util import X`."""
    return set(_PACKAGE.findall(_text(source)))


def levels_imported_from(source: bytes) -> int:
    """The most dots that start a relative import."""
    return max(map(len, _RELATIVE.findall(_text(source))), default=0)


def original_name(name: str) -> str:
    """Without what a platform or browser adds to a repeated name: lab-1.py and lab (2).py were lab.py."""
    stem, dot, suffixes = name.partition(".")
    for _ in range(4):  # a renamed file that is uploaded again
        stem = _COPY_SUFFIX.sub("", stem) or stem
    return stem + dot + suffixes


def is_meant_as(name: str, wanted: str | None) -> bool:
    """Whether only renaming, letter case and being a notebook set it apart from the `wanted` name."""
    names = (name.lower(), original_name(name).lower())
    return wanted is not None and wanted.lower() in (
        module_file(each) if each.endswith(".ipynb") else each for each in names
    )


def _text(source: bytes) -> str:
    # Without its NULs and byte order mark, a file in UTF-16 shows its keywords too. It is then chosen, and
    # its author hears from Python what is wrong with it.
    return source_text(source.replace(b"\0", b"").lstrip(b"\xff\xfe")).replace("\\\n", " ")


def defines_the_work(source: bytes, assignment: Assignment) -> bool:
    """Never true of an assignment with no `defines`, whose file is known by its name alone."""
    return bool(assignment.defines) and defines(source, assignment.defines)


def is_starter(source: bytes, assignment: Assignment) -> bool:
    """Whether it is the file that the students were given, untouched."""
    return assignment.starter is not None and is_same_program(source, program_at(assignment.starter))


def main_name(assignment: Assignment) -> str | None:
    """The class or function by which a message can say what is sought."""
    return assignment.defines[0] if assignment.defines else None
