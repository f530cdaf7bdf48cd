"""A folder or archive of many students' work -> their Submissions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime, timezone, tzinfo
from itertools import islice
from pathlib import Path
from typing import cast

from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.model.notes import Note, NoteKind
from grader.model.submission import Submission
from grader.model.text import listed
from grader.submissions.handin import Attempt, Download, HandIn, with_unique_ids
from grader.submissions.platforms import sort_platform
from grader.submissions.reader import noted, read_folder, stem_of, why_not_code
from grader.submissions.search import Claim, is_environment, misnamed_work, search
from grader.submissions.source_scan import defines_the_work, is_meant_as
from grader.submissions.tree import (
    DOCUMENT_SUFFIXES,
    LINK,
    NESTED_FOLDERS,
    UNOPENED_SUFFIXES,
    Barred,
    File,
    Folder,
    MachineError,
    Node,
    UnreadableError,
    contents,
    folder_of,
    node_at,
)


@contextmanager
def open_download(path: Path, assignment: Assignment, ignore: Collection[Path] = ()) -> Iterator[Download]:
    """`ignore` holds the instructor's own files and folders, which may lie among the students'."""
    with ExitStack() as stack:
        root = node_at(path)
        if isinstance(root, File) and not root.is_archive:
            raise GraderError(
                f"{path} is not a folder or an archive. For one submission, use `grader check`."
            )
        try:
            root = _opened(root, stack)
            own = _entries_holding(ignore, path)
            nodes = [each for each in root.children() if each.name not in own or holds_work(each, assignment)]
            if len(nodes) == 1 and isinstance(nodes[0], Folder) and nodes[0].name == root.name:
                nodes = list(nodes[0].children())  # as zipping or unpacking a folder leaves it
            download = _sort(nodes, assignment, stack) or _sort_plain(root.name, nodes, assignment)
        except UnreadableError as error:
            raise GraderError(f"{path} {error}.") from error
        if not download.hand_ins:
            raise GraderError(f"{path} holds no submission: no folder, archive or Python file of a student.")
        notes = [*_stray_notes(download.strays, assignment), *download.notes, *_garbled(root, download)]
        yield replace(download, hand_ins=with_unique_ids(download.hand_ins), notes=list(dict.fromkeys(notes)))


def _stray_notes(strays: Sequence[Node], assignment: Assignment) -> Iterator[Note]:
    for node in strays:
        yield Note(NoteKind.STRAY_ENTRY, f"{node.name} belongs to no student and was not graded.")
    if work := [node.name for node in strays if may_be_work(node, assignment)]:
        text = f"Some student's work may be in {listed(work)}. Name it as the others are named, or remove it."
        yield Note(NoteKind.STRAY_WORK, text)


def _garbled(archive: Folder, download: Download) -> list[Note]:
    names = [each.student.name or each.student.id for each in download.hand_ins]
    # A folder's or a tar archive's bytes that are not UTF-8 show as escapes or as replacement characters.
    suspect = [name for name in names if "\\x" in name or "\N{REPLACEMENT CHARACTER}" in name]
    if archive.garbled:
        suspect = [name for name in names if not name.isascii()]
    if not suspect:
        return []
    text = (
        f"The download's names are in a local encoding such as GBK or cp850, not in UTF-8, so these may be "
        f"garbled: {listed(suspect)}. Unpack it on the computer that made it, or with its encoding given, "
        "as in `unzip -O GBK`, and name the folder."
    )
    return [Note(NoteKind.GARBLED_NAMES, text)]


def read_hand_in(
    hand_in: HandIn,
    assignment: Assignment,
    cut_off: datetime | None = None,
    zone: tzinfo | None = None,
    file: str = "",
) -> Submission:
    """The latest attempt up to the cut-off that holds the work; if all came after it, the latest of those."""
    attempts = [replace(each, time=in_zone(each.time, zone)) for each in hand_in.attempts]
    timely = [each for each in attempts if not _is_after(each.time, cut_off)] or attempts
    passed_over = []
    for attempt in reversed(timely):
        student = replace(hand_in.student, submitted_at=attempt.time or hand_in.student.submitted_at)
        try:
            submission = read_folder(student, folder_of(attempt.nodes), assignment, file)
        except MachineError as error:
            return noted(student, Note(NoteKind.GRADER_ERROR, str(error)))
        submission = noted(submission, *_attempt_notes(attempt, timely, attempts))
        if not _lacks_the_work(submission, assignment):
            return submission
        passed_over.append(submission)
    return max(passed_over, key=lambda each: bool(each.entry), default=hand_in.student)


def _lacks_the_work(submission: Submission, assignment: Assignment) -> bool:
    """Whether it holds no code, or only such as a test script, with neither the name nor the class."""
    if submission.entry is None:
        return any(note.kind == NoteKind.NO_CODE for note in submission.notes)
    source = submission.files[submission.entry]
    name = submission.entry.rpartition("/")[2]
    named = is_meant_as(name, assignment.file) or name == "__init__.py"
    return not (named or defines_the_work(source, assignment))


def in_zone(time: datetime | None, zone: tzinfo | None) -> datetime | None:
    """A clock time that daylight saving repeats is taken as the earlier one, in the student's favour."""
    return time.replace(tzinfo=zone) if time and not time.tzinfo else time


def _is_after(time: datetime | None, limit: datetime | None) -> bool:
    return bool(time and limit and time.astimezone(timezone.utc) > limit.astimezone(timezone.utc))


def _attempt_notes(taken: Attempt, timely: Sequence[Attempt], attempts: Sequence[Attempt]) -> list[Note]:
    if len(attempts) == 1:
        return []
    text = f"Of {len(attempts)} attempts, the one of {taken.time:%Y-%m-%d %H:%M} was taken"
    if taken is not timely[-1]:
        return [Note(NoteKind.EARLIER_ATTEMPT, f"{text}, since no later one holds the work.")]
    why = "the latest" if taken is attempts[-1] else "the latest before the cut-off"
    return [Note(NoteKind.ATTEMPTS, f"{text}: {why}.", needs_human=False)]


def _opened(node: File | Folder, stack: ExitStack) -> Folder:
    if isinstance(node, Folder):
        return node
    from grader.submissions import archives

    return replace(archives.open_download(node, stack), name=stem_of(node.name))


def _entries_holding(paths: Collection[Path], root: Path) -> set[str]:
    inside = [path.resolve() for path in paths if root.resolve() in path.resolve().parents]
    return {path.relative_to(root.resolve()).parts[0] for path in inside}


def _sort(nodes: Sequence[Node], assignment: Assignment, stack: ExitStack, depth: int = 0) -> Download | None:
    """A platform's download, or a cohort inside an enclosing folder. None if it is neither."""
    if (download := sort_platform(nodes)) and not _is_false_canvas(download, assignment):
        return download
    holders = [node for node in nodes if _can_enclose(node)]
    loose = [node for node in nodes if not _can_enclose(node)]
    if len(holders) != 1 or depth > NESTED_FOLDERS or any(holds_work(node, assignment) for node in loose):
        return None
    try:
        holder = _opened(cast(File | Folder, holders[0]), stack)
        inner = holder.children()
    except UnreadableError:
        return None  # it is then one student's, and is reported as that
    download = _sort(inner, assignment, stack, depth + 1)
    if download is None and _is_cohort(inner, assignment):
        note = Note(NoteKind.ENCLOSING_FOLDER, f"{holders[0].name} was read as a cohort, not as one student.")
        download = replace(sort_plain(inner, assignment), notes=[note])
    if download is None:
        return None
    notes = [*download.notes, *_garbled(holder, download)]
    return replace(download, strays=[*loose, *download.strays], notes=notes)


def _is_false_canvas(download: Download, assignment: Assignment) -> bool:
    """A class's files named like lab_2_5001_ann.py read as the many files of one Canvas user."""
    if download.layout != "Canvas" or len(download.hand_ins) > 1:
        return False
    return _is_cohort(download.hand_ins[0].attempts[0].nodes, assignment)


def _can_enclose(node: Node) -> bool:
    return isinstance(node, Folder) or (isinstance(node, File) and node.name.lower().endswith(".zip"))


def _is_cohort(nodes: Sequence[Node], assignment: Assignment) -> bool:
    workers = (node for node in nodes if holds_work(node, assignment))
    named = any(
        is_meant_as(node.name, assignment.file) or f"{node.name}/" == assignment.hand_in for node in nodes
    )
    return not named and len(list(islice(workers, 2))) == 2


def _sort_plain(name: str, nodes: Sequence[Node], assignment: Assignment) -> Download:
    named = [node for node in nodes if node.name == str(assignment.handed_in).removesuffix("/")]
    if named and not any(holds_work(node, assignment) for node in nodes if node not in named):
        note = Note(NoteKind.ONE_SUBMISSION, f"{name} was read as one student's work, not as a cohort.")
        return Download("one submission", [HandIn(Submission(name), [Attempt(nodes)])], notes=[note])
    return sort_plain(nodes, assignment)


def sort_plain(nodes: Sequence[Node], assignment: Assignment) -> Download:
    folders = sum(isinstance(node, Folder) for node in nodes)
    archives = sum(isinstance(node, File) and node.is_archive for node in nodes)
    files = sum(isinstance(node, File) and node.is_program for node in nodes)
    kind = max(("folder", folders), ("archive", archives), ("file", files), key=lambda pair: pair[1])[0]
    owned = defaultdict(list)
    strays = []
    for node in nodes:
        if _is_student(node, kind, assignment):
            owned[node.name if isinstance(node, Folder) else _owner(node)].append(node)
        else:
            strays.append(node)
    hand_ins = [
        HandIn(
            Submission(name, identifiers={"folder": name}), [Attempt(_contents(own, assignment))], _clone(own)
        )
        for name, own in owned.items()
    ]
    return Download(f"one {kind} per student", hand_ins, strays)


def _clone(own: Sequence[Node]) -> Path | None:
    folder = own[0]
    if own[1:] or not (isinstance(folder, Folder) and folder.path):
        return None
    git = Path(folder.path, ".git")
    return git.parent if git.is_dir() and not git.is_symlink() else None


def holds_work(node: Node, assignment: Assignment) -> bool:
    with ExitStack() as stack:
        found = search(folder_of([node]), assignment, stack)
    return any(each.claim < Claim.PYTHON for each in found.candidates)


def may_be_work(node: Node, assignment: Assignment) -> bool:
    """Whether it holds the work, or something that could not be looked into. A handout does not count."""
    with ExitStack() as stack:
        found = search(folder_of([node]), assignment, stack)
        if found.unread or found.limit or misnamed_work(found, assignment):
            return True
    if any(each.claim < Claim.PYTHON for each in found.candidates):
        return True
    return any(why_not_code(path) and not path.lower().endswith(DOCUMENT_SUFFIXES) for path in found.seen)


def _is_student(node: Node, kind: str, assignment: Assignment) -> bool:
    if isinstance(node, Folder):
        return not is_environment(contents(node))
    if isinstance(node, Barred):
        return "/" not in node.name and (node.why == LINK or node.name.lower().endswith((".py", ".zip")))
    if node.is_program:
        # A file under the assignment's own name says nothing of whose it is.
        is_work = kind == "file" or node.is_notebook or holds_work(node, assignment)
        return node.name != assignment.handed_in and is_work
    if node.name.lower().endswith(DOCUMENT_SUFFIXES):
        return kind != "folder"  # among folders, it is the instructor's
    return node.is_archive or node.name.lower().endswith(UNOPENED_SUFFIXES)  # nobody's paperwork


def _owner(node: File | Barred) -> str:
    is_folder_link = isinstance(node, Barred) and not node.name.lower().endswith((".py", ".zip"))
    return node.name if is_folder_link else stem_of(node.name).removesuffix(".tar")


def _contents(own: Sequence[Node], assignment: Assignment) -> Sequence[Node]:
    if len(own) == 1 and isinstance(own[0], Folder):
        return contents(own[0])
    # A lone file is named for its student, who is not to blame for that.
    return [
        replace(node, name=assignment.handed_in or node.name)
        if isinstance(node, File)
        and (node.is_notebook if assignment.form == "notebook" else node.is_python and not assignment.hand_in)
        else node
        for node in own
    ]
