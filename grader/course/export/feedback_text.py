"""Feedback as plain text: in short for a gradebook's cell, and in full as comments in a student's code."""

import codecs
import html
import io
import re
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from grader.course.roster.class_list import Roster, column_headed
from grader.course.roster.spreadsheet import SheetRow
from grader.feedback.report import Report
from grader.model.results import format_cost, format_mark
from grader.model.text import clipped, counted
from grader.reports.terminal import printable
from grader.reports.terminal.check import notes_to_show, problems_to_show, repair_lines
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import Style

MOST_PROBLEMS = 3  # in the short text
MOST_DIFF_LINES = 200


def in_short(report: Report) -> Iterator[str]:
    yield from _mark(report)
    problems = problems_to_show(report)
    for problem in problems[:MOST_PROBLEMS]:
        cost = f" (costs {format_cost(problem.cost)})" if problem.cost else ""
        yield f"To fix: {clipped(problem.title.replace('`', ''), 300)}{cost}"
    if len(problems) > MOST_PROBLEMS:
        yield f"... and {counted(len(problems) - MOST_PROBLEMS, 'more problem')}."
    yield from _from_tutors(report)


def in_full(report: Report) -> Iterator[str]:
    style, result = Style(width=96), report.result
    yield from _mark(report)
    yield ""
    for mark in report.marks:
        yield f"  {mark.criterion}: {format_mark(mark.earned)} / {format_mark(mark.worth)}"
    for each in result.deductions:
        yield f"  {each.reason}: {format_mark(each.amount)}"
    for note in notes_to_show(report):
        yield from ("", *style.wrap(f"Note: {note.text}"))
    if from_tutors := list(_from_tutors(report)):
        yield from ("", *from_tutors)
    if result.accepted:
        yield from ("", "The repair that staff accepted. The code above is as you handed it in.")
        diff = result.accepted.diff.splitlines()
        yield from (f"    | {line}" for line in diff[:MOST_DIFF_LINES])
        if len(diff) > MOST_DIFF_LINES:
            yield f"    ... and {counted(len(diff) - MOST_DIFF_LINES, 'more line')}"
    else:
        yield from repair_lines(report, style, verbose=True)
    describer = Describer(report.assignment, result.submission, style, verbose=True)
    for number, problem in enumerate(problems_to_show(report), 1):
        yield from ("", *describer.problem(number, problem))
    if report.hidden_summary:
        yield from ("", *style.wrap(report.hidden_summary))


def _mark(report: Report) -> Iterator[str]:
    result = report.result
    score, out_of = format_mark(result.score or Fraction()), format_mark(report.out_of)
    if result.final is None:
        yield " ".join(("The mark is held.", *(each.text for each in result.held)))
    elif result.mark is None:
        yield f"Raw mark: {score} / {out_of}."
    else:
        yield f"Mark: {format_mark(result.final)} / {out_of}."
    if report.status == "missing":
        yield "There was nothing to grade."
    else:
        yield f"{sum(each.passed for each in result.cases)} of {counted(len(result.cases), 'case')} passed."
    if result.adjustments:
        yield f"Raw mark: {score}."
    for each in result.adjustments:
        yield f"{each.reason} ({'+' if each.amount > 0 else ''}{format_mark(each.amount)})."
    if result.accepted:
        yield f"Staff accepted a repair. {result.accepted.reason}".strip()


def _from_tutors(report: Report) -> Iterator[str]:
    for item in report.result.items:
        yield f"{item.criterion}: {item.text} ({format_mark(-item.deduction)})"
    for comment in report.result.comments:
        yield from f"Your tutor: {comment}".splitlines()
    for each in report.result.annotations:
        place = each.cell or f"line {each.line} of {each.file}"
        yield from f"{each.author}, on {place}: {each.text}".splitlines()


# A later export finds its own text by these, even after the platform has flattened and wrapped it.
_START, _END = "From the grader:", "(End of the summary.)"
_EARLIER = re.compile(
    f"(?:<p>)?{re.escape(_START)}.*?{re.escape(_END)}(?:</p>)?".replace("\\ ", r"\s+"), re.DOTALL
)


@dataclass(frozen=True)
class CommentColumn:
    text: int
    format: int | None  # Blackboard's, which says how to read the text

    @classmethod
    def of(cls, roster: Roster) -> "CommentColumn | None":
        for heading in ("Feedback comments", "Feedback to Learner"):
            if (number := column_headed(roster, heading)) is not None:
                return cls(number, column_headed(roster, "Feedback Format"))
        return None

    def cells(self, row: SheetRow, report: Report, postscript: str) -> dict[int, str]:
        """What staff wrote on the platform stays, ahead of the summary."""
        from_staff = _EARLIER.sub("", row[self.text]).strip()
        is_html = self.format is not None and row[self.format].upper() == "HTML"
        # A sheet that `export` filled holds HTML too, where Moodle's own download holds plain text.
        if from_staff and not is_html and not row[self.text].endswith(f"{_END}</p>"):
            from_staff = _paragraph(from_staff.splitlines())
        lines = [_START, *in_short(report), *filter(None, [postscript]), _END]
        cells = {self.text: from_staff + _paragraph(lines)}
        if self.format is not None:
            cells[self.format] = "HTML"
        return cells


def _paragraph(lines: list[str]) -> str:
    return "<p>" + "<br>".join(html.escape(printable(line.expandtabs(4))) for line in lines) + "</p>"


_POINTER = "There is more at the end of this file."
_RULE = "=" * 40


def commented(source: bytes, remarks: Mapping[int, str], ending: Iterable[str]) -> bytes:
    """With `ending` below the code, and each of the `remarks` after its line, if a comment fits there."""
    encoding, is_sound = _encoding_of(source)
    lines = io.StringIO(source.decode(encoding), newline="").readlines()
    newline = next((end for line in lines if (end := _line_end(line))), "\n")

    def comment(text: str) -> str:
        return _comment(text, encoding if is_sound else "ascii")

    open_ended = _open_ended(lines)
    remarks = {number: text for number, text in remarks.items() if number in open_ended}
    with_code = [number for number in open_ended if lines[number - 1].strip()[:1] not in ("", "#")]
    if with_code:
        remarks.setdefault(min(with_code), _POINTER)
    for number, text in remarks.items():
        line = lines[number - 1]
        lines[number - 1] = line.rstrip("\r\n") + "  " + comment(f"FEEDBACK: {text}") + _line_end(line)
    if lines and not _line_end(lines[-1]):
        lines.append(newline)
    lines.append(newline)
    lines += (comment(text) + newline for text in (f"{_RULE} FEEDBACK {_RULE}", *ending))
    return "".join(lines).encode(encoding)


def _encoding_of(source: bytes) -> tuple[str, bool]:
    """How Python reads it, and whether it can. If not, Latin-1 keeps every byte as it is."""
    is_wide = source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(SyntaxError, UnicodeError, LookupError):
        lines = iter(source.splitlines(keepends=True))
        encoding = "utf-16" if is_wide else tokenize.detect_encoding(lines.__next__)[0]
        source.decode(encoding).encode(encoding)
        return encoding, True
    return "latin-1", False


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def _open_ended(lines: list[str]) -> set[int]:
    """The lines that end outside any string and with no backslash, as far as the file can be read."""
    numbers, strings = set(), 0
    plain = (line.rstrip("\r\n") + "\n" for line in lines)
    with suppress(tokenize.TokenError, SyntaxError, ValueError, SystemError):
        for token in tokenize.generate_tokens(plain.__next__):
            kind = tokenize.tok_name[token.type]
            if kind == "ERRORTOKEN":
                break
            if kind.endswith("STRING_START"):  # from Python 3.12, an f-string is many tokens
                strings += 1
            elif kind.endswith("STRING_END"):
                strings -= 1
            elif kind in ("NEWLINE", "NL") and not strings and not token.line.startswith("#!"):
                numbers.add(token.start[0])
    return {number for number in numbers if number <= len(lines)}


def _comment(text: str, encoding: str) -> str:
    """One line that Python takes for a comment and nothing more."""
    text = printable(text.expandtabs(4)).encode(encoding, "backslashreplace").decode(encoding, "replace")
    text = re.sub(r"coding([:=])", r"coding \1", printable(text))  # or it could declare an encoding
    if "escape" in encoding.lower():  # there, a backslash can spell the end of a line
        text = text.replace("\\", "/")
    return f"# {text}".rstrip()
