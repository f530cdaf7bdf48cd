"""results.json, written and read back. It holds no timings, so the same work always gives the same file."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from grader import __version__
from grader.feedback.cards import screen
from grader.feedback.report import Report
from grader.judge.comparison.alignment import common_start
from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.files import replacing
from grader.model.final import HoldReason
from grader.model.mismatch import Mismatch
from grader.model.notes import UNSEEN_WORK, Note, NoteKind
from grader.model.observation import Machine
from grader.model.results import AcceptedRepair, CaseResult, Repair, StepResult, SubmissionResult
from grader.model.rules import rule_id
from grader.model.submission import Submission
from grader.model.text import clipped

FORMAT = 1
Json = dict[str, Any]
_OPENING = b'{"format":%d,"command":"' % FORMAT  # of every such file, white space aside
MAX_TEXT = 600  # characters of each piece of evidence
MAX_EVIDENCE = 10  # failed cases of a submission that carry evidence; its staff page has the others


def check_document(report: Report, page: str | None = None) -> Json:
    """The results of `check`."""
    head = header(report.assignment, report.machine, "check", hidden_run=len(report.hidden))
    return {**head, "submissions": [submission_record(report, page)]}


def header(
    assignment: Assignment,
    machine: Machine,
    command: Literal["grade", "check"],
    hidden_run: int,
    notes: Iterable[Note] = (),
) -> Json:
    return {
        "format": FORMAT,
        "command": command,
        "assignment": assignment.name,
        "title": assignment.title,
        "max_score": float(assignment.max_score),
        "rubric": _floats(assignment.rubric),
        "by_tutor": list(assignment.by_tutor),
        "public_only": assignment.hidden_cases > 0 and hidden_run == 0,
        "hidden_cases_not_run": max(assignment.hidden_cases - hidden_run, 0),
        "grader_version": __version__,
        "library_digest": assignment.digest,
        "limits": asdict(assignment.limits),
        "machine": {
            "python": machine.python,
            "system": machine.system,
            "confinement": machine.confinement,
            "protections": dict(machine.protections),
            "packages": dict(sorted(machine.packages.items())),
        },
        "notes": [_note(note) for note in notes],
    }


def submission_record(report: Report, page: str | None) -> Json:
    result, submission = report.result, report.result.submission
    with_evidence = [case.case.id for case in result.cases if not case.passed and case.observation]
    return {
        "id": submission.id,
        "name": submission.name,
        "identifiers": dict(submission.identifiers),
        "digest": submission.digest,
        "file": submission.file,
        **({"commit": submission.commit} if submission.commit else {}),
        "score": _float(result.score),
        "final": _float(result.final),
        "final_exact": None if result.final is None else str(result.final),
        "held": [asdict(each) for each in result.held],
        "repair": result.repair and _repair(result.repair),
        "located": result.located and _located(result.located, submission),
        "logic_edit": _repair(result.located) if result.located and result.located.diff else None,
        "accepted_repair": result.accepted and _accepted(result.accepted),
        "awaited": list(result.awaited),
        "comments": _comments(result),
        **(
            {"items": [asdict(each) | {"deduction": float(each.deduction)} for each in result.items]}
            if result.items
            else {}
        ),
        "missing": report.status == "missing",
        "submitted_at": submission.submitted_at and submission.submitted_at.isoformat(),
        "criteria": _floats(result.criteria),
        "notes": _notes(result),
        "dismissed": list(result.dismissed),
        "adjustments": [{"reason": each.reason, "amount": float(each.amount)} for each in result.adjustments],
        "cases": [_case(case, case.case.id in with_evidence[:MAX_EVIDENCE]) for case in result.cases],
        **({"rules": list(_rules(result))} if result.rules else {}),
        **(
            {"unconfirmed": [each.case.id for each in result.unconfirmed.cases]} if result.unconfirmed else {}
        ),
        "page": page,
        "leads": [
            {
                "topic": topic.name,
                "failed": len(topic.verdicts),
                "cases": topic.cases,
                "cost": float(topic.cost),
            }
            for topic in report.topics
        ],
    }


def write_results(path: Path, head: Json, records: Iterable[str]) -> None:
    """`records` are JSON already. They are written one a line, and never all held at once."""
    with replacing(path) as stream:
        stream.write("{\n")
        stream.writelines(f" {json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
        stream.write(' "submissions": [')
        stream.writelines(f"{',' if index else ''}\n  {record}" for index, record in enumerate(records))
        stream.write("\n ]\n}\n")


def _accepted(repair: AcceptedRepair) -> Json:
    return asdict(repair) | {"score": float(repair.score), "penalty": float(repair.penalty)}


def _comments(result: SubmissionResult) -> list[Json]:
    whole: list[Json] = [{"text": text, "file": None, "line": None} for text in result.comments]
    return whole + [
        {"text": each.text, **_place(result.submission, each.file, each.line)} for each in result.annotations
    ]


def _repair(repair: Repair) -> Json:
    return {
        "score": float(repair.score),
        "diff": repair.diff,
        "edits": [
            {"kind": edit.kind, "text": edit.text, "file": edit.file, "lines": edit.lines}
            | ({"cells": edit.cells} if edit.cells else {})
            for edit in repair.edits
        ],
        "cut_short": repair.cut_short,
    }


def _place(submission: Submission, file: str, line: int) -> Json:
    cell = submission.cell_line(file, line)
    return (
        {"file": submission.file, "cell": cell.cell, "line": cell.line}
        if cell
        else {"file": file, "line": line}
    )


def _located(fix: Repair, submission: Submission) -> list[Json]:
    places = dict.fromkeys((edit.file, line) for edit in fix.edits for line in edit.lines)
    return [_place(submission, file, line) for file, line in places]


def _case(result: CaseResult, with_evidence: bool) -> Json:
    record: Json = {"id": result.case.id, "verdict": result.verdict}
    if result.near_limit:
        record["near_limit"] = True
    if result.steps and not result.passed:
        record["earned"] = _earned(result)
    if with_evidence and result.observation:
        record["evidence"] = {
            "steps": [_step(index, step) for index, step in enumerate(result.steps) if not step.matched][:3],
            "stderr": _clipped(result.observation.stderr),
            "detail": _clipped(result.observation.detail),
        }
    return record


def _rules(result: SubmissionResult) -> Iterator[Json]:
    deductions = iter(result.deductions)
    for number, each in enumerate(result.rules, 1):
        faults = [
            {
                "text": fault.text,
                "file": fault.place and fault.place.file,
                "line": fault.place and fault.place.line,
            }
            for fault in each.faults
        ]
        cost = -next(deductions).amount if each.rule.costs and each.faults else 0
        yield {
            "id": rule_id(number),
            "rule": each.title,
            "kept": each.kept,
            "faults": faults,
            "cost": float(cost),
        }


def _earned(result: CaseResult) -> dict[str, float]:
    """The checks earned in each criterion that the case has."""
    earned = {mark: 0.0 for step in result.case.steps for mark in step.marks}
    for step in result.steps:
        for mark, share in zip(step.step.marks, step.earned, strict=True):
            earned[mark] += float(share)
    return earned


def _step(index: int, result: StepResult) -> Json:
    answer, outcome = result.answer, result.outcome
    record: Json = {"step": index, "run": _clipped(answer.run), "expected": {}, "actual": {}}
    prints = None if answer.others and not answer.prints else answer.prints  # a matcher may stand in for it
    for name, expected, actual in (
        ("prints", prints, outcome.printed),
        ("returns", answer.returns, outcome.returned),
        ("raises", answer.raises, outcome.raised),
    ):
        difference = common_start(str(expected or ""), str(actual or ""))
        for side, part in (("expected", expected), ("actual", actual)):
            if part is not None:
                record[side][name] = _clipped(str(part), around=difference)
    if (shown := screen(result)) is not None:
        record["screen"] = _clipped(shown)
    # The keys above cannot say what these expect.
    if answer.others or answer.writes or answer.exits is not None or answer.script is not None:
        record["mismatches"] = [_mismatch(each) for each in result.mismatches]
    return record


def _mismatch(mismatch: Mismatch) -> Json:
    difference = common_start(mismatch.expected, mismatch.actual)
    return {
        "channel": mismatch.channel,
        "expected": _clipped(mismatch.expected, around=difference),
        "actual": _clipped(mismatch.actual, around=difference),
        "reason": _clipped(mismatch.reason),
    }


def _clipped(text: str, around: int = 0) -> str:
    return clipped(text, MAX_TEXT, "…", around=around)


def _notes(result: SubmissionResult) -> list[Json]:
    """Release 1.1 gave the reasons for a held mark as notes, so they stand here too."""
    notes = [_note(note) for note in result.notes]
    return notes + [_note(each) for each in result.held if _note(each) not in notes]


def _note(note: Note | HoldReason) -> Json:
    return {"kind": note.kind, "text": note.text}


def _float(mark: Fraction | None) -> float | None:
    return None if mark is None else float(mark)


def _floats(marks: Mapping[str, Fraction]) -> dict[str, float]:
    return {name: float(mark) for name, mark in marks.items()}


class ForeignResults(GraderError):
    """The file was written by another program, or by a later grader."""


class DamagedResults(GraderError):
    """The file is the grader's, but it was cut short or badly edited."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is not the results.json that `grader grade` writes: it is damaged.")


def read_results(path: Path) -> Json:
    """All but the submissions' `cases`. They are nearly all of the file, and are dropped as it is read."""
    content = path.read_bytes()
    try:
        document = json.loads(content, object_hook=_without_cases)
    except (ValueError, RecursionError):
        start = re.sub(rb"\s", b"", content[:200])[: len(_OPENING)]
        if _OPENING.startswith(start):
            raise DamagedResults(path) from None
        document = None
    found = document.get("format", FORMAT) if isinstance(document, dict) else FORMAT
    if isinstance(found, int) and found > FORMAT:
        raise ForeignResults(f"{path} has format {found}, and this grader reads format {FORMAT}.")
    if not _is_ours(document):
        raise ForeignResults(f"{path} is not the results.json that `grader grade` writes.")
    return dict(document)


def final_of(record: Mapping[str, Any]) -> Fraction | None:
    """A submission's exact final mark, or None if it is held."""
    if held_reasons(record):
        return None
    final = record.get("final_exact") or record.get("final")
    if final is None:  # release 1.1 awaited a tutor's marks even where there was no work
        final = record["score"]
    return None if final is None else Fraction(str(final))


def held_reasons(record: Mapping[str, Any]) -> tuple[HoldReason, ...]:
    if "held" in record:
        return tuple(HoldReason(each["kind"], each["text"], each["settled_by"]) for each in record["held"])
    # Releases 1.0 and 1.1 wrote a number for most marks that they held, and left the reason in the notes.
    holding = [NoteKind.GRADER_ERROR, NoteKind.LATE_IN_DOUBT, NoteKind.CONFLICT]
    if record.get("missing") and not record.get("adjustments"):
        holding += UNSEEN_WORK
    if not record.get("missing") or record.get("adjustments") or record.get("score"):
        holding.append(NoteKind.AWAITING_TUTOR)
    reasons = [
        HoldReason(each["kind"], each["text"], "")
        for each in record.get("notes", ())
        if each["kind"] in holding
    ]
    if record.get("score") is None and record.get("final_exact") is None and not reasons:
        reasons.append(
            HoldReason(NoteKind.GRADER_ERROR, "the grader failed on this submission; grade again", "")
        )
    return tuple(reasons)


def _is_ours(document: object) -> bool:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        return False
    return document.get("command") in ("grade", "check") and {"assignment", "submissions"} <= document.keys()


def _without_cases(record: Json) -> Json:
    if isinstance(record.get("cases"), list):  # a criterion may have that name too
        del record["cases"]
    return record
