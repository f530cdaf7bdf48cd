"""Find the smallest input that shows each mistake in one submission.

If every case passes, try random inputs. Nothing here changes a mark.
"""

import argparse
import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.toolkit import Toolkit
from grader.assignment.yaml_writer import case_yaml
from grader.cli.options import add_assignment, add_running, choose_assignment, open_runner
from grader.feedback.cards import Explanation
from grader.feedback.problems import diagnose
from grader.feedback.smallest_inputs import RANDOM_CASES, explain, proven, search_inputs
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.results import SubmissionResult
from grader.model.text import counted
from grader.reports.ownership import write_own_files
from grader.reports.terminal.failures import Describer, explanation_lines
from grader.reports.terminal.style import Style, show
from grader.runner.run_and_mark import grade_one
from grader.submissions import read_submission


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="PATH",
        help="a file, folder or archive (default: .)",
    )
    add_assignment(parser)
    parser.add_argument("--reveal", action="store_true", help="also show inputs shrunk from hidden cases")
    parser.add_argument(
        "--random",
        type=int,
        default=RANDOM_CASES,
        metavar="N",
        help="random inputs to try (default: %(default)s)",
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the random inputs (default: 0)")
    parser.add_argument(
        "--as-case", action="store_true", help="print what is found as a file of cases for the library"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="save the files of each input in DIR/1, DIR/2, ..."
    )
    add_running(parser)


def run(args: argparse.Namespace) -> int:
    if args.random < 0:
        raise GraderError(f"--random must be 0 or more, not {args.random}.")
    assignment = choose_assignment(args, args.path)
    if assignment.right_implementations:
        raise GraderError("Students' own tests have no input to shrink. `grader check` says what they miss.")
    submission = read_submission(args.path, assignment)
    with open_runner(args, assignment, args.path) as runner:
        result = grade_one(assignment, submission, runner, max_timeouts=1)
        if result.fault:
            raise GraderError(result.fault)
        if all(each.passed for each in result.cases):
            findings = search_inputs(assignment, result, runner, seed=args.seed, count=args.random)
        else:
            findings = explain(
                assignment, result, runner, seed=args.seed, count=args.random, hidden=args.reveal
            )
    found, tried = proven(assignment, result, findings.explanations), findings.tried or 0
    if args.out:
        _save(args.out, found)
    if not args.as_case:
        show(_report(assignment, result, found, tried, args.out))
    elif found:
        sys.stdout.buffer.write(("cases:\n" + "\n".join(map(_as_case, found))).encode())
    else:
        print("No failing input was found, so there is no case to print.", file=sys.stderr)
    return 0 if result.passed and not found else 1


def _report(
    assignment: Assignment,
    result: SubmissionResult,
    found: Sequence[Explanation],
    tried: int,
    out: Path | None,
) -> Iterator[str]:
    style = Style.of_stdout()
    describer = Describer(assignment, result.submission, style, verbose=True)
    good = result.passed and not found
    yield style.paint(_headline(assignment, result, found, tried), "green" if good else "red", "bold")
    for number, explanation in enumerate(found, 1):
        yield from ("", *explanation_lines(describer, number, explanation, out and out / str(number)))
    feedback = diagnose(assignment, result.redacted())
    explained = {explanation.problem.key for explanation in found}
    others = (problem for problem in feedback.problems if problem.key not in explained)
    for number, problem in enumerate(others, len(found) + 1):
        yield from ("", *replace(describer, verbose=False).problem(number, problem))
    if feedback.hidden_summary and not any(explanation.hidden for explanation in found):
        more = "`--random` with more inputs, or " if Toolkit(assignment).can("generate") else ""
        advice = ""
        if all(explanation.origin for explanation in found):
            advice = f" {counted(tried, 'random input')} showed no other problem." if tried else ""
            advice += f" Try {more}`--reveal` to start from the hidden cases."
        yield from ("", *style.wrap(feedback.hidden_summary + advice))


def _headline(
    assignment: Assignment, result: SubmissionResult, found: Sequence[Explanation], tried: int
) -> str:
    passed = sum(each.passed for each in result.cases)
    tally = f"{assignment.title}: {passed} of {counted(len(result.cases), 'case')} passed"
    if not result.passed:
        return f"{tally}."
    if found:
        return f"{tally}, but random inputs show {counted(len(found), 'problem')}. That changes no mark."
    if not Toolkit(assignment).can("generate"):
        return f"{tally}. This assignment has no random inputs to try."
    return f"{tally}, and {counted(tried, 'random input')} showed nothing wrong."


def _as_case(explanation: Explanation) -> str:
    """Named after its content, so that finds from several runs can share a library."""
    case = replace(explanation.failure.case, id="found", about="", why="", hint="", topic="", hidden=True)
    content = explanation.problem.key + case_yaml(case)
    name = "found-" + hashlib.sha256(content.encode(errors="replace")).hexdigest()[:8]
    about = "A small input that a submission got wrong"
    if criteria := explanation.problem.criteria:
        about += f" ({', '.join(criteria)})"
    return case_yaml(replace(case, id=name, about=f"{about}."))


def _save(out: Path, found: Sequence[Explanation]) -> None:
    texts = {}
    for number, explanation in enumerate(found, 1):
        for name, text in explanation.recipe.files.items():
            texts[f"{number}/{name}"] = text
    write_own_files(out, texts)
