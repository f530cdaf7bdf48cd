"""How much of the folders around the graded file belongs to its program, as when it is `src/lab.py`."""

import sys
from contextlib import suppress

from grader.submissions.companions import Accept, Companions
from grader.submissions.limits import LimitError
from grader.submissions.names import is_safe
from grader.submissions.source import imported_packages, levels_imported_from
from grader.submissions.tree import Folder, contents, folder_of
from grader.submissions.walk import Location

MOST_LEVELS = 4


def gather(source: bytes, place: Location, accept: Accept = lambda _: True) -> Companions:
    """The files that it needs, by their paths from the innermost folder that holds them all."""
    name = place.node.name
    found = Companions(source, name, place.parent, accept)
    folders = [*place.above, place.parent]
    # When just `src` is handed in or checked, nothing is known above it, but it is still that package.
    if not place.above and _imports_own_folder(source, name, place.parent, found):
        folders.insert(0, folder_of([place.parent]))
    for levels in range(1, min(len(folders), MOST_LEVELS + 1)):
        top, *inner = folders[-levels - 1 :]
        inside = tuple(folder.name for folder in inner)
        if not all(map(is_safe, inside)):
            break
        is_package = _imports_own_folder(source, name, inner[0], found) or (
            name != "__init__.py" and inside[0].isidentifier() and levels_imported_from(source) == levels
        )
        if is_package or _has_what_is_lacking(top, inner, found):
            with suppress(LimitError):  # an untidy folder further out does not cost the student their work
                wider = Companions(source, name, top, accept, inside)
                if is_package or len(wider.files) > len(found.files):
                    found = wider
    return found


def _imports_own_folder(source: bytes, name: str, folder: Folder, found: Companions) -> bool:
    if name == "__init__.py" or {folder.name, f"{folder.name}.py"} & {name, *_names_in(folder)}:
        return False  # Python finds that name without the folder above
    if folder.name in sys.stdlib_module_names and "__init__.py" not in _names_in(folder):
        return False  # Python finds its own module, wherever it is started
    sources = [source, *(data for path, data in found.files.items() if path.endswith(".py"))]
    return any(folder.name in imported_packages(each) for each in sources)


def _has_what_is_lacking(top: Folder, inner: list[Folder], found: Companions) -> bool:
    nearer = {inner[0].name}.union(*map(_names_in, inner))
    return any(found.is_named(name) for name in _names_in(top) - nearer)


def _names_in(folder: Folder) -> set[str]:
    return {node.name for node in contents(folder)}
