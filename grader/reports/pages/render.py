"""The Jinja environment, and what every page shares: filters, transcripts of cases, and pictures."""

import base64
import hashlib
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from grader import __version__
from grader.assignment.toolkit import DrawingFailed, Picture, Toolkit
from grader.feedback.cards import (
    Failure,
    mismatches_to_show,
    screen,
    setup_code,
    texts_of_test,
    traceback,
    unseen_stderr,
    where_time_went,
)
from grader.feedback.diff import line_diff
from grader.model.assignment import Answer, Assignment, Case
from grader.model.mismatch import Mismatch
from grader.model.results import (
    Annotation,
    CaseResult,
    StepResult,
    Verdict,
    format_cost,
    format_mark,
    rounded,
)
from grader.model.submission import Submission
from grader.model.text import Content, as_shown, clipped, counted

MAX_WRONG_STEPS = 3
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
        base64=lambda content: base64.b64encode(content).decode(),
        clip=clip,
        cost=format_cost,
        is_singular=lambda cost: rounded(cost) in (0, 1),  # "under 0.01 mark", and "1 mark"
        label=lambda name, assignment: assignment.label(name),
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
        screen=screen,
        texts_of_test=texts_of_test,
        mismatches_to_show=mismatches_to_show,
        VERDICTS=VERDICTS,
        version=__version__,
    )
    return templates


@dataclass(frozen=True)
class Turn:
    """A wrong step, with the code that led up to it."""

    before: tuple[Answer, ...]
    step: StepResult
    context: int  # equal lines to show around a difference
    max_rows: int
    annotations: tuple[Annotation, ...] = ()


def files_used(assignment: Assignment, case: Case) -> dict[str, Content]:
    """The case's own files, and those of every working directory that its code names."""
    shared = assignment.files.items()
    named = {name: text for name, text in shared if any(name in step.run for step in case.steps)}
    return {**named, **case.shown_files}


def example_turns(failure: Failure) -> list[Turn]:
    """The one step that shows a problem, at length. The problem brings its own annotations."""
    step = failure.step_result
    if step is None:
        return []
    before = tuple(each.answer for each in failure.result.steps[: failure.step])
    return [Turn(before, step, context=15, max_rows=50)]


def case_turns(submission: Submission, result: CaseResult) -> list[Turn]:
    """The first wrong steps of a case, in brief, since a page may hold a hundred cases."""
    turns, start = [], 0
    for index in [index for index, step in enumerate(result.steps) if not step.matched][:MAX_WRONG_STEPS]:
        step = result.steps[index]
        before = tuple(each.answer for each in result.steps[start:index])
        lines = traceback(submission, step.outcome) or where_time_went(submission, step.outcome)
        turns.append(Turn(before, step, context=2, max_rows=14, annotations=lines))
        start = index + 1
    return turns


class Pictures:
    def __init__(self, toolkit: Toolkit, budget: int) -> None:
        self._toolkit = toolkit
        self._room = budget  # in characters; the picture that uses it up is the last

    def draw(self, failure: Failure) -> Picture | None:
        if self._room <= 0:
            return None
        try:
            picture = self._toolkit.draw(failure.case, failure.focus)
        except DrawingFailed as fault:  # a fault in an illustration must not hold up anyone's mark
            if fault.was_stopped:
                self._room = 0
            return Picture("", f"No picture: the assignment's drawing code {fault.cause}.")
        self._room -= len(picture.svg) if picture else 0
        return picture
