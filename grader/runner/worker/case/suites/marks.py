"""What a test's decorators say of it, read from the collected test and never from its source."""

from __future__ import annotations

import sys

from .journal import share_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def facts(function: Any, owner: type | None) -> dict[str, object]:
    """Those of gradescope-utils, TMC and unittest. Numbers go as text, so that they stay exact."""
    weight = getattr(function, "__weight__", None)
    visibility = getattr(function, "__visibility__", None)
    skips = [each for each in (function, owner) if getattr(each, "__unittest_skip__", False)]
    return {
        "about": (getattr(function, "__doc__", None) or "").strip().partition("\n")[0],
        "weight": None if weight is None else str(weight),
        "visibility": None if visibility is None else str(visibility),
        "hides_errors": bool(getattr(function, "__hide_errors__", None)),
        "points": _tmc_points(function, owner),
        "skipped": bool(skips),
        "expects_failure": bool(getattr(function, "__unittest_expecting_failure__", False)),
    }


def partial_credit(function: Any) -> str | None:
    """What a test with gradescope-utils's `@partial_credit` gave, once it has run."""
    return share_of(getattr(function, "__score__", None), getattr(function, "__weight__", 0))


def _tmc_points(function: Any, owner: type | None) -> list[str]:
    """TMC's decorator leaves the test as it is, and registers its name."""
    register = getattr(sys.modules.get("tmc.points"), "point_register", None)
    if register is None or owner is None:
        return []
    class_name = f"{owner.__module__}.{owner.__name__}"
    own = register["test"].get(f"{class_name}.{function.__name__}", [])
    return list(dict.fromkeys([*own, *register["suite"].get(class_name, [])]))
