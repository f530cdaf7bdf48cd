"""The hidden cases that did not pass, by topic, as lines of text."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grader.model.results import CaseResult
from grader.reports.terminal.style import Style

if TYPE_CHECKING:
    from grader.feedback.hidden_topics import Lead


def lead_lines(leads: "Sequence[Lead]", style: Style) -> Iterator[str]:
    """Nothing if no case has a topic, since the marks then say as much."""
    if not any(lead.topic for lead in leads):
        return
    yield "The topics that failed:"
    for lead in leads:
        text = f"{lead.topic or 'other topics'}: {lead.extent}"
        if lead.cost:
            text += f", which costs {lead.price}"
        yield from style.wrap(text, "    ", "  - ")


def hidden_verdict(result: CaseResult) -> str:
    """All that is told of one hidden case."""
    topic = result.case.topic.strip()
    return f"{result.verdict}, on the topic: {topic}" if topic else result.verdict
