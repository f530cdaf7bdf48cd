"""`writes`: the files that are in the working directory when the step ends."""

from dataclasses import replace

from grader.judge.comparison.alignment import as_a_whole, common_start
from grader.judge.comparison.texts import compare_texts
from grader.judge.matchers.matcher import Matcher, StepContext
from grader.model.assignment import Answer
from grader.model.mismatch import Mismatch
from grader.model.observation import Outcome
from grader.model.text import Content, as_bytes, as_content, as_shown, plain_lines

BYTES_SHOWN = 16


def compare(answer: Answer, outcome: Outcome, context: StepContext) -> Mismatch | None:
    """Of the first file that is wrong."""
    written = dict(outcome.files)
    for name, expected in answer.writes:
        if name not in written:
            unwritten = _unread(name, expected, "(no such file)", f"Your program did not write {name}.")
            return replace(unwritten, absent=True)
        content = written[name]
        if expected is None:
            continue
        if content is None:
            return _unread(name, expected, "(too large to show)", f"{name} is far larger than it should be.")
        if mismatch := _compare_file(name, expected, content, context):
            return mismatch
    return None


def _unread(name: str, expected: Content | None, actual: str, reason: str) -> Mismatch:
    shown = "(a file of this name)" if expected is None else _as_lines(as_shown(expected))
    return as_a_whole("files", f"File {name}", shown, actual, reason)


def _compare_file(name: str, expected: Content, actual: bytes, context: StepContext) -> Mismatch | None:
    if as_bytes(expected) == actual:
        return None
    if isinstance(expected, bytes):
        return _first_difference(name, expected, actual)
    text = as_content(actual)
    if isinstance(text, bytes):
        reason = f"{name} is not UTF-8 text. Open it with `encoding='utf-8'`."
        return _unread(name, expected, _as_lines(actual.decode(errors="replace")), reason)
    return compare_texts("files", f"File {name}", _as_lines(expected), _as_lines(text), context.compare)


def _as_lines(text: str) -> str:
    return plain_lines(text.removeprefix("\N{BYTE ORDER MARK}"))


def _first_difference(name: str, expected: bytes, actual: bytes) -> Mismatch:
    start = common_start(expected, actual)

    def shown(content: bytes) -> str:
        excerpt = content[start : start + BYTES_SHOWN].hex(" ") or "(the end)"
        return f"{len(content):,} bytes\nfrom byte {start:,}: {excerpt}"

    reason = f"{name} must be right byte for byte. It first differs at byte {start:,}, counting from 0."
    return as_a_whole("files", f"File {name}", shown(expected), shown(actual), reason)


MATCHER = Matcher("writes", "The files that the code must write.", "files", compare, built_in=True)
