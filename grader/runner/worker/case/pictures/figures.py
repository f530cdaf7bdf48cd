"""matplotlib's figures. Showing one closes it, as closing its window would, but keeps it for the report."""

from __future__ import annotations

import atexit
import io
import sys

from .. import notebook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_KEPT = 20
MAX_PIXELS = 900  # along the longer side
_shown: list[Any] = []


def take_over() -> None:
    """Once pyplot has been imported ahead."""
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.switch_backend("Agg")
        atexit.unregister(
            sys.modules["matplotlib._pylab_helpers"].Gcf.destroy_all
        )  # they are yet to be saved
        pyplot.show = show  # type: ignore[attr-defined]
        sys.modules["matplotlib"].use = lambda *_, **__: None  # type: ignore[attr-defined]
        notebook.after_each_cell.append(show)


def show(*_: object, **options: object) -> None:
    if options.get("block") is not False:
        _shown[:] = all_figures()[-MAX_KEPT:]
        sys.modules["matplotlib.pyplot"].close("all")


def forget() -> None:
    show()
    _shown.clear()


def all_figures() -> list[Any]:
    """Those that were shown, and then those that are open."""
    helpers = sys.modules.get("matplotlib._pylab_helpers")
    managers = sorted(helpers.Gcf.get_all_fig_managers(), key=lambda each: each.num) if helpers else []
    return [each for each in (*_shown, *(manager.canvas.figure for manager in managers)) if each.axes]


def as_png(figure: Any) -> bytes:
    """Empty if it cannot be drawn."""
    content = io.BytesIO()
    try:
        figure.savefig(content, format="png", dpi=min(90, MAX_PIXELS / max(figure.get_size_inches())))
    except Exception:
        return b""
    return content.getvalue()


def described(value: Any) -> list[dict[str, Any]]:
    """The data and labels of each of the latest plots, including those of a figure that a step gave."""
    given = getattr(value, "figure", None) if type(value).__module__.startswith("matplotlib") else None
    figures = [*(each for each in all_figures() if each is not given), *filter(None, [given])]
    return [_axes(axes) for figure in figures for axes in figure.axes if axes.has_data()][-MAX_KEPT:]


def _axes(axes: Any) -> dict[str, Any]:
    legend = axes.get_legend()
    bars = [each for each in axes.containers if type(each).__name__ == "BarContainer"]
    named = [axis for axis in (axes.xaxis, axes.yaxis) if _has_named_ticks(axis)]
    scattered = [each for each in axes.collections if type(each).__name__ == "PathCollection"]
    return {
        "title": axes.get_title() or axes.figure.get_suptitle(),
        "xlabel": axes.get_xlabel(),
        "ylabel": axes.get_ylabel(),
        "legend": [text.get_text() for text in legend.get_texts()] if legend else [],
        "categories": [label.get_text() for axis in named[:1] for label in axis.get_ticklabels()],
        "bars": [float(size) for each in bars for size in each.datavalues],
        "lines": [list(map(tuple, line.get_xydata().tolist())) for line in axes.get_lines()],
        "points": [tuple(point) for each in scattered for point in each.get_offsets().tolist()],
    }


def _has_named_ticks(axis: Any) -> bool:
    return type(axis.get_major_formatter()).__name__ in (
        "StrCategoryFormatter",
        "FuncFormatter",
        "FixedFormatter",
    )
