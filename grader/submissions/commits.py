"""Which commit of a clone is graded, and whether its time can be believed."""

from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.submissions.reader import noted, read_folder
from grader.submissions.repository import Commit, Repository, UnreadableHistory
from grader.submissions.tree import Folder, folder_at

PUSH_TAKES = timedelta(minutes=10)  # at most, between an honest last commit and the platform's time


def read_clone(
    student: Submission,
    clone: Path,
    assignment: Assignment,
    due: datetime,
    cut_off: datetime | None,
    file: str = "",
) -> Submission:
    """The last attempt before the cut-off, or else the first after it. `student` has any listed time."""

    def graded_files(folder: Folder) -> dict[str, bytes]:
        """What the program uses. A checkout on Windows has other line ends than its commit."""
        files = read_folder(Submission(""), folder, assignment, file, with_spare=False).files
        return {path: content.replace(b"\r\n", b"\n") for path, content in files.items()}

    as_it_stands = read_folder(student, folder_at(clone), assignment, file)
    try:
        history = Repository(clone)
        head, present = history.head, graded_files(folder_at(clone))
        if not present:
            return as_it_stands
        if head is None or graded_files(history.files_of(head)) != present:
            return noted(as_it_stands, _UNCOMMITTED)
        chosen, later = head, 0
        attempts = history.attempts(lambda commit: graded_files(history.files_of(commit)))
        for number, commit in enumerate(attempts):
            if graded_files(history.files_of(commit)):
                chosen, later = commit, number
                if cut_off is None or commit.time <= cut_off:
                    break
        before = next(attempts, None)
        submission = read_folder(student, history.files_of(chosen), assignment, file)
    except UnreadableHistory as error:
        text = f"The repository's history {error}. Its files were graded as they stand."
        return noted(as_it_stands, Note(NoteKind.COMMIT_IN_DOUBT, text))
    text = f"Commit {chosen.id[:10]} of {chosen.time.astimezone(due.tzinfo):%Y-%m-%d %H:%M} was graded"
    text += ": the last before the cut-off." if later and chosen.time <= (cut_off or chosen.time) else "."
    doubts = _doubts(chosen, before, head, student.submitted_at, due)
    notes = [Note(NoteKind.COMMIT, text, False), *(Note(NoteKind.COMMIT_IN_DOUBT, each) for each in doubts)]
    return noted(replace(submission, submitted_at=chosen.time, commit=chosen.id), *notes)


_UNCOMMITTED = Note(
    NoteKind.UNCOMMITTED, "The clone has uncommitted changes, so its files were graded as they stand."
)


def _doubts(
    chosen: Commit, before: Commit | None, head: Commit, listed: datetime | None, due: datetime
) -> list[str]:
    """Only where the other time is past the due time, since otherwise it changes no mark."""

    def clock(time: datetime) -> str:
        return f"{time.astimezone(due.tzinfo):%Y-%m-%d %H:%M}"

    doubts = []
    # The listed time is that of the last push, whatever that changed.
    if listed and listed > max(due, head.time + PUSH_TAKES):
        doubts.append(
            f"The last commit is dated {clock(head.time)}, but the work was handed in at {clock(listed)}."
        )
    if listed and chosen.time > max(due, listed + PUSH_TAKES):
        doubts.append(f"The commit is dated after the work was handed in, at {clock(listed)}.")
    if before and before.time > max(due, chosen.time):
        doubts.append(f"The commit is dated before the one that it follows, of {clock(before.time)}.")
    if chosen.is_cut_off and chosen.time > due:
        doubts.append("The clone is shallow, so the work may be older than this commit.")
    return doubts
