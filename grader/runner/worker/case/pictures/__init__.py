"""What a program draws, with no screen. Each part is imported ahead only for a program that may use it.

figures.py   matplotlib's figures, as images and as data
screen.py    a stand-in for Tk, on which Python's own `turtle` draws
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FIGURES, SCREEN = f"{__name__}.figures", f"{__name__}.screen"
MAX_IMAGES = 8  # of one case
MAX_BYTES = 700_000  # of one image
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif")


class Pictures:
    """Those that are drawn from now on."""

    def __init__(self, folder: str) -> None:
        self._folder, self._files = folder, _image_files(folder)
        self._figures, self._screen = sys.modules.get(FIGURES), sys.modules.get(SCREEN)
        self._earlier = self._figures.all_figures() if self._figures else []

    def collect(self) -> list[dict[str, Any]]:
        """Each has a title, and `shapes` or a `content` in hexadecimal. That is None if it is too large."""
        found = []
        if figures := self._figures:
            new = [each for each in figures.all_figures() if each not in self._earlier][-MAX_IMAGES:]
            found += [_image(f"Figure {number}", figures.as_png(each)) for number, each in enumerate(new, 1)]
        if self._screen and (drawing := self._screen.drawing()):
            found.append({"title": "The turtle's drawing", **drawing})
        written = sorted(
            path for path, time in _image_files(self._folder).items() if self._files.get(path) != time
        )
        for path in written[:MAX_IMAGES]:
            with open(path, "rb") as file:
                found.append(_image(os.path.relpath(path, self._folder), file.read(MAX_BYTES + 1)))
        return found[:MAX_IMAGES]


def _image(title: str, content: bytes) -> dict[str, Any]:
    return {"title": title, "content": content.hex() if len(content) <= MAX_BYTES else None}


def _image_files(folder: str) -> dict[str, int]:
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    images = (path for path in paths if path.lower().endswith(SUFFIXES) and os.path.isfile(path))
    return {path: os.stat(path).st_mtime_ns for path in images}
