"""The student's source as lines of text. It is searched, never parsed: a parser can be made to crash."""

import re
from collections.abc import Iterable
from functools import cached_property
from importlib.util import decode_source

from grader.clipping import clipped
from grader.feedback.model import SourceLine
from grader.model.observation import Frame, Raised
from grader.model.submission import Submission

MAX_BYTES = 150_000  # of a file that are read
MAX_FRAMES = 12
MAX_WIDTH = 200
MAX_LINES = 5_000  # that are searched
USE = re.compile(r"(?<=\.)\w+|\b\w+(?=\()")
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
        self._found: dict[str, list[tuple[int, re.Match[str]]]] = {}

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
    def entry(self) -> list[str]:
        """The lines of the file that is imported, with their indentation."""
        return [clipped(line, MAX_WIDTH) for line in self._lines_of(self._submission.entry or "")[:MAX_LINES]]

    def search(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """Line numbers and matches in the file that is imported, outside comment lines."""
        if pattern not in self._found:  # a hundred cases with one cause ask the same
            matches = enumerate(map(re.compile(pattern).search, self.entry), 1)
            self._found[pattern] = [
                (number, match) for number, match in matches if match and match.string.lstrip()[:1] != "#"
            ]
        return self._found[pattern]

    @cached_property
    def definitions(self) -> dict[str, int]:
        """The line of each class and function."""
        return {
            match[1]: number for number, line in enumerate(self.entry, 1) if (match := DEFINITION.match(line))
        }

    def reached_from(self, names: Iterable[str]) -> set[str]:
        """These, whatever their functions call or look up, and so on."""
        reached, fresh = set[str](), set(names)
        while fresh:
            reached |= fresh
            fresh = {used for name in fresh for used in self._uses.get(name, ())} - reached
        return reached

    @cached_property
    def _uses(self) -> dict[str, set[str]]:
        uses: dict[str, set[str]] = {}
        body = set[str]()
        for line in self.entry:
            if match := DEFINITION.match(line):
                body = uses.setdefault(match[1], set())
            elif line[:1].isalpha():  # back at the top level
                body = set()
            elif not line.lstrip().startswith(("#", ">>>")):
                body.update(USE.findall(line))
        return uses

    def _lines_of(self, file: str) -> list[str]:
        if file not in self._submission.files:
            return []
        if file not in self._lines:
            self._lines[file] = source_lines(self._submission.files[file])
        return self._lines[file]
