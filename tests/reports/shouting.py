"""A tiny assignment, and results for it that need no process: `shout(text)` prints the text in capitals."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from grader.feedback.diagnosis import page_reports
from grader.judge import mark_case
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.final import FinalMark
from grader.model.observation import Machine, Observation, Outcome, Raised
from grader.model.results import CaseResult, SubmissionResult, credits_of
from grader.model.submission import Submission
from grader.model.trace import Frame
from grader.reports.cohort import CohortFolder, Edition

MACHINE = Machine("3.11.7", "linux", {"numpy": "2.0"}, "landlock+seccomp", {"no-network": True})
CODE = b"def shout(text):\n    print(text.upper())\n"
LOADED = Outcome(returned="None")


def case(name, text, criterion, **more):
    step = Step((Answer("shout(text)", prints=text.upper() + "\n"),), (criterion,))
    return Case(name, (step,), given={"text": text}, **more)


def secret(word="secret"):
    """A hidden case with `word` in everything that it has."""
    texts = {key: f"{word} {key}" for key in ("about", "why", "hint", "group", "stdin")}
    return case(f"{word}-id", f"{word} text", "phrases", hidden=True, files={f"{word}.txt": word}, **texts)


ASSIGNMENT = Assignment(
    name="shouting",
    folder=Path(__file__).parent,
    title="Shouting",
    defines=("shout",),
    rubric={"words": Fraction(4), "phrases": Fraction(6)},
    cases=(case("one-word", "hello", "words"), case("two-words", "good day", "phrases"), secret()),
    hidden_cases=1,
)


def prints(function):
    return lambda text: Outcome(function(text) + "\n", "None")


def raises(message, line=2):
    frames = (Frame("shout.py", line, "shout"),)
    return lambda text: Outcome(raised=Raised(("ValueError", "Exception"), message + text, frames))


RIGHT, ECHO = prints(str.upper), prints(str)
FIRST_WORD = prints(lambda text: text.split()[0].upper())


def graded(student, program=RIGHT, assignment=ASSIGNMENT, code=CODE, stderr="", **about):
    cases = tuple(
        mark_case(assignment, each, Observation("finished", LOADED, (program(each.given["text"]),), stderr))
        for each in assignment.cases
    )
    passed = [each.case.steps[0].marks[0] for each in cases if each.passed]
    criteria = {
        name: weight * passed.count(name) / (assignment.checks[name] or 1)
        for name, weight in assignment.rubric.items()
    }
    submission = Submission(student, {"shout.py": code}, "shout.py", **about)
    load = Observation("finished", LOADED)
    score, credits = sum(criteria.values()), credits_of(cases)
    return SubmissionResult(submission, cases, criteria, score, load, submission.notes, credits=credits)


def missing(student, **about):
    cases = tuple(CaseResult(each, "missing") for each in ASSIGNMENT.cases)
    criteria = dict.fromkeys(ASSIGNMENT.rubric, Fraction())
    submission = Submission(student, **about)
    return SubmissionResult(submission, cases, criteria, Fraction(), notes=submission.notes)


def unmarked(student):
    cases = tuple(CaseResult(each, "grader-error") for each in ASSIGNMENT.cases)
    return replace(graded(student), cases=cases, score=None)


def opened(out, students, assignment=ASSIGNMENT, fresh=False, **edition):
    return CohortFolder(out, Edition(assignment, MACHINE, tuple(students), **edition), fresh)


def add(folder, result, assignment=ASSIGNMENT, reveal=False, explanations=()):
    folder.add(*page_reports(assignment, result, MACHINE, reveal, explanations))


def report(out, results, assignment=ASSIGNMENT, reveal=False, **options):
    """Returns the changes of marks, as text."""
    results = list(results)
    folder = opened(out, [each.submission.id for each in results], assignment, revealed=reveal, **options)
    for result in results:
        add(folder, result, assignment, reveal)
    return [str(change) for change in folder.finish()]


def contents(out):
    return {path.relative_to(out).as_posix(): path.read_bytes() for path in out.rglob("*") if path.is_file()}


def adjusted(result, working):
    return replace(result, mark=FinalMark(result.score + sum(each.amount for each in working), working))
