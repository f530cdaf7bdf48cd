"""What `grader check` prints: the score, any repair, then what to fix first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from grader.feedback.report import Report
from grader.model.notes import Note, NoteKind
from grader.model.results import Repair, credits_of, format_mark
from grader.model.text import clipped, counted, listed
from grader.reports.terminal.style import Colour, Style, excerpt, indented, printable

if TYPE_CHECKING:
    from grader.feedback.cards import Problem
    from grader.reports.terminal.failures import Describer

ENOUGH_LINES = 28  # after these, a problem gets only its title, a sentence and its line
NAMED = 6
SHOWN_AS_PROBLEMS = ("did-not-load", "missing-package")
BRIEF_LINES = 14  # of the diff, unless all is asked for
MOST_LINES = 200
COLOURS: dict[str, Colour] = {"+": "green", "-": "red", "@": "cyan"}


def check_lines(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    yield style.paint(headline(report), "green" if report.result.passed else "red", "bold")
    yield from details(report, style, verbose)


def headline(report: Report) -> str:
    result = report.result
    if result.score is None:
        figure = "no score, because the grader failed"
    elif not report.marks:
        figure = "unscored"
    else:
        figure = f"{format_mark(result.score)} / {format_mark(report.out_of)}"
    passed = sum(each.passed for each in result.cases)
    total = counted(len(result.cases), "case" if report.hidden else "public case")
    tally = f"{passed} of {total} passed"
    if not_run := sum(each.verdict == "not-run" for each in result.cases):
        figure = f"at least {figure}" if report.marks else figure
        tally += f", {not_run} not run"
    return f"{report.assignment.title}: {figure}, {tally}"


def interim_lines(report: Report | None, style: Style) -> Iterator[str]:
    """In brief, while a check is still going."""
    if report is None:
        yield "So far, your file has not finished loading."
        return
    cases = report.result.cases
    waiting = [each for each in cases if each.verdict == "not-run"]
    passed = sum(each.passed for each in cases)
    tally = f"So far: {passed} passed, {len(cases) - passed - len(waiting)} failed"
    if waiting:
        first = "a hidden case" if waiting[0].case.hidden else waiting[0].case.id
        tally += f", {len(waiting)} to come, starting with {first}"
    yield from style.wrap(f"{tally}.")
    for problem in problems_to_show(report)[:NAMED]:
        yield from style.wrap(f"{problem.title}. {problem.contrast}".strip(), "    ", "  - ")


def details(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    yield from _about_the_score(report, style)
    yield from _notes(report, style, verbose)
    yield from repair_lines(report, style, verbose)
    if report.result.located:
        yield from ("", *(style.paint(line, None, "bold") for line in style.wrap(where_to_look(report))))
    if not report.result.passed:
        yield from _problems(report, style, verbose or len(report.result.cases) == 1)


def notes_to_show(report: Report) -> list[Note]:
    return [note for note in report.result.notes if note.kind not in SHOWN_AS_PROBLEMS]


def problems_to_show(report: Report) -> "list[Problem]":
    """A note says that cases were not run."""
    return [problem for problem in report.problems if problem.kind != "not-run"]


def _about_the_score(report: Report, style: Style) -> Iterator[str]:
    if left := report.hidden_not_run:
        what = "the cases that were run" if report.hidden else "the public cases"
        hidden = counted(left, "hidden case")
        yield from style.wrap(f"This score is for {what}, and is not a mark: marking also uses {hidden}.")
    if by_tutor := report.assignment.by_tutor:
        worth = (f"{name} ({format_mark(report.assignment.rubric[name])})" for name in by_tutor)
        yield from style.wrap(f"Not in this score, since a tutor gives these marks: {', '.join(worth)}.")
    not_run = (each for each in report.result.cases if each.verdict == "not-run")
    incomplete = {credit.criterion for credit in credits_of(not_run)}
    short = [
        f"{report.assignment.label(mark.criterion)} {format_mark(mark.earned)}/{format_mark(mark.worth)}"
        + (" (not all run)" if mark.criterion in incomplete else "")
        for mark in report.marks
        if mark.earned < mark.worth
    ]
    if report.result.score and short and len(report.marks) > 1:
        yield from style.wrap("Below full marks: " + ", ".join(short), "  ", "")
    for each in report.result.deductions:
        yield from style.wrap(f"{each.reason} ({format_mark(each.amount)})", "  ", "")


def _notes(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    result = report.result
    for note in notes_to_show(report):
        yield from (style.paint(line, "yellow") for line in style.wrap(note.text, "      ", "Note: "))
        if note.kind == NoteKind.IMPORT_PRINTS:
            yield from indented(excerpt(style, result.setup.printed, 20 if verbose else 2), "      ")
    if result.trial and result.trial.stderr.strip() and (result.passed or not result.started):
        yield "Importing your file wrote this on stderr, which is not compared:"
        yield from indented(excerpt(style, result.trial.stderr, 20 if verbose else 3))


def _problems(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    # Imported here, so that a submission that passes does not wait for it.
    from grader.reports.terminal.failures import Describer

    describer = Describer(report.assignment, report.result.submission, style, verbose)
    smallest = {each.problem.key: each.problem for each in report.explanations}
    problems = [_on_smallest(each, smallest.get(each.key)) for each in problems_to_show(report)]
    in_full = _in_full(describer, problems)
    for lines in in_full:
        yield from lines
    yield from _in_brief(describer, problems[len(in_full) :], first_number=len(in_full) + 1)
    if len(report.result.cases) == 1 and (rule := report.result.cases[0].case.hint):
        yield from ("", *style.wrap(f"The rule that this case tests: {rule.strip()}"))
    if report.hidden_summary:
        yield from ("", *style.wrap(f"{report.hidden_summary} The costs above include them."))
    if sum(bool(problem.cost) for problem in problems) > 1:
        yield from ("", "Costs are rounded, so they may not add up exactly.")
    examples = [problem.example.case.id for problem in problems_to_show(report) if problem.example]
    if examples and not verbose:
        option = f"--case {printable(report.assignment.label(examples[0]))}"
        yield from (
            "",
            *style.wrap(f"To see more, add `{option}` for one case or `--verbose` for everything."),
        )


def _on_smallest(problem: "Problem", smallest: "Problem | None") -> "Problem":
    if smallest is None:
        return problem
    shown = {name: getattr(smallest, name) for name in ("example", "contrast", "annotations", "origin")}
    return replace(problem, **shown)


def _in_full(describer: "Describer", problems: "Sequence[Problem]") -> list[list[str]]:
    """The lines of each of the first problems, until they fill a screen."""
    told: list[list[str]] = []
    shown: set[tuple[str, int | None]] = set()
    for number, problem in enumerate(problems, 1):
        if sum(map(len, told)) >= ENOUGH_LINES and not describer.verbose:
            break
        told.append(["", *describer.problem(number, problem, shown)])
        if problem.example:
            shown.add((problem.example.case.id, problem.example.step))
    return told


def _in_brief(describer: "Describer", problems: "Sequence[Problem]", first_number: int) -> Iterator[str]:
    from grader.reports.terminal.failures import extent

    if problems:
        yield ""
    for number, problem in enumerate(problems[:NAMED], first_number):
        aside = extent(problem)
        if problem.example:
            name = describer.assignment.label(problem.example.case.id)
            aside += f"; see --case {name.removesuffix('-shrunk')}"
        yield from describer.heading(number, problem.title, aside)
        yield from indented(describer.in_brief(problem), "   ")
    if len(problems) > NAMED:
        yield f"... and {counted(len(problems) - NAMED, 'more problem')}"


def where_to_look(report: Report) -> str:
    """All that a check says of an edit of logic, since the homework is the student's."""
    located = report.result.located
    assert located
    submission = report.result.submission
    places = list(dict.fromkeys(submission.place(edit.file, edit.lines[0]) for edit in located.edits))
    changes = f"A change to {places[0]} makes"
    if places[1:]:
        changes = f"Changes to {', '.join(places[:-1])} and {places[-1]} make"
    cases = listed(map(report.assignment.label, located.passes))
    gain = (
        f"{'this case' if len(located.passes) == 1 else 'these cases'} pass: {cases}"
        if cases
        else "more checks pass"
    )
    return f"{changes} {gain}{', together with the repair' if report.result.repair else ''}."


def repair_headline(report: Report, repair: Repair) -> str:
    score = f"{'at least ' if repair.cut_short else ''}{format_mark(repair.score)}"
    edits = counted(len(repair.edits), "small edit")
    return f"With {edits}, this would earn {score} / {format_mark(report.out_of)}"


def repair_lines(report: Report, style: Style, verbose: bool) -> Iterator[str]:
    repair = report.result.repair
    if repair is None:
        return
    yield ""
    yield style.paint(
        f"{repair_headline(report, repair)}. That was run on a copy of your code.", None, "bold"
    )
    for edit in repair.edits:
        yield from style.wrap(f"{edit.place}: {edit.text}", "    ", "  - ")
    lines = repair.diff.removesuffix("\n").split("\n")
    if not verbose:
        lines = [
            line
            for line in lines
            if line.startswith(("+", "-")) and not line.startswith(("--- a/", "+++ b/"))
        ]
    most = MOST_LINES if verbose else BRIEF_LINES
    for line in lines[:most]:
        yield "    | " + style.paint(clipped(line.expandtabs(4), style.width - 6), COLOURS.get(line[0]))
    if len(lines) > most:
        yield f"    ... and {counted(len(lines) - most, 'more line')}"
