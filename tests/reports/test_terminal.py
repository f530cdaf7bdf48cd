import io
import sys
from dataclasses import replace

import pytest
from reports.shouting import MACHINE

from grader.feedback.diagnosis import itemised, report_on
from grader.model.notes import Note
from grader.reports.terminal.check import check_lines
from grader.reports.terminal.failures import case_lines
from grader.reports.terminal.grade import cohort_line
from grader.reports.terminal.style import Style, printable, show

SKY = 'print(f"The sky has {phrase}.")'
SIZE = "return sum(map(len, self.rows))"
ESCAPE = "\x1b]0;title\x07\x9b2J\r\u202e"


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


def print_check(assignment, result, verbose=False):
    show(check_lines(report_on(assignment, result, MACHINE), Style.of_stdout(), verbose))


def describe_case(assignment, result, case):
    return "\n".join(case_lines(itemised(report_on(assignment, result, MACHINE)), case))


@pytest.fixture
def check(tally, capsys, monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def check(result, assignment=tally, **options):
        print_check(assignment, result, **options)
        return capsys.readouterr().out

    return check


def test_public_passes_are_not_called_a_mark(tally, grade, check):
    assert check(grade(assignment=tally.public()), tally.public()) == (
        "Tally: 10 / 10, 8 of 8 public cases passed\n"
        "This score is for the public cases, and is not a mark: marking also uses 2 hidden cases.\n"
    )
    assert check(grade()) == "Tally: 10 / 10, 10 of 10 cases passed\n"


def test_a_failure_shows_its_hint_input_picture_and_diff(tally, grade, check):
    result = grade('"".join(self.rows).count', '"".join(self.rows[:2]).count', assignment=tally.public())
    assert check(result, tally.public()).split("\n")[2:] == [
        "Below full marks: stars 1.33/2",
        "",
        "1. Wrong answer for stars  (costs 0.67; 1 case)",
        "",
        "   Case three: One star in each row.",
        "   in.txt:",
        "   | *.       ★.",
        "   | *.       ★.",
        "   | .*       .★",
        "   The sky at night.",
        "   >>> Tally('in.txt').report()",
        "   Output (- expected, + yours):",
        "   - The sky has 3 stars.",
        "   + The sky has 2 stars.",
        "                 ^",
        "     Rows counted: 3",
        "",
        "To see more, add `--case three` for one case or `--verbose` for everything.",
        "",
    ]


def test_an_authors_hint_is_shown_only_with_the_case_in_full(tally, grade, check):
    result = grade('"".join(self.rows).count', '"".join(self.rows[:2]).count')
    assert "Count every row." not in check(result)
    assert "Count every row." not in check(result, verbose=True)
    alone = tally.with_cases(tally.cases[2:3])
    text = check(replace(result, cases=result.cases[2:3]), alone)
    assert "The rule that this case tests: Count every row." in text


def test_a_traceback_holds_the_students_frames_and_lines_only(grade, check):
    text = check(grade(SIZE, "import json; return json.loads('{')"))
    assert "tally.py:27, in size\n       import json; return json.loads('{')\n       ^ This raised" in text
    assert "decoder.py" not in text


def test_it_stays_short_unless_verbose(grade, check):
    changes = ("The sky", "the sky", "counted:", "counted", "Nothing there.", "No.", "(r, row", "(r + 1, row")
    result = grade(*changes, SIZE, "print('x\\n' * 9000); " + SIZE)
    short, long = check(result), check(result, verbose=True)
    assert short.count(">>> Tally(") + short.count(">>> sky = ") <= 3
    assert "5. " in short
    assert short.count("\n") < 55 < long.count("\n")


def test_stderr_and_import_prints_are_shown_briefly(grade, check):
    noisy = "import sys; print('warn\\n' * 50, file=sys.stderr); return 0"
    text = check(grade(SIZE, noisy, after="print('demo\\n' * 50)\n"))
    assert (text.count("| warn"), text.count("| demo")) == (3, 2)


def test_a_hidden_case_shows_only_its_verdict(tally, grade, check):
    result = grade(SKY, "raise ValueError(self.rows)")
    hidden = next(each for each in result.cases if each.case.id == "hidden-run")
    assert describe_case(tally, result, hidden) == "hidden-run: crashed (hidden case)"
    text = check(result, verbose=True)
    assert "1 hidden case did not pass" in text
    assert not any(secret in text for secret in ("****", "SECRET", "secret.txt", "5 stars"))


def test_one_case_in_full(tally, grade):
    result = grade('f"{stars} stars"', 'f"{stars + 1} stars"')
    text = describe_case(tally, result, result.cases[2])
    assert text.startswith("three: failed\nOne star in each row.\n")
    assert "+ The sky has 4 stars." in text
    assert text.endswith("Count every row.\nWhy: Each of the three rows has one.")


def test_no_escape_sequence_from_a_student_gets_through(tally, grade, check, capsys):
    text = repr(ESCAPE)
    changes = (SKY, f"import sys; print({text}); print({text}, file=sys.stderr)", SIZE)
    result = grade(
        *changes,
        f"raise type({text}, (Exception,), {{}})({text})  # \x1b[2J",
        after=f"print({text})",
        id=ESCAPE,
    )
    result = replace(result, notes=(*result.notes, Note("wrong-file-name", ESCAPE)))
    shown = check(result, verbose=True) + "".join(describe_case(tally, result, each) for each in result.cases)
    show([cohort_line(report_on(tally, result, MACHINE, "staff"), Style.of_stdout())])
    shown += capsys.readouterr().out
    assert printable(ESCAPE) in shown
    assert shown.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)]
)
def test_colour_on_a_terminal(tally, grade, check, monkeypatch, environment, coloured):
    result = grade("The sky", "the sky")
    for name, value in {"TERM": "xterm", **environment}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(sys, "stdout", screen := Screen(io.BytesIO(), "utf-8"))
    print_check(tally, result)
    assert (b"\x1b[" in screen.buffer.getvalue()) == coloured


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_terminal_that_is_not_utf_8(tally, grade, monkeypatch, encoding):
    result = grade("{phrase}.", "{phrase}. ", SIZE, "raise ValueError('★')")
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), encoding))
    print_check(tally, result)
    assert b"+ The sky has no star.\\x20\n" in screen.buffer.getvalue()
    assert b"ValueError: \\u2605" in screen.buffer.getvalue()
