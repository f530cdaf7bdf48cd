"""Check that the reference passes every case, and warn of likely mistakes. Exits with 2 if a case fails."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from grader.assignment import bundled_names
from grader.authoring.lint import lint
from grader.cli import options
from grader.feedback.hints.survey import Survey
from grader.feedback.problems import find_problems
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.notes import NoteKind
from grader.model.results import SubmissionResult
from grader.pipeline.check import reference_submission
from grader.pipeline.selection import choose_assignment
from grader.reports.terminal import printable
from grader.reports.terminal.failures import Describer
from grader.reports.terminal.style import Style, show
from grader.runner.run_and_mark import grade_one


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="ASSIGNMENT", help="names or folders (default: all bundled)"
    )
    options.add_assignment(parser)
    options.add_running(parser)


def run(args: argparse.Namespace) -> int:
    names = [*args.names, *filter(None, [args.assignment])] or bundled_names()
    assignments = [choose_assignment(name, None, args.timeout) for name in names]
    if wrong := [assignment.name for assignment in assignments if not _verify(assignment, args)]:
        advice = "If steps have no expectations yet, `grader record` fills them in."
        raise GraderError(f"The reference and the cases disagree in {', '.join(wrong)}. {advice}")
    return 0


def _verify(assignment: Assignment, args: argparse.Namespace) -> bool:
    reference = reference_submission(assignment)
    # Whoever holds the reference may see every case.
    opened = assignment.with_cases(replace(case, hidden=False) for case in assignment.cases)
    with options.open_runner(args, assignment) as runner:
        result = grade_one(opened, reference, runner)
        warnings = lint(assignment, runner)
    for note in result.notes:
        if note.kind in (NoteKind.DID_NOT_LOAD, NoteKind.GRADER_ERROR):
            raise GraderError(f"{assignment.reference}: {note.text}")
    failures = [each for each in result.cases if not each.passed]
    if failures:
        show(_failure_lines(opened, result))
    broken = [each for each in result.rules if not each.kept]
    for rule in broken:
        print(printable(f"{assignment.sources[0]}: the reference breaks this rule: {rule.title}"))
        for fault in rule.faults:
            line = f":{fault.place.line}" if fault.place else ""
            print(printable(f"  {assignment.reference}{line}: {fault.text}"))
    for warning in warnings:
        print(printable(str(warning)))
    passed = f"{len(result.cases) - len(failures)} of {len(result.cases)} cases"
    print(printable(f"{assignment.name}: the reference passes {passed} ({assignment.hidden_cases} hidden)."))
    return not failures and not broken


def _failure_lines(assignment: Assignment, result: SubmissionResult) -> Iterator[str]:
    """Each problem once, with an example, and then the place of each case that is not listed yet."""
    describer = Describer(assignment, result.submission, Style.of_stdout())
    unlisted = {case.id: case for case in assignment.cases}
    for number, problem in enumerate(find_problems(Survey(assignment, result), result.cases), 1):
        yield from describer.problem(number, problem)
        for id in problem.cases:
            if case := unlisted.pop(id, None):
                yield printable(f"{case.path}:{case.line}: the reference does not pass this case ({id})")
        yield ""
