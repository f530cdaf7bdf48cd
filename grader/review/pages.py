"""What the app shows. Each public method that returns a page is a route in app.py."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from typing import TypeVar

from flask import Response, abort, g, request, send_file, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader

from grader.course.decisions import actions as decisions
from grader.course.decisions.actions import Action
from grader.course.decisions.ledger import Ledger
from grader.course.roster.people import fold
from grader.course.validation import can_dismiss
from grader.feedback.attention import Flag, flags_of, reason_for, urgency
from grader.feedback.cards import Feedback
from grader.model.results import format_mark
from grader.model.submission import source_text
from grader.model.text import clipped
from grader.pipeline.graded_cohort import GradedCohort, Screen
from grader.reports.pages.render import environment
from grader.reports.pages.student import student_values
from grader.review.code_editor import editable
from grader.review.queue import SHARES, STATES, Filter, Queue, QueuePlace

PAGE_LENGTH = 100  # rows
SUGGESTIONS = 6
T = TypeVar("T")


class Pages:
    def __init__(self, cohort: GradedCohort, tutor: str, fault: Callable[[], str]) -> None:
        self._cohort, self._tutor, self._fault = cohort, tutor, fault
        self._queue: Queue | None = None

    def queue(self) -> str:
        self._queue = queue = self._present_queue()
        wanted = Filter.of(request.args)
        of_any_state = queue.chosen(replace(wanted, state=""))
        return self._page(
            "queue.html",
            queue=queue,
            chosen=queue.chosen(wanted),
            counts={state: len(queue.chosen(replace(wanted, state=state))) for state in STATES},
            progress=Counter(each.state for each in of_any_state),
            notes=self._cohort.notes(),
        )

    def student(self, page: str) -> str:
        """It takes only its neighbours from the queue, so the size of the cohort does not slow it."""
        place = self._place(page)
        screen = self._cohort.student(place.id)
        report = screen.for_staff
        flags = flags_of(report.result, report.feedback or Feedback())
        queue = self.last_queue()
        if (alike := queue.look_alikes.get(place.id)) and "look-alike" not in report.result.dismissed:
            flags["look-alike"] = Flag(place.id, "", others=tuple(each for each in alike if each != place.id))
        walk = queue.chosen(Filter.of(request.args))
        position = next((number for number, each in enumerate(walk) if each is place), None)
        return self._screen(
            "screen.html",
            place,
            screen,
            flags={kind: flags[kind] for kind in sorted(flags, key=urgency)},
            walk=walk,
            position=position,
            queue=queue,
        )

    def edit(self, page: str) -> str:
        place = self._place(page)
        screen = self._cohort.student(place.id)
        result = screen.for_staff.result
        files = editable(result.submission, self._cohort.assignment)
        starts = {"As handed in": files}
        for title, fix in (("The grader's repair", result.repair), ("The change of logic", result.located)):
            if fix:
                starts[title] = {name: fix.submission.files[name] for name in files}
        for decision in screen.current:
            if isinstance(decision.action, decisions.AcceptRepair) and decision.action.files:
                edited = decision.action.files
                starts[f"Edited by {decision.by}"] = {name: edited.get(name, files[name]) for name in files}
        texts = {title: [source_text(each) for each in start.values()] for title, start in starts.items()}
        return self._screen("edit.html", place, screen, names=list(files), starts=texts)

    def together(self) -> str:
        """One decision for everyone whom a filter lets through."""
        queue = self._present_queue()
        chosen = queue.chosen(Filter.of(request.args))
        return self._page("together.html", queue=queue, chosen=chosen)

    def mistakes(self) -> str:
        return self._page("mistakes.html", queue=self._present_queue())

    def cases(self) -> str:
        queue, cases = self._present_queue(), self._cohort.assignment.cases
        standing = self._ledger().standing(None)
        return self._page(
            "case_list.html",
            queue=queue,
            drops=[each for each in standing if isinstance(each.action, decisions.DropCase)],
            numbered=sorted(
                enumerate((each for each in cases if each.id not in self._ledger().dropped), 1),
                key=lambda item: -queue.failures[item[1].id],
            ),
        )

    def comments(self) -> str:
        versions: dict[str, list[decisions.Decision]] = {key: [] for key in self._comment_keys()}
        for decision in self._ledger().standing(None):
            if isinstance(decision.action, decisions.SavedComment) and decision.action.key in versions:
                versions[decision.action.key].append(decision)
        return self._page("comments.html", versions=list(versions.items()), queue=self.last_queue())

    def suggestions(self) -> dict[str, str]:
        ledger = self._ledger()
        agreed = [key for key in self._comment_keys() if len(ledger.saved_comments[key]) == 1]
        return {"html": self.render("suggestions.html", ledger=ledger, keys=agreed[:SUGGESTIONS])}

    def history(self) -> str:
        latest_first = list(reversed(self._ledger().decisions.values()))
        return self._page("history.html", decisions=latest_first, queue=self.last_queue())

    def report(self, name: str, folder: str = "") -> Response:
        """A file that `grade` wrote, and never a link to elsewhere."""
        out = self._cohort.out.resolve()
        if folder:
            self._place(name)
        path = out / folder / name
        if path.resolve() != path or not path.is_file():
            abort(404, "The reports have no such page.")
        return send_file(path)

    def render(self, template: str, **values: object) -> str:
        wanted = Filter.of(request.args)
        return _templates().get_template(template).render(values, tutor=self._tutor, wanted=wanted)

    def last_queue(self) -> Queue:
        """As it was when the tutor last looked at it."""
        if self._queue is None:
            self._queue = self._present_queue()
        return self._queue

    def _present_queue(self) -> Queue:
        return Queue(self._cohort.rows(), self._cohort.look_alikes())

    def _page(self, template: str, **values: object) -> str:
        shared = {"assignment": self._cohort.assignment, "ledger": self._ledger(), "fault": self._fault()}
        return self.render(template, **(shared | values))

    def _screen(self, template: str, place: QueuePlace, screen: Screen, **values: object) -> str:
        values |= student_values(screen.for_staff)
        return self._page(template, place=place, screen=screen, **values)

    def _place(self, page: str) -> QueuePlace:
        if page not in self.last_queue().by_page:  # a regrade may have brought them in
            self._queue = self._present_queue()
        return self.last_queue().by_page.get(page) or abort(404, "The cohort has no such student.")

    def _comment_keys(self) -> list[str]:
        """Of the saved comments that have every word sought. Conflicts come first, then the most used."""
        ledger, words = self._ledger(), fold(request.args.get("text", "")).split()
        saved = ledger.saved_comments
        keys = [key for key in saved if all(word in fold(saved[key][0].text) for word in words)]
        return sorted(keys, key=lambda key: (-len(saved[key]), -len(ledger.holders[key])))

    def _ledger(self) -> Ledger:
        """Read once for each request."""
        if "ledger" not in g:
            g.ledger = self._cohort.ledger()
        ledger: Ledger = g.ledger
        return ledger


def _paged(items: Sequence[T]) -> tuple[Sequence[T], str | None, str | None]:
    """The part that the address asks for, and the addresses of the parts before and after it."""
    start = max(request.args.get("start", 0, type=int), 0)

    def address(start: int) -> str:
        kept = {**Filter.of(request.args).arguments, "text": request.args.get("text")}
        return url_for(str(request.endpoint), start=max(start, 0), **kept)  # type: ignore[arg-type]

    end = start + PAGE_LENGTH
    before = address(start - PAGE_LENGTH) if start else None
    return items[start:end], before, address(end) if end < len(items) else None


def _quick_marks(weight: Fraction) -> list[Fraction]:
    """Few enough for a row of buttons. Any other mark can be typed."""
    steps = (Fraction(1, 2), Fraction(1), weight / 5)
    step = next(each for each in steps if weight / each <= 6)
    return [step * number for number in range(int(weight / step) + 1)] if step else []


def _exact(number: Fraction) -> str:
    """For a field, where a rounded figure would be saved in the place of the true one."""
    return f"{float(number):.9f}".rstrip("0").removesuffix(".")


@cache
def _templates() -> Environment:
    reports = environment()
    assert reports.loader
    templates = reports.overlay(loader=ChoiceLoader([PackageLoader(__package__), reports.loader]))
    templates.filters = {**reports.filters, "exact": _exact, "when": when}
    templates.filters["reason_title"] = lambda kind: reason_for(kind).title
    templates.tests = {**reports.tests, "a": lambda decision, *kinds: decision.action.KIND in kinds}
    templates.globals = {
        **reports.globals,
        "describe": describe,
        "paged": _paged,
        "quick_marks": _quick_marks,
        "reason_for": reason_for,
        "request": request,
        "url_for": url_for,
        "can_dismiss": can_dismiss,
        "SHARES": SHARES,
        "STATES": STATES,
    }
    return templates


def describe(action: Action, ledger: Ledger) -> str:
    match action:
        case decisions.GiveMark(criterion, marks):
            return f"Give {format_mark(marks)} for {criterion}"
        case decisions.AcceptRepair(penalty, reason):
            cost = f"less {format_mark(penalty * 100)}%" if penalty else "with no penalty"
            return f"Accept {action.what}, {cost}{_quoted(reason)}"
        case decisions.RefuseRepair(reason):
            return f"Refuse the repair{_quoted(reason)}"
        case decisions.Comment(text, file, line, saved):
            place = f" on line {line} of {file}" if file else ""
            if versions := ledger.saved_comments.get(saved):
                return f"Comment{place}{_costing(versions[0].deduction)}{_quoted(versions[0].text)}"
            return f"Comment{place}{_quoted(text)}"
        case decisions.Adjust(marks, reason):
            return f"Adjust by {'+' if marks > 0 else ''}{format_mark(marks)}{_quoted(reason)}"
        case decisions.Dismiss(flag):
            return f"Dismiss the flag{_quoted(reason_for(flag).title)}"
        case decisions.SavedComment(text, deduction):
            return f"Save a comment{_costing(deduction)}{_quoted(text)}"
        case decisions.DropCase(case, reason):
            return f"Drop the case {case}{_quoted(reason)}"
        case decisions.Undo():
            return _undoing(action, ledger)


def when(at: str) -> str:
    """In this machine's time zone."""
    try:
        time = datetime.fromisoformat(at).astimezone()
    except (ValueError, OverflowError):
        return at
    return f"{time.day} {time:%b %H:%M}"


def _undoing(action: Action, ledger: Ledger) -> str:
    undos = set()
    while isinstance(action, decisions.Undo):
        if action.decision not in ledger.decisions or action.decision in undos:
            return "Undo a decision that is not in this folder"
        undos.add(action.decision)
        action = ledger.decisions[action.decision].action
    return f"{'Undo' if len(undos) % 2 else 'Redo'}: {describe(action, ledger)}"


def _quoted(text: str) -> str:
    return f": “{clipped(text, 200, '…')}”" if text else ""


def _costing(deduction: Fraction) -> str:
    return f", costing {format_mark(deduction)}" if deduction else ""
