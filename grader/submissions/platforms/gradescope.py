"""Gradescope's export: a folder for each submission, and one YAML file that says whose each is."""

import base64
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.submissions.handin import Attempt, Download, HandIn
from grader.submissions.times import parse_time
from grader.submissions.tree import Barred, File, Folder, Node, contents

_METADATA = "submission_metadata.yml"
_BULKY = ":results"  # an autograder's whole output, for every attempt


def sort_gradescope(nodes: Sequence[Node]) -> Download | None:
    metadata = next((node for node in nodes if isinstance(node, File) and node.name == _METADATA), None)
    if metadata is None:
        return None
    records = _load(metadata)
    folders = {node.name: node for node in nodes if isinstance(node, Folder)}
    owned = defaultdict(list)
    for key, record in records.items():
        work = contents(folders[key]) if key in folders else [Barred(key, "is missing from the export")]
        attempt = Attempt(work, _created(record))
        for student in _students(key, record):
            owned[student.identifiers.get("email") or key + student.id].append((student, attempt))
    strays = [node for node in nodes if node is not metadata and node.name not in records]
    return Download("Gradescope", [_hand_in(entries) for entries in owned.values()], strays)


def _hand_in(entries: Sequence[tuple[Submission, Attempt]]) -> HandIn:
    entries = sorted(entries, key=lambda entry: entry[1].time.timestamp() if entry[1].time else 0)
    attempts = [attempt for _, attempt in entries]
    student, _ = entries[-1]
    return HandIn(student, [each for each in attempts if each.time] or attempts[-1:])


def _students(key: str, record: Any) -> Iterator[Submission]:
    """Each member of a group gets the work as their own, since their deadlines can differ."""
    submitters = [each for each in _field(record, ":submitters", list) if isinstance(each, dict)]
    notes = []
    if _field(record, ":history", list):
        text = "Gradescope holds other attempts too, but exports only the active one."
        notes.append(Note(NoteKind.UNEXPORTED_ATTEMPTS, text, needs_human=False))
    if len(submitters) > 1:
        notes.append(Note(NoteKind.GROUP, f"This work was handed in by a group of {len(submitters)}.", False))
    if not submitters:
        yield Submission(
            key, notes=(Note(NoteKind.NO_STUDENT, "The export does not say whose work this is."),)
        )
    for each in submitters:
        sid, email, name = (_field(each, field, str).strip() for field in (":sid", ":email", ":name"))
        identifiers = {kind: value for kind, value in (("student_id", sid), ("email", email)) if value}
        student = Submission(sid or email or name or key, name=name, identifiers=identifiers)
        yield replace(student, notes=tuple(notes), group=key if len(submitters) > 1 else "")


def _created(record: Any) -> datetime | None:
    return parse_time(_field(record, ":created_at", str))


def _field(record: Any, key: str, kind: type) -> Any:
    value = record.get(key) if isinstance(record, dict) else None
    return value if isinstance(value, kind) else kind()


def _load(metadata: File) -> dict[str, Any]:
    """From the parser's events, so that ids stay text and the bulk of the file is never held."""
    import yaml

    try:
        with metadata.open() as stream:
            events = yaml.parse(stream, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
            first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
            records = first and _value(first, events, {})
    except Exception as error:  # from the archive, the parser or base64
        raise GraderError(f"Gradescope's {_METADATA} cannot be read: {error}") from error
    if not isinstance(records, dict):
        raise GraderError(f"Gradescope's {_METADATA} lists no submissions.")
    return records


def _value(event: Any, events: Iterator[Any], anchors: dict[str, Any]) -> Any:
    import yaml

    value: Any
    if isinstance(event, yaml.AliasEvent):
        return anchors.get(event.anchor or "")
    if isinstance(event, yaml.ScalarEvent):
        value = "" if not event.style and event.value in ("~", "null") else event.value
        if (event.tag or "").endswith("binary"):
            value = base64.b64decode(value).decode(errors="replace")
    else:
        value = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            value.append(_value(inner, events, anchors))
        if isinstance(event, yaml.MappingStartEvent):
            value = {
                str(key): item for key, item in zip(value[::2], value[1::2], strict=True) if key != _BULKY
            }
    if event.anchor:
        anchors[event.anchor] = value
    return value
