"""An audit as lines for the terminal."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from textwrap import dedent

from grader.assignment.toolkit import Toolkit
from grader.assignment.yaml_writer import case_yaml
from grader.authoring.audit.survivors import MutationRun, Survivor
from grader.model.assignment import Assignment, Case
from grader.model.results import format_mark
from grader.model.text import counted
from grader.reports.terminal.style import Style, indented, printable

FEW_CHECKS = 10  # below this, one check decides more than a tenth of its criterion
MOST_PUBLIC = Fraction(1, 4)
MOST_GUESSED = Fraction(1, 5)


def rubric_lines(style: Style, assignment: Assignment, guessed: Mapping[str, Fraction]) -> Iterator[str]:
    public = assignment.public().checks
    width = max(map(len, ["Criterion", *assignment.rubric]))
    yield style.paint(f"{'Criterion':{width}}  Marks  Checks  Public  Guessed", None, "bold")
    for criterion, weight in assignment.rubric.items():
        checks = assignment.checks[criterion]
        marks, guess = format_mark(weight), format_mark(guessed[criterion])
        if criterion in assignment.by_tutor:
            yield f"{printable(criterion):{width}}  {marks:>5}  given by a tutor"
            continue
        warnings = []
        if checks < FEW_CHECKS:
            warnings.append("few checks")
        if public[criterion] > MOST_PUBLIC * checks:
            warnings.append("over a quarter are public")
        figures = f"{marks:>5}  {checks:6}  {public[criterion]:6}  {guess:>7}"
        warning = "; ".join(warnings)
        yield f"{printable(criterion):{width}}  {figures}  {style.paint(warning, 'yellow')}".rstrip()
    total = sum(guessed.values(), Fraction())
    automatic = sum(assignment.automatic.values(), Fraction())
    share = total / (automatic or 1)
    earned = f"{format_mark(total)} of {format_mark(automatic)}"
    text = f"A constant guess earns {earned} ({float(share):.0%})."
    if assignment.suite:
        text += " No guess is made at the tests of the suite."
    yield ""
    if share < MOST_GUESSED:
        yield text
    else:
        yield style.paint(f"{text} Vary the answers to bring it under a fifth.", "yellow")


def trial_lines(style: Style, assignment: Assignment, trial: MutationRun, count: int) -> Iterator[str]:
    assert assignment.reference is not None
    file = assignment.reference.name
    exposed = [each for each in trial.survivors if each.exposed_by]
    others = [each for each in trial.survivors if not each.exposed_by]
    slow = f" ({trial.stopped:,} by running past {trial.seconds:g} s)" if trial.stopped else ""
    caught = trial.mutants - len(trial.survivors)
    yield style.paint(
        f"{counted(trial.mutants, 'mutant')} of {file}: {caught:,} lost marks{slow}, "
        f"and {len(trial.survivors):,} kept full marks.",
        None,
        "bold",
    )
    if exposed:
        yield from ("", style.paint(f"Wrong, yet not caught ({len(exposed):,}):", "red", "bold"))
        yield from _survivor_lines(style, file, exposed)
    if others:
        yield from ("", *style.wrap(_why_unexposed(assignment, len(others), count)))
        yield from _survivor_lines(style, file, others)


def _why_unexposed(assignment: Assignment, survivors: int, count: int) -> str:
    if not Toolkit(assignment).can("generate"):
        reason = "Not searched, since this assignment has no toolkit with `generate`"
    elif count:
        reason = f"Not told from the reference by {counted(count, 'random input')}"
    else:
        reason = "Not searched"
    return (
        f"{reason} ({survivors:,}). Read each: it needs a new case unless it changes nothing that is scored."
    )


def _survivor_lines(style: Style, file: str, survivors: Sequence[Survivor]) -> Iterator[str]:
    """Survivors in a row that change the same lines show them once."""
    previous = None
    for survivor in survivors:
        mutant = survivor.mutant
        if (mutant.line, mutant.before) != previous:
            previous = mutant.line, mutant.before
            yield from ("", style.paint(f"  {file}:{mutant.line}", "cyan"))
            yield from indented(_marked(style, "-", mutant.before), "    ")
        yield from indented(_marked(style, "+", mutant.after or ("(removed)",)), "    ")
        if survivor.exposed_by:
            yield f"      caught by {survivor.exposed_by.id}"


def _marked(style: Style, sign: str, lines: Sequence[str]) -> list[str]:
    plain = dedent("\n".join(lines)).splitlines()
    return [style.paint(f"{sign} {line}", "green" if sign == "+" else "red") for line in plain]


def cases_file(cases: Sequence[Case]) -> str:
    return "cases:\n" + "\n".join(map(case_yaml, cases))


def offer_lines(cases: Sequence[Case], saved: Path | None) -> Iterator[str]:
    found = counted(len(cases), "new case")
    if saved:
        yield printable(f"Wrote {found} to {saved}. Check that the task defines each answer.")
        return
    yield f"{found} would close these gaps. Check that the task defines each answer; --save FILE writes them."
    yield from ("", *map(printable, cases_file(cases).splitlines()))
