"""Just enough of Tk for Python's own `turtle` to run on: a canvas that keeps what is drawn on it."""

from __future__ import annotations

import sys
from itertools import count
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_NUMBERS = 100_000  # of coordinates, in a drawing that is shown
_canvases: list[Canvas] = []


def _nothing(*_: object, **__: object) -> None:
    return None


class Widget:
    """It has every method that `turtle` calls only for the sake of a window."""

    def __init__(self, *_: object, **options: Any) -> None:
        self._options = {"width": 960, "height": 810} | options

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self if name in ("tk", "master") else _nothing

    def config(self, **options: Any) -> None:
        self._options |= options

    def cget(self, name: str) -> Any:
        return self._options.get(name, "")

    def winfo_toplevel(self) -> Widget:
        return self

    def winfo_width(self) -> int:
        return 960

    def winfo_height(self) -> int:
        return 810

    configure, __getitem__ = config, cget
    winfo_screenwidth, winfo_screenheight = (lambda self: 1920), (lambda self: 1080)


class Canvas(Widget):
    def __init__(self, *parent: object, **options: Any) -> None:
        super().__init__(**options)
        self._items: dict[int, dict[str, Any]] = {}  # from the bottom up
        self._numbers = count(1)
        _canvases[:] = [self]

    def _create(self, kind: str, points: Any, options: dict[str, Any]) -> int:
        number = next(self._numbers)
        self._items[number] = options | {"kind": kind, "points": _flat(points)}
        return number

    def create_line(self, *points: Any, **options: Any) -> int:
        return self._create("line", points, options)

    def create_polygon(self, *points: Any, **options: Any) -> int:
        return self._create("polygon", points, options)

    def create_text(self, *points: Any, **options: Any) -> int:
        return self._create("text", points, options)

    def create_image(self, *points: Any, **options: Any) -> int:
        return self._create("image", points, options)

    def coords(self, item: int, *points: Any) -> list[float]:
        if points and item in self._items:
            self._items[item]["points"] = _flat(points)
        return list(self._items.get(item, {}).get("points", ()))

    def itemconfigure(self, item: int, **options: Any) -> None:
        self._items.get(item, {}).update(options)

    def tag_raise(self, item: int) -> None:
        if item in self._items:
            self._items[item] = self._items.pop(item)

    def delete(self, item: int | str) -> None:
        self._items = {} if item == "all" else self._items
        self._items.pop(item, None)  # type: ignore[arg-type]

    def type(self, item: int) -> str:
        return str(self._items[item]["kind"])

    def find_all(self) -> list[int]:
        return list(self._items)

    def bbox(self, item: int) -> tuple[float, ...]:
        """Of a text, roughly."""
        (x, y), text = self._items[item]["points"], self._items[item]["text"]
        return x, y - 12, x + 7 * len(text), y

    def winfo_rgb(self, colour: str) -> tuple[int, int, int]:
        """`turtle` only asks whether it is a colour."""
        if not colour.removeprefix("#").replace(" ", "").isalnum():
            raise ValueError(colour)
        return 0, 0, 0

    itemconfig = itemconfigure
    bind = unbind = focus_force = _nothing


def _flat(points: Any) -> list[float]:
    return [float(each) for each in (points[0] if len(points) == 1 else points)]


def drawing() -> dict[str, Any] | None:
    """The background and each shape that can be seen, in tenths of a pixel. Too many shapes are None."""
    if not _canvases:
        return None
    items = [each for each in _canvases[0]._items.values() if each.get("fill") or each.get("outline")]
    shapes = [
        {
            "kind": each["kind"],
            "points": [round(10 * number) for number in each["points"]],
            "width": round(10 * float(each.get("width") or 1)),
            **{name: str(each.get(name, "")) for name in ("fill", "outline", "text")},
        }
        for each in items
    ]
    is_small = sum(len(each["points"]) + 10 for each in items) <= MAX_NUMBERS
    return {"background": str(_canvases[0].cget("bg")), "shapes": shapes if is_small else None}


def _ask(convert: type) -> Any:
    """A dialog's answer is the next line of input."""
    return lambda *_, **__: convert(input())


def take_over() -> None:
    """Import `turtle` on this stand-in, which the program's own `import tkinter` does not get."""
    tk, dialogs = ModuleType("tkinter"), ModuleType("tkinter.simpledialog")
    vars(dialogs).update(askstring=_ask(str), askfloat=_ask(float))
    vars(tk).update(dict.fromkeys(("Tk", "Frame", "Scrollbar", "PhotoImage"), Widget))
    vars(tk).update({name: name.lower() for name in ("ROUND", "SUNKEN", "HORIZONTAL")})
    vars(tk).update(Canvas=Canvas, TclError=ValueError, mainloop=_nothing, simpledialog=dialogs)
    sys.modules["tkinter"] = tk
    try:
        __import__("turtle")
    finally:
        del sys.modules["tkinter"]
