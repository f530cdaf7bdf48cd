"""What the variables on a line held when it raised. Only plain data is read, so no student's code runs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType, TracebackType
    from typing import Any

MAX_VARIABLES = 6
MAX_SHOWN = 60  # characters of a value
MAX_ITEMS = 100  # of a plain value, counting what they hold
MAX_SOURCE = 150_000  # bytes
MAX_LINE = 300
ABSENT = object()


def on_failing_line(trace: TracebackType | None, folder: str) -> dict[str, str]:
    """For the last line in `folder`. A small value is spelt out, and a large one is given by its length."""
    own = None
    while trace is not None:
        if trace.tb_frame.f_code.co_filename.startswith(folder):
            own = trace
        trace = trace.tb_next
    if own is None:
        return {}
    try:
        with open(own.tb_frame.f_code.co_filename, "rb") as file:
            line = file.read(MAX_SOURCE).splitlines()[own.tb_lineno - 1][:MAX_LINE].decode(errors="replace")
        found = dict(_look_up(own.tb_frame, word) for word in _words(line))
        shown = [(name, text) for name, value in found.items() if (text := _shown(value))]
    except Exception:
        return {}
    return dict(shown[:MAX_VARIABLES])


def is_plain(value: object) -> bool:
    """Whether it is small, and made of Python's own types alone."""
    pending: list[Any] = [value]
    for _ in range(MAX_ITEMS):
        if not pending:
            return True
        value = pending.pop()
        if type(value) is tuple or type(value) is list or type(value) is set or type(value) is dict:
            if len(value) > MAX_ITEMS:
                return False
            pending.extend(value.items() if type(value) is dict else value)
        elif type(value) not in (str, bytes, int, float, bool, type(None)):
            return False
    return False


def _words(line: str) -> list[str]:
    """Names with their attributes, as in `self.rows`, but for those between quotes or in a comment."""
    code = "".join(line.replace('"', "'").split("'")[::2]).partition("#")[0]
    target, assigns, value = code.partition("=")
    if assigns and target.strip().isidentifier() and not value.startswith("="):
        code = value  # the target still has its old value, which would only confuse
    return "".join(each if each.isalnum() or each in "_." else " " for each in code).split()


def _look_up(frame: FrameType, word: str) -> tuple[str, object]:
    """As much of the word as names stored data: `self.rows` for `self.rows.pop`."""
    name, *attributes = word.split(".")
    is_local = name in frame.f_locals or name in frame.f_code.co_varnames
    value = (frame.f_locals if is_local else frame.f_globals).get(name, ABSENT)
    for attribute in attributes:
        try:
            value = object.__getattribute__(value, "__dict__")[attribute]
        except (AttributeError, KeyError):
            break
        name += f".{attribute}"
    return name, value


def _shown(value: Any) -> str:
    if type(value) in (str, list, tuple, set, dict):
        size = len(value)
        if size > MAX_SHOWN or not is_plain(value) or len(repr(value)) > MAX_SHOWN:
            return f"<{type(value).__name__} of length {size}>"
    return repr(value) if is_plain(value) else ""
