"""Cases that start from the same notebook run it once. `case/forks.py` is the other end."""

from __future__ import annotations

from .. import HAS_PROC
from ..case.forks import RUN_NEXT_ALONE
from .evidence import watching

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .executor import CaseExecutor

    Inputs = dict[str, Any]
    Reply = dict[str, Any]


def can_share(one: Inputs, other: Inputs) -> bool:
    """`shares` keeps public and hidden cases apart, since the process holds the steps of all."""
    if not one.get("shares") or watching(one):
        return False
    is_plain = all(step["kind"] == "evaluate" for each in (one, other) for step in each.get("steps", ()))
    return is_plain and one | {"steps": None} == other | {"steps": None}


def observe_sharing(executor: CaseExecutor, program: dict[str, Any], cases: list[Inputs]) -> list[Reply]:
    """Replies for the first of the cases. Together they keep within the limits of one, or they run alone."""
    if not HAS_PROC or program["limits"]["processes"] or not executor.can_follow_processes():
        return [executor.observe(program, cases[0])]
    sizes = [len(each["steps"]) for each in cases]
    together = cases[0] | {"steps": [step for each in cases for step in each["steps"]], "forks": sizes}
    with_room = program | {"limits": program["limits"] | {"processes": 1}}
    whole = executor.observe(with_room, together)
    replies: list[Reply] = []
    outcomes = whole["outcomes"] if whole["end"] in ("finished", "died") else []
    for size in sizes:
        own, outcomes = outcomes[:size], outcomes[size:]
        if len(own) < size or not all("returned" in each or "raised" in each for each in own):
            break
        replies.append(
            whole | {"end": "finished", "detail": "", "outcomes": own, "stderr": "", "refusals": []}
        )
    if whole["refusals"] or whole["doubtful"]:  # nothing says of which case
        replies = []
    elif replies and whole["status"] != RUN_NEXT_ALONE:  # any case that wrote there was the last
        replies[-1]["stderr"] = whole["stderr"]
    if len(replies) < len(cases) and (not replies or whole["status"] == RUN_NEXT_ALONE):
        replies.append(executor.observe(program, cases[len(replies)]))
    return replies
