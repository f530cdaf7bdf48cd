"""One student's work, held in memory so that nothing can change it during a run."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from grader.model.notes import Note, NoteKind

if TYPE_CHECKING:
    from grader.model.notebook import CellLine


@dataclass(frozen=True)
class Origin:
    """What a platform's download calls a hand-in, which may be a group's. Feedback goes back by this."""

    platform: str
    id: str
    name: str
    # Each one's name there, and the student's own for it if it is a file.
    entries: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Submission:
    id: str  # unique in its cohort; any text, so never use it as a file name as it is
    files: Mapping[str, bytes] = field(default_factory=dict)  # by POSIX path from `folder`
    entry: str | None = None  # the key in `files` to import; None if there is nothing to grade
    folder: str = ""  # where the files lie in what was handed in, as a POSIX path
    name: str = ""  # the student's name, if known
    identifiers: Mapping[str, str] = field(default_factory=dict)  # such as an email or a platform's id
    submitted_at: datetime | None = None
    marked_late: bool = False  # the platform says so
    notes: tuple[Note, ...] = ()
    group: str = ""  # the same for students who may share their work; empty for one who works alone
    origin: Origin | None = field(default=None, compare=False)
    notebook: str = ""  # its name, if `entry` was made from one by `grader.model.notebook`
    commit: str = ""  # the id of the one that the files are from

    @property
    def file(self) -> str | None:
        """What is graded, by the name that the student knows."""
        return self.notebook or self.entry

    @property
    def sources(self) -> list[bytes]:
        return [content for name, content in self.files.items() if name.endswith(".py")]

    def cell_line(self, file: str, line: int) -> "CellLine | None":
        """None unless that file is a notebook."""
        if not self.notebook or file != self.entry:
            return None
        from grader.model.notebook import cell_line

        return cell_line(self.files[file], line)

    def line_name(self, file: str, line: int) -> str:
        """Such as "line 3", or "cell 7, line 2"."""
        return str(self.cell_line(file, line) or f"line {line}")

    def place(self, file: str, line: int) -> str:
        """Such as "line 3 of lab.py", or "cell 7, line 2"."""
        return str(self.cell_line(file, line) or f"line {line} of {file}")

    @property
    def fault(self) -> str | None:
        """Why the machine could not read it, if it could not. It then gets no mark."""
        return next((note.text for note in self.notes if note.kind == NoteKind.GRADER_ERROR), None)

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(ascii(self.entry).encode() + b" notebook" * bool(self.notebook))
        for name, content in sorted(self.files.items()):
            digest.update(ascii((name, len(content))).encode() + content)
        return digest.hexdigest()


def source_bytes(text: str, like: bytes) -> bytes:
    """The reverse of `source_text`, with the encoding and the line ends that `like` has."""
    from tokenize import detect_encoding

    try:
        encoding, _ = detect_encoding(iter(like.splitlines(keepends=True)).__next__)
        like.decode(encoding, "backslashreplace")
    except (SyntaxError, ValueError, LookupError):  # Python refuses the file as it is
        encoding = "utf-8"
    return (text.replace("\n", "\r\n") if b"\r\n" in like else text).encode(encoding)


def source_text(content: bytes) -> str:
    """A student's file as Python reads it, with `\\n` for each line end and any odd byte spelt out.

    Codecs such as punycode take seconds over a small file. They refuse this error handler, and so never run.
    """
    from tokenize import detect_encoding

    try:
        encoding, _ = detect_encoding(iter(content.splitlines(keepends=True)).__next__)
        text = content.decode(encoding, "backslashreplace")
    except (SyntaxError, ValueError, LookupError):  # Python refuses the file, which must still be shown
        text = content.decode("utf-8-sig", "backslashreplace")
    return io.StringIO(text, newline=None).read()
