"""A worker's reply -> Observation.

A stored reply's key covers the runner's own code, so none that another release wrote ever gets here.
"""

from binascii import a2b_base64
from fractions import Fraction
from typing import Any

from grader.model.image import Image
from grader.model.observation import (
    Aside,
    Assertion,
    EndlessLoop,
    Handover,
    Observation,
    Outcome,
    Raised,
    Reads,
    Span,
    Tested,
)
from grader.model.rules import Finding, Place, Sighting
from grader.model.trace import Event, Frame, Moment, Stack, Trace

Reply = dict[str, Any]


def grader_error(detail: str) -> Reply:
    """Stands for the reply of a worker that could not give one."""
    nothing = {"setup": {}, "outcomes": [], "stderr": "", "seconds": 0}
    return {"format": 2, "end": "grader-error", "detail": detail, **nothing}


def read_reply(reply: Reply) -> Observation:
    stacks = [_read_stack(frames) for frames in reply.get("stacks", ())]
    return Observation(
        end=reply["end"],
        setup=_read_outcome(reply["setup"], stacks),
        outcomes=tuple(_read_outcome(channels, stacks) for channels in reply["outcomes"]),
        stderr=reply["stderr"],
        seconds=reply["seconds"],
        detail=reply["detail"],
        refusals=tuple(reply.get("refusals", ())),
        sightings=tuple(map(_read_sighting, reply.get("sightings", ()))),
    )


def _read_outcome(channels: dict[str, Any], stacks: list[Stack]) -> Outcome:
    """A channel that is plain text or a number needs no line here."""
    fields = dict(channels)
    for name in ("raised", "handling"):
        if name in channels:
            fields[name] = _read_raised(channels[name])
    if "failed_cells" in channels:
        fields["failed_cells"] = tuple(map(_read_raised, channels["failed_cells"]))
    if "images" in channels:
        images = channels["images"]
        fields["images"] = tuple(
            Image(**each | {"content": a2b_base64(each.get("content", ""))}) for each in images
        )
    if "samples" in channels:
        fields["samples"] = tuple(map(_read_stack, channels["samples"]))
    if loop := channels.get("endless"):
        variables = tuple(map(tuple, loop["variables"]))
        fields["endless"] = EndlessLoop(
            _read_stack(loop["frames"]), loop["is_own"], loop["passes"], variables
        )
    if "trace" in channels:
        fields["trace"] = _read_trace(channels["trace"])
    if spans := channels.get("spans"):
        fields["spans"] = tuple(Span(span["start"], span["end"], stacks[span["stack"]]) for span in spans)
    if reads := channels.get("reads_past_end"):
        fields["reads_past_end"] = Reads(reads["count"], stacks[reads["stack"]])
    if "asides" in channels:
        fields["asides"] = tuple(Aside(**aside) for aside in channels["asides"])
    if "findings" in channels:
        fields["findings"] = tuple(map(_read_finding, channels["findings"]))
    if "files" in channels:
        files = channels["files"].items()
        fields["files"] = tuple((name, None if text is None else a2b_base64(text)) for name, text in files)
    if tested := channels.get("tested"):
        fields["tested"] = _read_tested(tested)
    if "returned_at" in channels:
        fields["returned_at"] = stacks[channels["returned_at"]]
    return Outcome(**fields).with_plain_lines()


def _read_trace(trace: dict[str, Any]) -> Trace:
    def read(record: Any, entries: list[dict[str, Any]]) -> tuple[Any, ...]:
        return tuple(
            record(
                **each | {"frame": Frame(**each["frame"]), "variables": tuple(map(tuple, each["variables"]))}
            )
            for each in entries
        )

    return Trace(
        tuple(trace["calls"]),
        tuple((line, read(Event, chain)) for line, chain in trace["printed"]),
        read(Event, trace["returned"]),
        read(Event, trace["raised"]),
        read(Moment, trace["steps"]),
    )


def _read_tested(tested: dict[str, Any]) -> Tested:
    share, found = tested.get("share"), tested.get("assertion")
    assertion = found and Assertion(
        lines=tuple(map(tuple, found["lines"])),
        examples=tuple(found["examples"]),
        operands=tuple(found["operands"]),
        message=found["message"],
        variables=tuple(map(tuple, found["variables"])),
        handovers=tuple(
            Handover(each["how"], each["text"], _read_stack(each["frames"])) for each in found["handovers"]
        ),
    )
    return Tested(tested["passed"], None if share is None else Fraction(share), assertion or Assertion())


def _read_finding(finding: dict[str, Any]) -> Finding:
    places = tuple(Place(**place) for place in finding["places"])
    home = Place(**finding["home"]) if finding["home"] else None
    return Finding(places, finding["defined"], finding["empty"], home)


def _read_sighting(sighting: dict[str, Any]) -> Sighting:
    return Sighting(
        tuple(Place(**each) for each in sighting["places"]), sighting["entered"], sighting["whole"]
    )


def _read_raised(raised: dict[str, Any]) -> Raised:
    rebound, variables = (tuple(raised.get(key, {}).items()) for key in ("rebound", "variables"))
    return Raised(
        tuple(raised["names"]), raised["message"], _read_stack(raised["frames"]), rebound, variables
    )


def _read_stack(frames: list[dict[str, Any]]) -> Stack:
    return tuple(Frame(**frame) for frame in frames)
