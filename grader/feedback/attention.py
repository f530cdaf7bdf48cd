"""The "needs a human" list: marks that follow the rules, but that somebody should look at."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from grader.clipping import clipped
from grader.feedback.model import Feedback, Finding
from grader.model.assignment import Assignment
from grader.model.results import CaseResult, SubmissionResult, format_mark

ALMOST_EVERYBODY = Fraction(4, 5)
MIN_STUDENTS = 5  # among fewer, a case that all fail says little

TITLES = {  # the most urgent first; kinds of Note that are not named here come before the last two
    "grader-error": "The grader failed, so there is no mark",
    "failed-by-most": "Cases that almost everybody fails",
    "missing-package": "A package is missing",
    "confinement": "Confinement refused something",
    "did-not-load": "Did not load",
    "wrong-file-name": "Wrong file name",
    "timeout": "Timeouts",
    "cut-short": "Cut short after too many timeouts",
    "near-limit": "Close to the time limit",
    "same-answer": "The same answer for every input",
    "hidden-only": "Public cases passed but hidden ones failed",
}


class Attention:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._students: dict[str, dict[str, str]] = defaultdict(dict)
        self._working = 0  # programs that pass some case: the others fail every case, good or bad
        self._failures: Counter[str] = Counter()

    def add(self, result: SubmissionResult, feedback: Feedback) -> None:
        noted = defaultdict(list)
        for note in result.notes:
            if note.needs_human:
                noted[note.kind].append(note.text)
        reasons = {kind: " ".join(texts) for kind, texts in noted.items()}
        for kind, text in self._reasons(result, feedback):
            reasons.setdefault(kind, text)
        if "missing-package" in reasons:
            reasons.pop("did-not-load", None)
        for kind, text in reasons.items():
            self._students[kind][result.submission.id] = clipped(text, 1_000)
        if any(each.passed for each in result.cases):
            self._working += 1
            self._failures.update(
                each.case.id
                for each in result.cases
                if each.verdict not in ("passed", "not-run", "grader-error")
            )

    def findings(self) -> tuple[Finding, ...]:
        found = [
            Finding(
                kind, TITLES.get(kind, kind.replace("-", " ").capitalize()), tuple(sorted(students.items()))
            )
            for kind, students in self._students.items()
        ]
        if cases := tuple(self._failed_by_most()):
            found.append(Finding("failed-by-most", TITLES["failed-by-most"], cases=cases))
        ranks = {kind: float(rank) for rank, kind in enumerate(TITLES)}
        return tuple(sorted(found, key=lambda each: (ranks.get(each.kind, len(ranks) - 2.5), each.kind)))

    def _reasons(self, result: SubmissionResult, feedback: Feedback) -> Iterator[tuple[str, str]]:
        for problem in feedback.problems:
            if problem.kind in ("grader-error", "did-not-load", "missing-package"):
                yield problem.kind, f"{problem.title}."
            elif problem.kind == "same-answer":
                yield "same-answer", f"{problem.title}, in {len(problem.cases)} cases."
        if refused := refused_in(result):
            yield "confinement", refused
        if slow := [each for each in result.cases if each.verdict == "timeout"]:
            yield "timeout", f"Timed out in {_named(slow)}."
        if close := [each for each in result.cases if each.near_limit]:
            yield "near-limit", f"Ended within 20% of the time limit in {_named(close)}."
        failed = [each for each in result.cases if not each.passed]
        public = any(not each.case.hidden for each in result.cases)
        if public and failed and result.score is not None and all(each.case.hidden for each in failed):
            weights = self._assignment.automatic.items()
            lost = _marks(sum((weight - result.criteria[name] for name, weight in weights), Fraction()))
            yield "hidden-only", f"Lost {lost} in {_named(failed)}."

    def _failed_by_most(self) -> Iterator[tuple[str, str]]:
        for case in self._assignment.cases:
            failures = self._failures[case.id]
            if self._working >= MIN_STUDENTS and failures >= ALMOST_EVERYBODY * self._working:
                yield case.id, f"Failed by {failures} of the {self._working} programs that pass any case."


def refused_in(result: SubmissionResult) -> str:
    """For staff alone, since it covers the hidden cases too. The student's note covers the rest."""
    runs = [(each, each.observation) for each in result.cases if each.observation]
    refused = [each for each, observation in runs if observation.refusals]
    if not refused:
        return ""
    first = next(observation.refusals[0] for _, observation in runs if observation.refusals)
    return f"Refused something in {_named(refused)}. First the program tried to {first}."


def _marks(amount: Fraction) -> str:
    shown = format_mark(amount)
    return "1 mark" if shown == "1" else f"{shown} marks"


def _named(results: Sequence[CaseResult]) -> str:
    more = f" and {len(results) - 3} more" if len(results) > 3 else ""
    return ", ".join(each.case.id for each in results[:3]) + more
