"""The student's source as lines of text. It is searched, never parsed: a parser can be made to crash."""

import re
from functools import cached_property
from importlib.util import decode_source

from grader.clipping import clipped
from grader.feedback.model import SourceLine
from grader.model.observation import Frame, Raised
from grader.model.submission import Submission

MAX_BYTES = 150_000  # of a file that are read
MAX_FRAMES = 12
MAX_WIDTH = 200
DEFINITION = re.compile(r"\s*(?:def|class)\s+(\w+)")


def source_lines(content: bytes, max_bytes: int = MAX_BYTES) -> list[str]:
    """Decoded and numbered as Python does it. A file that Python refuses has its odd bytes spelt out."""
    if len(content) > max_bytes:  # cut between lines, and so between characters
        content = b"".join(content[:max_bytes].splitlines(keepends=True)[:-1]) or content[:max_bytes]
    try:
        text = decode_source(content)
    except (SyntaxError, ValueError, LookupError):
        text = b"\n".join(content.splitlines()).decode("utf-8-sig", "backslashreplace")
    return text.removesuffix("\n").split("\n") if text else []


class Source:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._lines: dict[str, list[str]] = {}

    def at(self, frame: Frame) -> SourceLine | None:
        """The line that a frame names, if there is one."""
        lines = self._lines_of(frame.file)
        if not 1 <= frame.line <= len(lines):
            return None
        text = clipped(lines[frame.line - 1].strip(), MAX_WIDTH)
        return SourceLine(frame.file, frame.line, text, frame.function[:MAX_WIDTH], frame.repeats)

    def trace(self, raised: Raised) -> tuple[SourceLine, ...]:
        frames = raised.frames
        if len(frames) > MAX_FRAMES:
            frames = frames[: MAX_FRAMES // 2] + frames[-MAX_FRAMES // 2 :]
        return tuple(filter(None, map(self.at, frames)))

    @cached_property
    def definitions(self) -> dict[str, int]:
        """The line of each class and function in the file that is imported."""
        found = {}
        for number, line in enumerate(self._lines_of(self._submission.entry or ""), 1):
            if match := DEFINITION.match(line):
                found[match[1]] = number
        return found

    def _lines_of(self, file: str) -> list[str]:
        if file not in self._submission.files:
            return []
        if file not in self._lines:
            self._lines[file] = source_lines(self._submission.files[file])
        return self._lines[file]
