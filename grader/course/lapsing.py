"""A repair in the policy is for the submission that staff saw, and lapses if that changes.

The policy need not say which that was, so the first run that meets the repair writes it down.
"""

import hashlib
import json
from pathlib import Path

from grader.course.policy import PolicyRepair
from grader.course.rulings import RepairChoice, Rulings
from grader.errors import GraderError
from grader.files import write_text
from grader.model.assignment import Assignment
from grader.model.submission import Note, Submission

FILE = Path("decisions", "policy-repairs.json")  # in the reports
FORMAT = 1


class RepairsSeen:
    def __init__(self, out: Path | None) -> None:
        self._path = out / FILE if out else None
        # Of the submission, by the repair and the name that the policy uses.
        self._digests: dict[str, str] = {}
        if self._path and self._path.is_file():
            self._digests = _read(self._path)
        self._saved = dict(self._digests)

    def rulings(
        self, assignment: Assignment, name: str, repair: PolicyRepair, submission: Submission
    ) -> Rulings:
        """The repair for the student whom the policy calls `name`, or a note that it has lapsed."""
        if submission.fault:
            return Rulings()
        if repair.choice.accepted and self._has_lapsed(name, repair, submission):
            text = (
                "A repair was accepted for an earlier version of this submission, and has lapsed. "
                f"To renew it, staff can add 'submission: {submission.digest[:12]}' to it in the policy."
            )
            return Rulings(notes=(Note("repair-lapsed", text),))
        files = {}
        if repair.file:
            files[_replaced(assignment, repair.file.name, submission)] = repair.content
        choice = repair.choice
        return Rulings(
            repairs=(RepairChoice(choice.accepted, choice.penalty, files, choice.reason, choice.source),)
        )

    def save(self) -> None:
        if self._path and self._digests != self._saved:
            document = {"format": FORMAT, "submissions": dict(sorted(self._digests.items()))}
            write_text(self._path, json.dumps(document, indent=1) + "\n")

    def _has_lapsed(self, name: str, repair: PolicyRepair, submission: Submission) -> bool:
        # Staff who mend the file again have looked again. Line ends aside, since git may change them.
        lines = b"\n".join(repair.content.splitlines())
        key = f"{name} {hashlib.sha256(lines).hexdigest()[:16] if repair.file else 'grader'}"
        if not repair.submission:
            return self._digests.setdefault(key, submission.digest) != submission.digest
        if not submission.digest.startswith(repair.submission):
            return True
        self._digests[key] = submission.digest
        return False


def _replaced(assignment: Assignment, name: str, submission: Submission) -> str:
    """The student's file of the same name, or else the one that is graded."""
    if submission.entry is None:
        return assignment.file or "mended.py"
    alike = [each for each in (submission.entry, *submission.files) if each.rpartition("/")[2] == name]
    return alike[0] if alike else submission.entry


def _read(path: Path) -> dict[str, str]:
    try:
        document = json.loads(path.read_bytes())
        if document["format"] != FORMAT:
            raise GraderError(f"{path} has format {document['format']}, and this grader reads {FORMAT}.")
        return dict(document["submissions"])
    except (ValueError, KeyError, TypeError):
        raise GraderError(
            f"{path} is damaged. Restore it, or delete it to accept each repair for the present submission."
        ) from None
