"""decisions/NAME.jsonl, format 1: one tutor's decisions, a line each. Lines are only ever added.

The order of lines and the names of files mean nothing, so copies that a shared folder or git has merged,
or has left side by side, read the same.
"""

import json
import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from grader.course.decisions import Action, Decision
from grader.course.ledger import Ledger
from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.reports.page_names import page_name

FOLDER = "decisions"
FORMAT = 1
KINDS: dict[str, type[Action]] = {each.KIND: each for each in get_args(Action)}
_START = b'{"format": %d, "id": "' % FORMAT  # of every line that the grader writes
_GIT_MARKERS = (b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||")


def append(out: Path, decision: Decision) -> None:
    """One write at the end of the file, so that two writers keep both lines. It is on disk on return."""
    path = out / FOLDER / Path(page_name(decision.by)).with_suffix(".jsonl")
    line = json.dumps(_plain(decision)).encode() + b"\n"
    try:
        path.parent.mkdir(exist_ok=True)
        if not (attributes := path.with_name(".gitattributes")).exists():
            attributes.write_text("*.jsonl merge=union\n", encoding="utf-8")
        with path.open("ab", buffering=0) as stream:
            # The empty line parts this one from any that a crash has cut short, now or earlier.
            if stream.write(b"\n" + line) != len(line) + 1:
                raise GraderError(f"The decision was not saved, since the disk that holds {path} is full.")
            os.fsync(stream.fileno())
    except OSError as error:
        raise GraderError(f"The decision was not saved in {path}: {error.strerror}.") from None


def paths(out: Path) -> list[Path]:
    return sorted((out / FOLDER).glob("[!.]*.jsonl"))


def read_ledger(out: Path) -> Ledger:
    return _ledger(tuple((path, path.read_bytes()) for path in paths(out)))


@lru_cache(maxsize=1)  # so that opening one student does not mean parsing the whole class's decisions
def _ledger(contents: tuple[tuple[Path, bytes], ...]) -> Ledger:
    decisions: dict[str, Decision] = {}
    notes = []
    for path, content in contents:
        for number, line in enumerate(content.removeprefix(BOM_UTF8).splitlines(), 1):
            if not line.strip() or line.startswith(_GIT_MARKERS):
                continue
            decision = _read_line(line, f"{path}:{number}")
            if decision is None:
                text = (
                    f"Line {number} of {FOLDER}/{path.name} was cut short, so that decision does not count."
                )
                notes.append(Note(NoteKind.DECISION_CUT_SHORT, f"{text} Make it again, and delete the line."))
            elif (first := decisions.setdefault(decision.id, decision)) is not decision and _plain(
                first
            ) != _plain(decision):
                raise GraderError(f"{path}:{number}: another copy of this decision differs. Keep only one.")
    return Ledger(decisions.values(), notes)


@lru_cache(maxsize=100_000)
def _read_line(line: bytes, where: str) -> Decision | None:
    """None for the start of a line. Other damage is an error, since a mark may depend on the line."""
    damaged = GraderError(f"{where}: this is not a decision as the grader writes them. Restore or delete it.")
    try:
        plain = json.loads(line)
    except (ValueError, RecursionError):
        written = line.rstrip(b"\0")  # some disks show a write that they lost as zeros
        if _START.startswith(written[: len(_START)]) and not written.rstrip().endswith(b"]}"):
            return None
        raise damaged from None
    try:
        if plain["format"] != FORMAT:
            raise GraderError(f"{where}: it has format {plain['format']}, and this grader reads {FORMAT}.")
        return _decision(plain)
    except (KeyError, TypeError, ValueError, AttributeError, ZeroDivisionError):
        raise damaged from None


def _plain(decision: Decision) -> dict[str, Any]:
    action = decision.action
    plain: dict[str, Any] = {"format": FORMAT, "id": decision.id, "by": decision.by, "at": decision.at}
    plain["kind"] = action.KIND
    for each in fields(action):
        value = getattr(action, each.name)
        if each.type is Fraction:
            value = str(Fraction(str(value)))
        elif each.name == "files":
            value = _as_texts(value)
        elif each.name == "edits":
            value = {digest: _as_texts(files) for digest, files in value.items()}
        plain[each.name] = value
    plain |= {"students": dict(decision.students), "identifiers": dict(decision.identifiers)}
    return plain | {"replaces": list(decision.replaces)}  # last, since its bracket shows that a line is whole


def _decision(plain: dict[str, Any]) -> Decision:
    record = KINDS[plain["kind"]]
    values = {}
    for each in fields(record):
        value = plain.get("edits", {}) if each.name == "edits" else plain[each.name]
        if each.type is Fraction and "e" not in str(value).lower():
            value = Fraction(str(value))
        elif each.name == "files":
            value = _as_files(value)
        elif each.name == "edits":
            value = {digest: _as_files(texts) for digest, texts in value.items()}
        elif type(value) is not each.type:
            raise TypeError(each.name)
        values[each.name] = value
    students, replaces = dict(plain["students"]), tuple(plain["replaces"])
    identifiers = {name: dict(each) for name, each in plain.get("identifiers", {}).items()}
    return Decision(
        str(plain["id"]),
        str(plain["by"]),
        str(plain["at"]),
        record(**values),
        students,
        replaces,
        identifiers,
    )


def _as_texts(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: content.decode(errors="surrogateescape") for name, content in files.items()}


def _as_files(texts: Mapping[str, str]) -> dict[str, bytes]:
    return {name: text.encode(errors="surrogateescape") for name, text in texts.items()}
