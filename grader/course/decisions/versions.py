"""decisions/versions.json, format 1: the version of the work that each entry of a policy or a sheet is for.

An entry need not say which that is, so the first run that meets the entry writes it down.
"""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from grader.course.decisions.actions import AcceptRepair, Action, Adjust, Comment, Decision, GiveMark
from grader.course.roster.people import Identities
from grader.model.errors import GraderError
from grader.model.files import write_text
from grader.model.submission import Submission
from grader.reports.results_json import Json, read_results

FILE = Path("decisions", "versions.json")  # in the reports
REPAIRS_FILE = Path("decisions", "policy-repairs.json")  # release 1.1 recorded only repairs, and there
FORMAT = 1
DIGEST = re.compile("v?([0-9a-f]{8,64})")  # the letter keeps a spreadsheet from reading it as a number


@dataclass(frozen=True)
class Statement:
    """An entry of the policy or a cell of a sheet, before it is known which work it is for."""

    action: Action
    source: str  # such as "monday.csv:4"
    submission: str = ""  # the start of the digest that it is for, if the file says
    name: str = ""  # what the policy calls the student


@dataclass(frozen=True)
class _EntryVersion:
    student: str
    identifiers: Mapping[str, str]
    question: str  # a digest, as is the answer
    answer: str
    submission: str


class Versions:
    def __init__(self, out: Path | None, students: Identities) -> None:
        self._out = out
        self._saved = _read(out / FILE, "versions") if out else None
        self._repairs = dict(_read(out / REPAIRS_FILE, "submissions") or {}) if out else {}
        self._last_run = _unrecorded_run(out, students) if out and self._saved is None else {}
        self._known = defaultdict[tuple[str, str], list[_EntryVersion]](list)  # by student and question
        self._met = defaultdict[tuple[str, str], list[_EntryVersion]](list)  # the same, in this run
        for each in self._saved or ():
            for student in students.find(each.student, each.submission, each.identifiers) or [each.student]:
                self._known[student, each.question].append(each)

    def decision(self, statement: Statement, submission: Submission) -> Decision:
        question, answer = _digest(statement.action.question), _digest(_answer(statement.action))
        known = (each.submission for each in self._known[submission.id, question] if each.answer == answer)
        digest = (
            statement.submission
            or next(known, None)
            or self._in_release_1_1(statement, submission.id)
            or submission.digest
        )
        if submission.digest.startswith(digest):
            digest = submission.digest
        if not submission.fault:  # or the digest is not that of their work
            version = _EntryVersion(submission.id, dict(submission.identifiers), question, answer, digest)
            self._met[submission.id, question].append(version)
        identifier = _digest(f"{statement.source} {submission.id} {question} {answer}")
        return Decision(identifier, statement.source, "", statement.action, {submission.id: digest})

    def save(self) -> None:
        """An entry that this run did not meet stays, since its sheet may be back in the next."""
        versions = [each for _, own in sorted({**self._known, **self._met}.items()) for each in own]
        if self._out and versions and versions != self._saved:
            lines = ",\n".join(dict.fromkeys(json.dumps(asdict(each)) for each in versions))
            write_text(self._out / FILE, f'{{"format": {FORMAT}, "versions": [\n{lines}\n]}}\n')

    def _in_release_1_1(self, statement: Statement, student: str) -> str | None:
        action = statement.action
        if isinstance(action, AcceptRepair):
            return self._repairs.get(f"{statement.name} {_files_digest(action)}")
        record = self._last_run.get(student)
        return record["digest"] if record and _shows(record, action) else None


def _answer(action: Action) -> str:
    """Whoever changes this has looked at the work again."""
    if isinstance(action, AcceptRepair):
        return _files_digest(action)
    return str(action.marks) if isinstance(action, GiveMark | Adjust) else action.KIND


def _files_digest(repair: AcceptRepair) -> str:
    """Line ends aside, since git may change them."""
    lines = [line for content in repair.files.values() for line in content.splitlines()]
    return hashlib.sha256(b"\n".join(lines)).hexdigest()[:16] if repair.files else "grader"


def _digest(text: str) -> str:
    return hashlib.sha256(ascii(text).encode()).hexdigest()[:16]


def _unrecorded_run(out: Path, students: Identities) -> dict[str, Json]:
    """Each student's record in the results of a release that wrote no versions."""
    with suppress(OSError, GraderError, KeyError, TypeError, AttributeError):
        records = (each for each in read_results(out / "results.json")["submissions"] if "held" not in each)
        return {
            student: each
            for each in records
            for student in students.find(each["id"], each["digest"], each["identifiers"])
        }
    return {}


def _shows(record: Json, action: Action) -> bool:
    """Whether it counted in the run that wrote `record`."""
    if isinstance(action, Adjust):
        return {"reason": action.reason, "amount": float(action.marks)} in record["adjustments"]
    if isinstance(action, GiveMark):
        is_given = action.criterion not in record.get("awaited", ())
        return is_given and record["criteria"].get(action.criterion) == float(action.marks)
    comments = [each["text"] for each in record.get("comments", ())]
    return isinstance(action, Comment) and action.text in comments


def _read(path: Path, key: str) -> Any:
    if not path.is_file():
        return None
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise GraderError(f"{path} has format {document['format']}, and this grader reads {FORMAT}.")
        return [_EntryVersion(**each) for each in document[key]] if key == "versions" else dict(document[key])
    except (ValueError, KeyError, TypeError):
        raise GraderError(
            f"{path} is damaged. Restore it, or delete it to take each entry of the policy and the sheets as "
            "meant for the present work."
        ) from None
