"""What `grader check` prints: the score, then what to fix first."""

from collections.abc import Iterator
from fractions import Fraction

from grader.model.assignment import Assignment
from grader.model.results import SubmissionResult, format_mark
from grader.plurals import counted
from grader.reporting.terminal.style import Style, excerpt, indented, printable

ENOUGH_LINES = 28  # after these, a problem gets only its title and first hint
NAMED = 6
TOLD_AS_PROBLEMS = ("did-not-load", "missing-package")


def check_lines(
    assignment: Assignment, result: SubmissionResult, style: Style, verbose: bool
) -> Iterator[str]:
    hidden = sum(each.case.hidden for each in result.cases)
    result = result.redacted()
    yield from _score(assignment, result, style, hidden)
    yield from _notes(result, style, verbose)
    if not result.passed:
        yield from _problems(assignment, result, style, verbose)


def _score(assignment: Assignment, result: SubmissionResult, style: Style, hidden: int) -> Iterator[str]:
    checked = [name for name in assignment.rubric if assignment.checks[name]]
    maximum = sum((assignment.rubric[name] for name in checked), Fraction())
    passed, total = sum(each.passed for each in result.cases), len(result.cases)
    tally = f"{passed} of {counted(total, 'case' if hidden else 'public case')} passed"
    if result.score is None:
        figure = "no score, because the grader failed"
    elif not checked:
        figure = "unscored"
    else:
        figure = f"{format_mark(result.score)} / {format_mark(maximum)}"
    yield style.paint(f"{assignment.title}: {figure}, {tally}", "green" if result.passed else "red", "bold")
    if left := assignment.hidden_cases - hidden:
        what = "This figure is for the cases run" if hidden else "This is the public figure"
        yield from style.wrap(f"{what}, not a mark: marking also uses {counted(left, 'hidden case')}.")
    if result.score and result.score < maximum and len(checked) > 1:
        marks = [(name, result.criteria.get(name, Fraction()), assignment.rubric[name]) for name in checked]
        short = [
            f"{name} {format_mark(got)}/{format_mark(worth)}" for name, got, worth in marks if got < worth
        ]
        yield from style.wrap("Short of full: " + ", ".join(short), "  ", "")


def _notes(result: SubmissionResult, style: Style, verbose: bool) -> Iterator[str]:
    for note in result.notes:
        if note.kind not in TOLD_AS_PROBLEMS:
            yield from (style.paint(line, "yellow") for line in style.wrap(note.text, "      ", "Note: "))
        if note.kind == "import-prints" and result.trial:
            yield from indented(excerpt(style, result.setup.printed, 20 if verbose else 2), "      ")
    if result.trial and result.trial.stderr.strip() and (result.passed or not result.started):
        yield "Importing your file wrote this on stderr, which is not compared:"
        yield from indented(excerpt(style, result.trial.stderr, 20 if verbose else 3))


def _problems(assignment: Assignment, result: SubmissionResult, style: Style, verbose: bool) -> Iterator[str]:
    # Imported here, so that a submission that passes does not wait for them.
    from grader.feedback import diagnose
    from grader.reporting.terminal.failures import Describer

    feedback = diagnose(assignment, result)
    verbose = verbose or len(result.cases) == 1
    describer = Describer(assignment, result.submission, style, verbose)
    problems = [problem for problem in feedback.problems if problem.kind != "not-run"]
    lines = in_full = 0
    shown: set[tuple[str, int | None]] = set()
    while in_full < len(problems) and (verbose or lines < ENOUGH_LINES):
        told = ["", *describer.problem(in_full + 1, problems[in_full], shown)]
        if failure := problems[in_full].example:
            shown.add((failure.case.id, failure.step))
        yield from told
        lines, in_full = lines + len(told), in_full + 1
    rest = problems[in_full:]
    yield from [""] * bool(rest)
    for number, problem in enumerate(rest[:NAMED], in_full + 1):
        example = f"; see --case {problem.example.case.id}" if problem.example else ""
        yield from describer.heading(number, problem.title, counted(len(problem.cases), "case") + example)
        yield from indented(describer.hints(problem.hints[:1]), "   ")
    if len(rest) > NAMED:
        yield f"... and {counted(len(rest) - NAMED, 'more problem')}"
    if feedback.hidden_summary:
        yield from ("", *style.wrap(feedback.hidden_summary))
    examples = [problem.example.case.id for problem in problems if problem.example]
    if examples and not verbose:
        advice = (
            f"To see more, add `--case {printable(examples[0])}` for one case or `--verbose` for everything."
        )
        yield from ("", *style.wrap(advice))
