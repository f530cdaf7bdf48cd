"""Telling which assignment some work is for."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

from grader.model.assignment import Assignment
from grader.model.errors import GraderError
from grader.submissions.search import Walk
from grader.submissions.source_scan import defines_the_work, is_meant_as, main_name
from grader.submissions.tree import (
    MB,
    NESTED_FOLDERS,
    Budget,
    File,
    Folder,
    LimitError,
    Location,
    Node,
    UnreadableError,
    folder_of,
    node_at,
)

_SAMPLE = 40  # students
_MAJORITY = 3  # to one, so that a few who handed in the wrong work raise no doubt


def infer_assignment(path: Path | str, candidates: Sequence[Assignment]) -> Assignment:
    """The one that a submission, or a clear majority of a cohort, names or defines."""
    with ExitStack() as stack:
        try:
            nodes = _top(node_at(Path(path)), stack)
        except UnreadableError as error:
            raise GraderError(f"{path} {error}.") from error
        files = {each.file for each in candidates}
        if any(isinstance(node, File) and node.name in files for node in nodes):
            nodes = [node for node in nodes if isinstance(node, File) and node.is_python]
        ballots = filter(None, (_evidence(node, candidates) for node in nodes))
        votes = Counter(name for ballot in islice(ballots, _SAMPLE) for name in ballot)
    for each in candidates:
        if votes[each.name] and votes[each.name] >= _MAJORITY * (votes.total() - votes[each.name]):
            return each
    if votes:
        raise GraderError(f"{path} holds work for {' and '.join(sorted(votes))}. Choose with --assignment.")
    wanted = "; ".join(map(_sign_of, candidates))
    raise GraderError(f"Cannot tell which assignment {path} is for ({wanted}). Choose with --assignment.")


def _sign_of(assignment: Assignment) -> str:
    name = main_name(assignment)
    return f"{assignment.name} defines {name}" if name else f"{assignment.name} is in {assignment.handed_in}"


def _top(node: Node, stack: ExitStack) -> Sequence[Node]:
    """The entries inside whatever encloses them all."""
    if isinstance(node, File) and node.is_archive:
        from grader.submissions.archives import open_download

        node = open_download(node, stack)
    nodes: Sequence[Node] = [node]
    for _ in range(NESTED_FOLDERS):
        folders = [each for each in nodes if isinstance(each, Folder)]
        if len(folders) != 1 or any(isinstance(each, File) and each.may_hold_code for each in nodes):
            break
        nodes = folders[0].children()
    return nodes


def _evidence(node: Node, candidates: Sequence[Assignment]) -> set[str]:
    """The assignments that the shallowest telling files in `node` are for."""
    with ExitStack() as stack, suppress(LimitError):
        walk = Walk(stack, Budget(code=5 * MB, entries=2000))
        for level in walk.levels(folder_of([node])):
            if names := {name for place in level for name in _fits(place, walk.source(place), candidates)}:
                return names
    return set()


def _fits(place: Location, source: bytes | None, candidates: Sequence[Assignment]) -> Iterable[str]:
    defined = [each.name for each in candidates if source and defines_the_work(source, each)]
    return defined or [each.name for each in candidates if is_meant_as(place.node.name, each.file)]
