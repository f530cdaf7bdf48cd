"""What the app shows. Each public method that returns a page is a route in app.py."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from fractions import Fraction
from functools import cache
from html import escape as html_escape
from typing import TypeVar

from flask import Response, abort, g, redirect, request, send_file, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader
from markupsafe import escape
from werkzeug import Response as BaseResponse

from grader.course.decisions import actions as decisions
from grader.course.decisions.actions import Action
from grader.course.decisions.ledger import Ledger
from grader.course.roster.people import fold
from grader.course.validation import can_dismiss
from grader.feedback.attention import Flag, flags_of, reason_for, urgency
from grader.feedback.cards import Feedback
from grader.model.results import format_mark
from grader.model.submission import Submission, source_text
from grader.model.text import clipped
from grader.pipeline.graded_cohort import GradedCohort, Screen
from grader.reports.pages.render import environment
from grader.reports.pages.student import student_values
from grader.review.code_editor import changes_since, editable
from grader.review.queue import SHARES, STATES, Filter, Queue, QueuePlace
from grader.review.tutors import tutors_figures

PAGE_LENGTH = 100  # rows
SUGGESTIONS = 6
T = TypeVar("T")


class Pages:
    def __init__(self, cohort: GradedCohort, tutor: str, fault: Callable[[], str], hides_names: bool) -> None:
        self.hides_names = hides_names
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
        place, screens = self._screens(page)
        screen, queue = screens[self.last_queue().ids[page]], self.last_queue()
        flags: dict[str, Flag] = {}
        for each in self._in_scope(page, screens):
            flags = flags_of(each.for_staff.result, each.for_staff.feedback or Feedback()) | flags
        if (
            alike := queue.look_alikes.get(place.id)
        ) and "look-alike" not in screen.for_staff.result.dismissed:
            flags["look-alike"] = Flag(
                place.id, "", others=tuple(each for each in alike if each not in screens)
            )
        walk = queue.chosen(Filter.of(request.args))
        position = next((number for number, each in enumerate(walk) if each is place), None)
        work, earlier = screen.for_staff.result.submission, screen.earlier
        html = self._screen(
            "screen.html",
            page,
            place,
            screens,
            flags={kind: flags[kind] for kind in sorted(flags, key=urgency)},
            walk=walk,
            position=position,
            changes=earlier and changes_since(earlier, work),
        )
        return _without_names(html, screens.values()) if self.hides_names else html

    def next_unmarked(self, page: str) -> BaseResponse:
        """In the order of the last queue, going round to its start. It may have been marked meanwhile."""
        place, wanted = self._place(page), Filter.of(request.args)
        walk, now = self.last_queue().chosen(wanted), self._present_queue().by_id
        start = walk.index(place) + 1 if place in walk else 0
        for each in (*walk[start:], *walk[:start]):
            if each.id in now and now[each.id].is_unmarked:
                return redirect(url_for("student", page=each.page, **wanted.arguments))  # type: ignore[arg-type]
        return redirect(url_for("queue", **wanted.arguments))  # type: ignore[arg-type]

    def tutors(self) -> str:
        queue = self._present_queue()
        figures = tutors_figures([each.row for each in queue.places], self._cohort.assignment)
        return self._page("tutors.html", queue=queue, figures=figures)

    def toggle_names(self) -> dict[str, str]:
        self.hides_names, self._queue = not self.hides_names, None
        return {}

    def edit(self, page: str) -> str:
        place, screens = self._screens(page)
        screen = screens[self.last_queue().ids[page]]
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
        return self._screen("edit.html", page, place, screens, names=list(files), starts=texts)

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
        return self._page("comments.html", keys=self._comment_keys(), queue=self.last_queue())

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
        if self.hides_names:
            abort(403, "The reports have the students' names. Show names to open them.")
        if folder:
            self._place(name)
        path = out / folder / name
        if path.resolve() != path or not path.is_file():
            abort(404, "The reports have no such page.")
        return send_file(path)

    def render(self, template: str, **values: object) -> str:
        wanted = Filter.of(request.args)
        return (
            _templates()
            .get_template(template)
            .render(values, tutor=self._tutor, wanted=wanted, hides_names=self.hides_names)
        )

    def last_queue(self) -> Queue:
        """As it was when the tutor last looked at it."""
        if self._queue is None:
            self._queue = self._present_queue()
        return self._queue

    def _present_queue(self) -> Queue:
        return Queue(self._cohort.rows(), self._cohort.look_alikes(), self.hides_names)

    def _page(self, template: str, **values: object) -> str:
        shared = {"assignment": self._cohort.assignment, "ledger": self._ledger(), "fault": self._fault()}
        return self.render(template, **(shared | values))

    def _screens(self, page: str) -> tuple[QueuePlace, dict[str, Screen]]:
        """With a screen for each member."""
        place = self._place(page)
        return place, {name: self._cohort.student(name) for name in place.digests}

    def _in_scope(self, page: str, screens: Mapping[str, Screen]) -> list[Screen]:
        """Whom a decision is for: the group, unless the tutor has named a member."""
        return [screens[self.last_queue().ids[page]]] if "alone" in request.args else list(screens.values())

    def _screen(
        self, template: str, page: str, place: QueuePlace, screens: Mapping[str, Screen], **values: object
    ) -> str:
        queue, chosen = self.last_queue(), self._in_scope(page, screens)
        screen, works = screens[queue.ids[page]], [each.for_staff.result.submission for each in chosen]
        seen = sorted({decision for each in chosen for decision in each.seen})
        values |= student_values(screen.for_staff) | {
            "scope": {"students": {each.id: each.digest for each in works}, "seen": seen},
            "members": {name: each.for_staff.result for name, each in screens.items()}
            if place.members[1:]
            else {},
            "out_of_date": list({each.id: each for one in chosen for each in one.out_of_date}.values()),
            "own": {
                each.id: each
                for one in chosen
                for each in one.current
                if not screens.keys() <= each.students.keys()
            },
            "here": {"page": page, **Filter.of(request.args).arguments, "alone": request.args.get("alone")},
        }
        return self._page(template, place=place, screen=screen, queue=queue, **values)

    def _place(self, page: str) -> QueuePlace:
        if page not in self.last_queue().ids:  # a regrade may have brought them in
            self._queue = self._present_queue()
        queue = self.last_queue()
        return queue.by_id[queue.ids.get(page) or abort(404, "The cohort has no such student.")]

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


def _without_names(html: str, screens: Iterable[Screen]) -> str:
    """Students put their names in their code. A single word is left, since it may be a variable too."""
    works = [each.for_staff.result.submission for each in screens]
    names = {name for each in works for name in (each.id, each.name, *each.identifiers.values()) if name}
    telling = sorted((name for name in names if len(name) > 4 and not name.isalpha()), key=len, reverse=True)
    if not telling:
        return html
    spellings = (re.escape(spelt(name)) for name in telling for spelt in (escape, html_escape))
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(spellings)})(?!\w)", re.IGNORECASE)
    return re.sub(
        r"(?s)<style.*?</style>|<[^>]*>|([^<]+)",
        lambda found: pattern.sub("[hidden]", found[1]) if found[1] else found[0],
        html,
    )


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
    templates.filters["standing"] = lambda student, ledger: ledger.standing(student)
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


def describe(action: Action, ledger: Ledger, work: Submission | None = None) -> str:
    match action:
        case decisions.GiveMark(criterion, marks):
            return f"Give {format_mark(marks)} for {criterion}"
        case decisions.AcceptRepair(penalty, reason):
            cost = f"less {format_mark(penalty * 100)}%" if penalty else "with no penalty"
            return f"Accept {action.what}, {cost}{_quoted(reason)}"
        case decisions.RefuseRepair(reason):
            return f"Refuse the repair{_quoted(reason)}"
        case decisions.Comment(text, file, line, saved):
            place = f" on {work.place(file, line) if work else f'line {line} of {file}'}" if file else ""
            if versions := ledger.saved_comments.get(saved):
                what = f"Item for {versions[0].criterion}" if versions[0].criterion else "Comment"
                return f"{what}{place}{_costing(versions[0].deduction)}{_quoted(versions[0].text)}"
            return f"Comment{place}{_quoted(text)}"
        case decisions.Adjust(marks, reason):
            return f"Adjust by {'+' if marks > 0 else ''}{format_mark(marks)}{_quoted(reason)}"
        case decisions.Dismiss(flag):
            return f"Dismiss the flag{_quoted(reason_for(flag).title)}"
        case decisions.SavedComment(text, deduction):
            what = f"an item for {action.criterion}" if action.criterion else "a comment"
            return f"{'Delete' if action.deleted else 'Save'} {what}{_costing(deduction)}{_quoted(text)}"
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
