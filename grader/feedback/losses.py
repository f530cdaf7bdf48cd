"""Every lost check is laid to a symptom, so that the costs of the problems add up to what was lost."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from grader.feedback.hints import symptoms
from grader.feedback.hints.survey import Survey
from grader.feedback.model import Failure
from grader.feedback.symptom import Symptom
from grader.model.credit import Credit, checks_per_weight
from grader.model.results import CaseResult

# In these the program decided something about its input, so a picture of it, and the case's `why`, can help.
ABOUT_THE_INPUT = frozenset({"wrong-answer", "same-answer", "accepted", "refused", "other-error"})


@dataclass
class Sighting:
    """A symptom in one step, and the checks that it loses there, by criterion."""

    symptom: Symptom
    failure: Failure
    lost: dict[str, Fraction] = field(default_factory=lambda: defaultdict(Fraction))
    shared: bool = False  # whether another problem loses some of the same checks

    @property
    def skipped(self) -> bool:
        return self.failure.result.verdict == "not-run"


class Prices:
    """What lost checks are worth in a mark that is made of these credits."""

    def __init__(self, rubric: Mapping[str, Fraction], credits: Iterable[Credit]) -> None:
        self._rubric = rubric
        self._checks = checks_per_weight(credits)

    def by_criterion(self, sightings: Iterable[Sighting]) -> dict[str, Fraction]:
        """In rubric order."""
        lost: dict[str, Fraction] = defaultdict(Fraction)
        for sighting in sightings:
            for criterion, checks in sighting.lost.items():
                lost[criterion] += checks
        return {
            name: weight * lost[name] / self._checks[name]
            for name, weight in self._rubric.items()
            if name in lost
        }

    def total(self, sightings: Iterable[Sighting]) -> Fraction:
        return sum(self.by_criterion(sightings).values(), Fraction())


def sightings_by_key(survey: Survey, results: Sequence[CaseResult]) -> list[list[Sighting]]:
    """Cases that were not run count towards the timeout after which grading stopped."""
    by_key: dict[str, list[Sighting]] = defaultdict(list)
    last_timeout = None
    for result in results:
        if result.passed:
            continue
        found = _sightings(survey, result)
        if result.verdict == "timeout":
            last_timeout = found[-1].symptom.key
        for sighting in found:
            key = last_timeout if sighting.skipped and last_timeout else sighting.symptom.key
            by_key[key].append(sighting)
    return list(by_key.values())


def _sightings(survey: Survey, result: CaseResult) -> list[Sighting]:
    found: list[Sighting] = []
    for index, of_step in symptoms(survey, result):
        lost = list(_lost(result, index))
        if found and not lost and of_step[0].kind == "wrong-answer":
            continue  # it costs nothing, and an earlier step of this case is already told
        sightings = [Sighting(symptom, _failure(survey, result, index, symptom)) for symptom in of_step]
        for check, criterion, share in lost:
            culprits = _culprits(sightings, check)
            for sighting in culprits:
                sighting.lost[criterion] += Fraction(share, len(culprits))
                sighting.shared |= any(each.symptom.key != sighting.symptom.key for each in culprits)
        found += sightings
    for step in result.case.steps[len(result.steps) :]:  # never reached, because of the last symptom
        for criterion in step.marks:
            found[-1].lost[criterion] += 1
    return found


def _culprits(sightings: list[Sighting], check: int) -> list[Sighting]:
    """A check is lost to the symptom of its own line. Failing that, those of the whole step share it."""
    own = [each for each in sightings if each.symptom.check == check]
    return own or [each for each in sightings if each.symptom.check is None] or sightings


def _failure(survey: Survey, result: CaseResult, index: int | None, symptom: Symptom) -> Failure:
    criteria = survey.criteria(result.steps[index]) if index is not None else ()
    criterion = None
    if symptom.check is not None:
        criterion = criteria[symptom.check]
    elif len(set(criteria)) == 1:
        criterion = criteria[0]
    return Failure(result, index, criterion, about_input=symptom.kind in ABOUT_THE_INPUT)


def _lost(result: CaseResult, index: int | None) -> Iterator[tuple[int, str, Fraction | int]]:
    """The position, criterion and lost share of each check that a step did not earn in full."""
    if index is not None:
        step = result.steps[index]
        for check, (criterion, earned) in enumerate(zip(step.step.marks, step.earned, strict=True)):
            if earned != 1:
                yield check, criterion, 1 - earned
