"""A package that was handed in: every module and data file in its folder."""

from collections.abc import Iterator
from contextlib import ExitStack

from grader.submissions.search import Walk
from grader.submissions.source_scan import original_name
from grader.submissions.tree import (
    CODE_BYTES,
    MB,
    MOST_FILES,
    NAMED_DATA_BYTES,
    NESTED_FOLDERS,
    Barred,
    File,
    Folder,
    LimitError,
    UnreadableError,
    is_safe,
)


def find_packages(root: Folder, name: str, stack: ExitStack) -> dict[str, Folder]:
    """By path, the shallowest folders of that name with code in them. Failing that, any top package."""
    named: dict[str, Folder] = {}
    others: dict[str, Folder] = {}
    for level in Walk(stack).levels(root):
        code = [place for place in level if place.node.name.endswith(".py")]
        for place in code:
            if original_name(place.parent.name).lower() == name.lower():
                named["/".join(place.folders)] = place.parent
        starts = {"/".join(each.folders): each.parent for each in code if each.node.name == "__init__.py"}
        others = others or {path: each for path, each in starts.items() if not each.name.startswith("test")}
        # A project's folder often has the name of the package that it holds.
        if packages := {path: each for path, each in named.items() if path in starts}:
            return packages
    deepest = (
        path
        for path in named
        if not any(other.startswith(f"{path}/".lstrip("/")) for other in named.keys() - {path})
    )
    return {path: named[path] for path in deepest} or others


def read_package(folder: Folder, name: str) -> tuple[dict[str, bytes], dict[str, str]]:
    """Its files by their paths from the folder above, and why any were not read."""
    files, unread = {f"{name}/__init__.py": b""}, {}
    room = {True: CODE_BYTES, False: NAMED_DATA_BYTES}
    for path, node in _entries(folder, name):
        try:
            if isinstance(node, Barred):
                raise UnreadableError(node.why)
            if node.size > room[node.is_python] and not node.is_python:
                raise UnreadableError(
                    f"does not fit in the {NAMED_DATA_BYTES // MB} MB allowed for data files"
                )
            if node.size > room[node.is_python] or len(files) >= MOST_FILES:
                raise LimitError(f"uses more than {CODE_BYTES // MB} MB of code or {MOST_FILES:,} files")
            room[node.is_python] -= node.size
            files[path] = node.read()
        except UnreadableError as error:
            unread[path] = str(error)
    return {
        path: each for path, each in files.items() if not any(o.startswith(f"{path}/") for o in files)
    }, unread


def _entries(folder: Folder, path: str) -> Iterator[tuple[str, File | Barred]]:
    if path.count("/") > NESTED_FOLDERS:
        raise LimitError(f"has folders nested more than {NESTED_FOLDERS} deep")
    for node in folder.children():
        if not is_safe(node.name):
            continue
        if isinstance(node, Folder):
            yield from _entries(node, f"{path}/{node.name}")
        else:
            yield f"{path}/{node.name}", node
