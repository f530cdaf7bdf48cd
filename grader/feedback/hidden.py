"""What hidden cases cost beyond the problems that public ones show. Only verdicts and topics are told."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grader.feedback.leads import Lead
from grader.feedback.losses import Prices, Sighting
from grader.feedback.model import Problem
from grader.model.results import format_cost
from grader.plurals import counted

IF_SLOW = "Try the largest inputs that the task allows, and check that each loop ends on every input."
IF_WRONG = "Try inputs of your own, at the limits of what the task allows."


def hidden_problems(sightings: Sequence[Sighting], leads: Sequence[Lead], prices: Prices) -> list[Problem]:
    """One problem for the cases that ran out of time, and one for all the others."""
    slow = [each for each in sightings if each.failure.result.verdict in ("timeout", "not-run")]
    others = [each for each in sightings if each.failure.result.verdict not in ("timeout", "not-run")]
    problems = []
    if slow:
        ran_out = any(not each.skipped for each in slow)
        title = "Hidden cases ran out of time" if ran_out else "Hidden cases were not run"
        problems.append(_problem("hidden:timeout", title, IF_SLOW, slow, leads, prices))
    if others:
        title = "Failures seen only in hidden cases"
        problems.append(_problem("hidden:failed", title, IF_WRONG, others, leads, prices))
    return problems


def _problem(
    key: str, title: str, advice: str, sightings: Sequence[Sighting], leads: Sequence[Lead], prices: Prices
) -> Problem:
    by_topic = defaultdict(list)
    for each in sightings:
        if not each.skipped:
            by_topic[each.failure.case.topic.strip()].append(each)
    own = [replace(lead, cost=prices.total(by_topic[lead.topic])) for lead in leads if lead.topic in by_topic]
    hints = []
    if by_topic and not any(by_topic):  # with no topic to name, all that can be told is how many
        cases = {each.failure.case.id for each in by_topic[""]}
        hints.append(f"This happened in {counted(len(cases), 'hidden case')}.")
        hints.append(advice)
    elif any(lead not in leads for lead in own):
        hints.append("Only what the other problems do not account for is counted here.")
    if skipped := [each for each in sightings if each.skipped]:
        left, cost = counted(len(skipped), "case"), format_cost(prices.total(skipped))
        hints.append(f"To save time, grading left {left} not run, which accounts for {cost} of the cost.")
    return Problem(
        kind="hidden",
        key=key,
        mistake=title,
        hints=tuple(hints),
        criteria=tuple(prices.by_criterion(sightings)),
        cost=prices.total(sightings),
        leads=tuple(sorted(own, key=lambda lead: -lead.cost)),
    )
