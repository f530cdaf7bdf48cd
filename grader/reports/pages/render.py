"""The templates, and what they all share."""

import base64
import hashlib
import re
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from grader import __version__
from grader.feedback.cards import setup_code, unseen_stderr
from grader.feedback.diff import line_diff
from grader.model.content import as_shown
from grader.model.mismatch import Mismatch
from grader.model.results import Verdict, format_cost, format_mark
from grader.model.text import clipped, counted
from grader.reports.pages.transcript import case_turns, example_turns, files_used

# A sign as well as a word, so that no verdict rests on its colour.
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "passed": ("✓", "passed"),
    "failed": ("✗", "wrong answer"),
    "crashed": ("!", "crashed"),
    "timeout": ("◷", "out of time"),
    "memory-limit": ("▲", "out of memory"),
    "output-limit": ("≫", "too much output"),
    "missing": ("∅", "nothing to grade"),
    "not-run": ("○", "not run"),
    "grader-error": ("?", "grader error"),
}

# Control characters, and those that reverse the text around them.
_UNRULY = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)


def visible(text: str) -> str:
    return _UNRULY.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, lines: int = 12, width: int = 1000) -> str:
    """The start of `text`, and a word on how much is left out."""
    text = text.removesuffix("\n")
    start = "\n".join(text[:width].split("\n")[:lines])
    return clipped(text, len(start), "\n… and {more}")


def _prose(text: str) -> Markup:
    """What stands between backticks is code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(visible(text)))))


def _percent(part: float, whole: float) -> int:
    """0 only for nothing, and 100 only for everything."""
    if not whole or part <= 0:
        return 0
    return 100 if part >= whole else min(max(round(100 * part / whole), 1), 99)


def _fragment(macro: str, *arguments: str | int | Mismatch) -> Markup:
    """A macro of evidence.html. Most recur across a cohort, so the small ones are remembered."""
    small = sum(len(str(each)) for each in arguments) < 2000
    return (_macro if small else _macro.__wrapped__)(macro, *arguments)


@lru_cache(maxsize=2048)
def _macro(name: str, *arguments: str | int | Mismatch) -> Markup:
    return Markup(getattr(environment().get_template("evidence.html").module, name)(*arguments))


@cache
def _asset(name: str) -> Markup:
    return Markup((files(__package__) / "templates" / name).read_text(encoding="utf-8"))


def _script_hash(name: str) -> Markup:
    return Markup(base64.b64encode(hashlib.sha256(_asset(name).encode()).digest()).decode())


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    templates.filters.update(
        clip=clip,
        cost=format_cost,
        mark=lambda mark: format_mark(mark).replace("-", "\N{MINUS SIGN}"),
        percent=_percent,
        plural=counted,
        prose=_prose,
        url=lambda text: quote(text if isinstance(text, bytes) else text.encode(errors="replace"), safe=""),
    )
    templates.globals.update(
        as_shown=as_shown,
        asset=_asset,
        case_turns=case_turns,
        example_turns=example_turns,
        files_used=files_used,
        fragment=_fragment,
        line_diff=line_diff,
        script_hash=_script_hash,
        setup_code=setup_code,
        unseen_stderr=unseen_stderr,
        VERDICTS=VERDICTS,
        version=__version__,
    )
    return templates
