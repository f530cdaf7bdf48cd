"""The student's source as lines of text. It is searched, never parsed: a parser can be made to crash."""

import re
from functools import cached_property

from grader.feedback.model import SourceLine
from grader.intake.submission import Submission
from grader.runner.observation import Frame, Raised

MAX_FRAMES = 12
MAX_WIDTH = 200
MAX_LINES = 5_000  # that are searched
DEFINITION = re.compile(r"\s*(?:def|class)\s+(\w+)")


class Source:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._lines: dict[str, list[bytes]] = {}
        self._found: dict[str, list[tuple[int, re.Match[str]]]] = {}

    def at(self, frame: Frame) -> SourceLine | None:
        """The line that a frame names, if there is one."""
        lines = self._lines_of(frame.file)
        if not 1 <= frame.line <= len(lines):
            return None
        text = _decoded(lines[frame.line - 1].strip())
        return SourceLine(frame.file, frame.line, text, frame.function[:MAX_WIDTH], frame.repeats)

    def trace(self, raised: Raised) -> tuple[SourceLine, ...]:
        frames = raised.frames
        if len(frames) > MAX_FRAMES:
            frames = frames[: MAX_FRAMES // 2] + frames[-MAX_FRAMES // 2 :]
        return tuple(filter(None, map(self.at, frames)))

    @cached_property
    def entry(self) -> list[str]:
        """The lines of the file that is imported, with their indentation."""
        return [_decoded(line) for line in self._lines_of(self._submission.entry or "")[:MAX_LINES]]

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

    def _lines_of(self, file: str) -> list[bytes]:
        if file not in self._submission.files:
            return []
        if file not in self._lines:  # split as bytes, which breaks lines only where Python does
            self._lines[file] = self._submission.files[file].splitlines()
        return self._lines[file]


def _decoded(line: bytes) -> str:
    text = line[: 4 * MAX_WIDTH + 4].decode("utf-8", "replace").removeprefix("\ufeff")
    return text if len(text) <= MAX_WIDTH else text[:MAX_WIDTH] + "..."
