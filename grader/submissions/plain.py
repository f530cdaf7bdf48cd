"""A cohort with a folder, an archive or one Python file for each student."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from grader.model.assignment import Assignment
from grader.model.submission import Submission
from grader.submissions.handin import Attempt, Download, HandIn
from grader.submissions.reading import stem_of
from grader.submissions.search import Claim, misnamed_work, search
from grader.submissions.tree import LINK, UNOPENED_SUFFIXES, Barred, File, Folder, Node, contents, folder_of
from grader.submissions.walk import is_environment
from grader.submissions.wording import DOCUMENT_SUFFIXES, why_not_code

_HANDED_IN = (".ipynb", *UNOPENED_SUFFIXES)  # not gradable, but nobody's paperwork either


def sort_plain(nodes: Sequence[Node], assignment: Assignment) -> Download:
    folders = sum(isinstance(node, Folder) for node in nodes)
    archives = sum(isinstance(node, File) and node.is_archive for node in nodes)
    files = sum(isinstance(node, File) and node.is_python for node in nodes)
    kind = max(("folder", folders), ("archive", archives), ("file", files), key=lambda pair: pair[1])[0]
    owned = defaultdict(list)
    strays = []
    for node in nodes:
        if _is_student(node, kind, assignment):
            owned[node.name if isinstance(node, Folder) else _owner(node)].append(node)
        else:
            strays.append(node)
    hand_ins = [
        HandIn(Submission(name, identifiers={"folder": name}), [Attempt(_contents(own, assignment))])
        for name, own in owned.items()
    ]
    return Download(f"one {kind} per student", hand_ins, strays)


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
    if node.is_python:
        # A file under the assignment's own name says nothing of whose it is.
        return node.name != assignment.file and (kind == "file" or holds_work(node, assignment))
    if node.name.lower().endswith(DOCUMENT_SUFFIXES):
        return kind != "folder"  # among folders, it is the instructor's
    return node.is_archive or node.name.lower().endswith(_HANDED_IN)


def _owner(node: File | Barred) -> str:
    is_folder_link = isinstance(node, Barred) and not node.name.lower().endswith((".py", ".zip"))
    return node.name if is_folder_link else stem_of(node.name).removesuffix(".tar")


def _contents(own: Sequence[Node], assignment: Assignment) -> Sequence[Node]:
    if len(own) == 1 and isinstance(own[0], Folder):
        return contents(own[0])
    # A lone file is named for its student, who is not to blame for that.
    return [
        replace(node, name=assignment.file or node.name)
        if isinstance(node, File) and node.is_python
        else node
        for node in own
    ]
