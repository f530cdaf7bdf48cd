"""A case's own hint. Its author guessed why that case would fail, so it is told only where the guess fits."""

from collections.abc import Sequence

from grader.feedback.hints.survey import Survey, criteria_of
from grader.feedback.hints.symptom import Symptom
from grader.feedback.hints.traits import has_trait
from grader.model.assignment import Case

# The evidence shows what went wrong but not why.
UNEXPLAINED = frozenset(
    {"wrong-answer", "crash", "accepted", "refused", "other-error", "timeout", "recursion"}
)
# A mistake that fails more than most of several cases is not particular to one of them.
SEVERAL, MOST = 3, 0.75


def authors_hint(survey: Survey, symptom: Symptom, failing: Sequence[Case], trait: str) -> list[str]:
    """Only that of the first and smallest case: what a larger one is about cannot be why that one fails."""
    case = failing[0]
    if case.hint and symptom.kind in UNEXPLAINED and _fits(survey, symptom, case, failing, trait):
        return [f"Hint for case {case.id}: {case.hint.strip()}"]
    return []


def _fits(survey: Survey, symptom: Symptom, case: Case, failing: Sequence[Case], trait: str) -> bool:
    ids, criteria = {each.id for each in failing}, criteria_of(case)
    wrong_answer = symptom.kind == "wrong-answer"
    if len(criteria) > 1:
        in_name = {name for name in criteria if name in case.group}
        named = in_name or {name for name in criteria if name in case.hint}
        if wrong_answer:
            lost = _lost(survey, case) or {symptom.which}
            return lost <= named if named else len(ids) == 1
        if named and not in_name:  # it is about one answer, and the program gave none
            return False
    if any(each.hint and each.group != case.group for each in failing):
        return False
    peers = [each.case for each in survey.cases if criteria_of(each.case) == criteria]
    if trait:  # then the case must be the one that is about such inputs
        return sum(has_trait(each, trait) for each in peers) == 1
    if len(peers) < SEVERAL or sum(each.id in ids for each in peers) <= MOST * len(peers):
        return True
    return wrong_answer and sum(each.hint == case.hint for each in peers) > 1  # a rule of the whole criterion


def _lost(survey: Survey, case: Case) -> set[str]:
    steps = (step for each in survey.cases if each.case is case for step in each.steps)
    return {mark for step in steps for mark, got in zip(step.step.marks, step.earned, strict=True) if got < 1}
