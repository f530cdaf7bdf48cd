"""Checking and bounding what a case wrote. Anything of the wrong shape raises one of `MALFORMED`."""

from __future__ import annotations

import posixpath
from binascii import b2a_base64

from ..case.notebook import MAX_FAILURES
from ..case.static_rules import MAX_PLACES
from ..case.suites.assertions import MAX_HANDOVERS, MAX_LINES, MAX_TEXT
from ..case.tracebacks import MAX_FRAMES, MAX_MESSAGE, MAX_VARIABLES
from ..case.tracing import tracer
from ..case.tracing.origins import MAX_REPORTED
from ..literal import spelling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..scratch import Scratch

MALFORMED = (ValueError, TypeError, KeyError, RecursionError)
MAX_NAMES = 50
MAX_NAME = 200
MAX_PATH = 1000
MAX_FINDINGS = 1000
EVENTS = ("assigned", "changed", "passed", "returned", "true", "false", "raised")
OF_A_VALUE = ("returned", "shown", "yielded", "returned_in_order", "plotted")


def channels(record: Any, scratch: Scratch) -> dict[str, Any]:
    """The channels of one outcome, under the names of `Outcome`'s fields."""
    if sum(ending in typed(record, dict) for ending in ("returned", "raised", "asking")) != 1:
        raise ValueError("code returns, raises or is left asking for input")
    checked: dict[str, Any]
    if "returned" in record:
        checked = {name: text(record[name], spelling.MAX_LENGTH) for name in OF_A_VALUE if name in record}
    elif "raised" in record:
        checked = {"raised": raised(record["raised"], scratch)}
    else:
        checked = {"asking": True}
    if "findings" in record:
        checked["findings"] = [_finding(each) for each in typed(record["findings"], list)[:MAX_FINDINGS]]
    if "files" in record:
        files = typed(record["files"], dict).items()
        checked["files"] = {text(name, MAX_PATH): _base64(content) for name, content in files}
    if "failed_cells" in record:
        failures = typed(record["failed_cells"], list)[:MAX_FAILURES]
        checked["failed_cells"] = [raised(each, scratch) for each in failures]
    if "handling" in record:
        checked["handling"] = raised(record["handling"], scratch)
    if "exit_status" in record:
        checked["exit_status"] = typed(record["exit_status"], int) % 256
    return checked


def tested(report: Any, scratch: Scratch) -> dict[str, Any]:
    """What a suite's runner said of a test, under the names of `Tested`'s fields."""
    checked: dict[str, Any] = {"passed": typed(report["passed"], bool)}
    if report["share"] is not None:
        earned, _, out_of = text(report["share"], MAX_PATH).partition("/")
        whole = max(int(out_of or 1), 1)
        checked["share"] = f"{min(max(int(earned), 0), whole)}/{whole}"
    if "assertion" in report:
        checked["assertion"] = _assertion(typed(report["assertion"], dict), scratch)
    return checked


def _assertion(report: dict[str, Any], scratch: Scratch) -> dict[str, Any]:
    def listed(name: str, most: int) -> list[Any]:
        return list(typed(report.get(name, []), list)[:most])

    def shown(value: Any, most: int = MAX_TEXT) -> str:
        return hide_paths(text(value, most), scratch)

    variables = list(typed(report.get("variables", {}), dict).items())[:MAX_VARIABLES]
    return {
        "lines": [[text(file, MAX_PATH), _counted(line)] for file, line in listed("lines", MAX_LINES)],
        "examples": [shown(each, MAX_PATH) for each in listed("examples", MAX_LINES)],
        "operands": [shown(each) for each in listed("operands", 2)],
        "message": shown(report.get("message", "")),
        "variables": [[text(name, MAX_NAME), shown(value, MAX_NAME)] for name, value in variables],
        "handovers": [
            {
                "how": "printed" if each["how"] == "printed" else "returned",
                "text": shown(each["text"]),
                "frames": stack(each["frames"], scratch),
            }
            for each in listed("handovers", MAX_HANDOVERS)
        ],
    }


def raised(error: Any, scratch: Scratch) -> dict[str, Any]:
    names = [text(name, MAX_NAME) for name in typed(error["names"], list)[:MAX_NAMES]]
    if not names:
        raise ValueError("an exception has a class")
    message = hide_paths(text(error["message"], MAX_MESSAGE), scratch)
    checked: dict[str, Any] = {"names": names, "message": message, "frames": stack(error["frames"], scratch)}
    if "rebound" in error:
        pairs = list(typed(error["rebound"], dict).items())[:MAX_NAMES]
        checked["rebound"] = {text(name, MAX_NAME): text(kind, MAX_NAME) for name, kind in pairs}
    # They are those of the last frame, which `stack` drops if it is in one of the course's modules.
    if "variables" in error and stack(error["frames"][-1:], scratch):
        pairs = list(typed(error["variables"], dict).items())[:MAX_VARIABLES]
        checked["variables"] = {
            text(name, MAX_NAME): hide_paths(text(value, MAX_NAME), scratch) for name, value in pairs
        }
    return checked


def trace(report: Any, scratch: Scratch) -> dict[str, Any]:
    """Under the names of `Trace`'s fields. What happened in the course's own modules is left out."""

    def listed(name: str, most: int) -> list[Any]:
        return list(typed(typed(report, dict).get(name, []), list)[:most])

    def shown(value: Any) -> str:
        return hide_paths(text(value, MAX_NAME), scratch)

    def placed(entries: Any, most: int, *names: str) -> list[dict[str, Any]]:
        return [
            {
                "frame": frame,
                "variables": [
                    [shown(n), shown(v)] for n, v in typed(each["variables"], list)[: tracer.MAX_VARIABLES]
                ],
                **{name: None if each[name] is None else shown(each[name]) for name in names},
            }
            for each in typed(entries, list)[:most]
            for frame in stack([each["frame"]], scratch)
        ]

    def chain(events: Any) -> list[dict[str, Any]]:
        checked = placed(events, MAX_REPORTED, "how", "name", "value")
        return [each for each in checked if each["how"] in EVENTS and None not in each.values()]

    return {
        "calls": [text(name, MAX_NAME) for name in listed("calls", tracer.MAX_CALLS)],
        "printed": [
            [text(line, MAX_PATH), chain(each)] for line, each in listed("printed", tracer.MAX_PRINTED)
        ],
        "returned": chain(listed("returned", MAX_REPORTED)),
        "raised": chain(listed("raised", MAX_REPORTED)),
        "steps": placed(listed("steps", 2 * tracer.MAX_STEPS), 2 * tracer.MAX_STEPS, "returns"),
    }


def frames_in(checked: dict[str, Any]) -> list[dict[str, Any]]:
    """Of a trace."""
    chains = [
        *(each for _, each in checked.get("printed", ())),
        *map(checked.get, ("returned", "raised", "steps")),
    ]
    return [entry["frame"] for chain in chains for entry in chain or ()]


def endless_loop(proof: Any, scratch: Scratch) -> dict[str, Any]:
    """Of a loop in one of the course's modules, only the student's calls that led there are kept."""
    is_own = stack(proof["frames"][-1:], scratch)
    variables = list(typed(proof["variables"], dict).items())[: MAX_VARIABLES if is_own else 0]
    return {
        "frames": stack(proof["frames"], scratch),
        "is_own": bool(is_own),
        "passes": _counted(proof["passes"]),
        "variables": [
            [text(name, MAX_NAME), hide_paths(text(value, MAX_NAME), scratch)] for name, value in variables
        ],
    }


def stack(frames: Any, scratch: Scratch) -> list[dict[str, Any]]:
    """Only the student's own files: the course's modules lie in the same folder."""
    checked = [
        {
            "file": posixpath.normpath(text(frame["file"], MAX_PATH)),
            "line": _counted(frame["line"]),
            "function": text(frame["function"], MAX_NAME),
            "repeats": _counted(frame["repeats"]),
        }
        for frame in typed(frames, list)[:MAX_FRAMES]
    ]
    return [frame for frame in checked if frame["file"] in scratch.own_files]


def _finding(finding: Any) -> dict[str, Any]:
    return {
        "places": [place(each) for each in typed(finding["places"], list)[:MAX_PLACES]],
        "defined": typed(finding["defined"], bool),
        "empty": typed(finding["empty"], bool),
        "home": None if finding["home"] is None else place(finding["home"]),
    }


def place(written: Any) -> dict[str, Any]:
    file, line, sure = written
    return {"file": text(file, MAX_PATH), "line": _counted(line), "sure": typed(sure, bool)}


def typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError
    return value


def text(value: Any, most: int) -> str:
    """With no lone surrogate, which no file or terminal could take."""
    return str(typed(value, str).encode(errors="backslashreplace").decode()[:most])


def hide_paths(text: str, scratch: Scratch) -> str:
    """Without the private folders, which mean nothing to a student and differ from run to run."""
    return text.replace(scratch.work, "")


def _base64(content: Any) -> str | None:
    if content is None:
        return None
    return b2a_base64(bytes.fromhex(typed(content, str)), newline=False).decode()


def _counted(value: Any) -> int:
    return int(min(max(typed(value, int), 1), 10**9))
