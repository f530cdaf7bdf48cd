"""What a student is told of the hidden cases that did not pass: their topics, and what each topic cost."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from grader.model.assignment import Assignment
from grader.model.results import (
    CaseResult,
    Credit,
    SubmissionResult,
    Verdict,
    add_up,
    checks_per_weight,
    credits_of,
    format_cost,
)
from grader.model.text import counted

# A wrong answer is the usual way to fail, and needs no word.
STOPS: dict[Verdict, str] = {
    "crashed": "crashed",
    "timeout": "ran out of time",
    "memory-limit": "ran out of memory",
    "output-limit": "printed too much",
}


@dataclass(frozen=True)
class FailedTopic:
    """The hidden cases on one topic, of which some failed. Cases that were not run are no part of it."""

    name: str  # empty for those that have none
    verdicts: tuple[Verdict, ...]  # of those that failed
    cases: int  # with those that passed
    cost: Fraction  # in the whole mark; one sum, which says less than the marks of each case would

    @property
    def extent(self) -> str:
        """Such as "3 of 14 cases failed (2 ran out of time)"."""
        return f"{len(self.verdicts)} of {counted(self.cases, 'case')} failed{_stops(self.verdicts)}"

    @property
    def cost_text(self) -> str:
        return format_cost(self.cost)


def failed_topics(assignment: Assignment, result: SubmissionResult) -> tuple[FailedTopic, ...]:
    """The costliest first. `result` must be whole, since a redacted one has lost the marks of its cases."""
    if not result.started or result.score is None:
        return ()
    by_topic: dict[str, list[CaseResult]] = defaultdict(list)
    for each in result.cases:
        if each.case.hidden and each.verdict != "not-run":
            by_topic[each.case.topic.strip()].append(each)
    checks = checks_per_weight(result.credits)
    topics = []
    for topic, cases in by_topic.items():
        if verdicts := tuple(each.verdict for each in cases if not each.passed):
            topics.append(FailedTopic(topic, verdicts, len(cases), _cost(assignment, cases, checks)))
    return tuple(sorted(topics, key=lambda topic: -topic.cost))


def hidden_summary(unpassed: Sequence[CaseResult], criteria: Sequence[str]) -> str:
    """`criteria` are those that lost marks in hidden cases alone."""
    failed = [each.verdict for each in unpassed if each.verdict != "not-run"]
    sentences = []
    if failed:
        sentences.append(f"{counted(len(failed), 'hidden case')} did not pass{_stops(failed)}.")
    if not_run := len(unpassed) - len(failed):
        sentences.append(f"{counted(not_run, 'hidden case')} {'was' if not_run == 1 else 'were'} not run.")
    elif criteria:
        sentences.append(f"Only hidden cases lost marks for: {', '.join(criteria)}.")
    return " ".join(sentences)


def _cost(assignment: Assignment, cases: Sequence[CaseResult], checks: Mapping[str, Fraction]) -> Fraction:
    losses = [
        Credit(credit.criterion, credit.possible - credit.earned, checks[credit.criterion], credit.origin)
        for credit in credits_of(cases)
    ]
    return sum(add_up(assignment.rubric, losses).values(), Fraction())


def _stops(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdicts)
    parts = [f"{counts[verdict]} {words}" for verdict, words in STOPS.items() if counts[verdict]]
    return f" ({', '.join(parts)})" if parts else ""
