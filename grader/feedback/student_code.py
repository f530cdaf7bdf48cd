"""The student's source as lines of text. It is searched, never parsed: a parser can be made to crash."""

import re
from dataclasses import replace
from functools import cached_property

from grader.model.results import Annotation
from grader.model.submission import Submission, source_text
from grader.model.text import clipped
from grader.model.trace import Frame, Stack

MAX_BYTES = 150_000  # of a file that are read
MAX_FRAMES = 6
MAX_WIDTH = 200
DEFINITION = re.compile(r"\s*(?:def|class)\s+(\w+)")


def source_lines(content: bytes, max_bytes: int = MAX_BYTES) -> list[str]:
    """Numbered as Python does it."""
    if len(content) > max_bytes:  # cut between lines, and so between characters
        content = b"".join(content[:max_bytes].splitlines(keepends=True)[:-1]) or content[:max_bytes]
    text = source_text(content)
    return text.removesuffix("\n").split("\n") if text else []


class StudentCode:
    def __init__(self, submission: Submission) -> None:
        self._submission = submission
        self._lines: dict[str, list[str]] = {}

    def lines(self, file: str) -> list[str]:
        if file not in self._submission.files:
            return []
        if file not in self._lines:
            self._lines[file] = source_lines(self._submission.files[file])
        return self._lines[file]

    def code(self, file: str, line: int) -> str | None:
        """A line without its indentation, if the file has it."""
        lines = self.lines(file)
        return clipped(lines[line - 1].strip(), MAX_WIDTH) if 1 <= line <= len(lines) else None

    def annotate(self, file: str, line: int, text: str, author: str) -> Annotation | None:
        code = self.code(file, line)
        if code is None:
            return None
        return Annotation(
            file, line, text, author, code, cell=str(self._submission.cell_line(file, line) or "")
        )

    def line_name(self, frame: Frame) -> str:
        return self._submission.line_name(frame.file, frame.line)

    def place(self, frame: Frame) -> str:
        return self._submission.place(frame.file, frame.line)

    def along(self, stack: Stack, text: str) -> tuple[Annotation, ...]:
        """What a run showed at the end of a stack, after the calls that led there."""
        if len(stack) > MAX_FRAMES:  # deep recursion, of which the start and the end say enough
            stack = stack[: MAX_FRAMES // 2] + stack[-MAX_FRAMES // 2 :]
        found = []
        for frame in stack:
            annotation = self.annotate(frame.file, frame.line, text if frame is stack[-1] else "", "run")
            if annotation:
                function = "" if frame.function == "<module>" else clipped(frame.function, 80)
                found.append(replace(annotation, function=function, repeats=frame.repeats))
        return tuple(found)

    def whiles_around(self, file: str, line: int) -> list[int]:
        """The lines of the `while` loops that hold this one in its function, outermost first."""
        found, depth = [], None
        for number, text in reversed(list(enumerate(self.lines(file)[:line], 1))):
            indent = len(text.expandtabs()) - len(text.expandtabs().lstrip())
            if not text.strip() or text.lstrip().startswith("#") or (depth is not None and indent >= depth):
                continue
            if DEFINITION.match(text):
                break
            depth = indent
            if re.match(r"\s*while\b", text):
                found.append(number)
        return found[::-1]

    def is_class(self, name: str) -> bool:
        """Of the file that is imported."""
        line = self.code(self._submission.entry or "", self.definitions.get(name, 0))
        return bool(line and line.startswith("class"))

    def assignment_in(self, function: str, variable: str) -> int | None:
        """The first line of such a function that assigns to that plain variable."""
        inside = False
        for number, line in enumerate(self.lines(self._submission.entry or ""), 1):
            if match := DEFINITION.match(line):
                inside = match[1] == function
            elif inside and re.match(rf"\s+{re.escape(variable)}\s*=(?!=)", line):
                return number
        return None

    @cached_property
    def definitions(self) -> dict[str, int]:
        """The line of each class and function in the file that is imported."""
        found = {}
        for number, line in enumerate(self.lines(self._submission.entry or ""), 1):
            if match := DEFINITION.match(line):
                found[match[1]] = number
        return found
