"""What the pages send: a decision, its preview, or an edited copy to run. Each answer is JSON."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, TypeVar

from flask import request

from grader.course.decisions import actions as decisions
from grader.course.decisions.actions import AcceptRepair, Action, SavedComment
from grader.course.roster.people import fold
from grader.model.errors import GraderError
from grader.model.text import counted
from grader.pipeline.graded_cohort import GradedCohort
from grader.reports.pages.student import student_values
from grader.review.code_editor import changed_files, editable, line_now
from grader.review.pages import Pages, describe
from grader.review.runs import Runs

_NUMBER = re.compile(r"[+-]?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})")
T = TypeVar("T")


@dataclass(frozen=True)
class Proposal:
    action: Action
    digests: Mapping[str, str] = field(default_factory=dict)  # by student, of the work that the tutor saw
    seen: frozenset[str] = frozenset()
    saving: SavedComment | None = None
    instead_of: tuple[str, ...] = ()


class DecisionForm:
    def __init__(self, fields: object, cohort: GradedCohort) -> None:
        if not isinstance(fields, dict):
            raise GraderError("The request is not a form. Load the page again.")
        self._fields: dict[str, Any] = fields
        self._cohort = cohort

    def proposals(self) -> list[Proposal]:
        """Only one, unless an item is taken off several lines."""
        digests, seen = self._texts("students"), frozenset(map(str, self._get("seen", [])))
        kind = self._text("kind")
        if kind == "keep":
            return [self._kept(digests, seen)]
        if kind not in ("comment", "add-item", "toggle-item"):
            return [Proposal(self._action(), digests, seen)]
        saved, saving = self._saved_comment()
        comment = decisions.Comment("", self._get("file", ""), self._get("line", 0), saved.key)
        if kind == "toggle-item" and (uses := self._uses(comment, digests)):
            return [Proposal(decisions.Undo(each), digests, seen) for each in uses]
        return [Proposal(comment, digests, seen, saved if saving else None)]

    def _uses(self, item: decisions.Comment, digests: Mapping[str, str]) -> list[str]:
        """The decisions that gave it: at that line, or with none, anywhere. Empty unless all have it."""

        def gave_it(action: Action) -> bool:
            return action == item if item.file else getattr(action, "saved", None) == item.saved

        standing = self._cohort.ledger().standing
        found = [
            [each.id for each in standing(name) if gave_it(each.action) and each.students[name] == digest]
            for name, digest in digests.items()
        ]
        return list(dict.fromkeys(each for own in found for each in own)) if all(found) else []

    def student(self) -> str:
        """Any member stands for a group, since they have the same files."""
        digests = self._texts("students")
        if len(set(digests.values())) != 1:
            raise GraderError("An edited copy is of one submission.")
        return next(iter(digests))

    def files(self) -> dict[str, bytes]:
        """Those that the tutor changed in the editor."""
        submission = self._cohort.student(self.student()).for_staff.result.submission
        return changed_files(editable(submission, self._cohort.assignment), self._texts("files"))

    def _action(self) -> Action:
        match self._text("kind"):
            case "mark":
                return decisions.GiveMark(self._get("criterion", ""), self._number("marks", "The mark"))
            case "accept-repair" | "accept-logic" as kind:
                files = self.files() if "files" in self._fields else {}
                logic = kind == "accept-logic"
                return decisions.AcceptRepair(self._penalty(), self._text("reason"), files, logic=logic)
            case "change-penalty":
                return self._with_new_penalty()
            case "refuse-repair":
                return decisions.RefuseRepair(self._text("reason"))
            case "adjust":
                return decisions.Adjust(self._number("marks", "The adjustment"), self._text("reason"))
            case "dismiss":
                return decisions.Dismiss(self._text("flag"))
            case "saved-comment":
                return replace(
                    self._saved(self._text("key")), text=self._text("text"), deduction=self._deduction()
                )
            case "delete-comment":
                return replace(self._saved(self._text("key")), deleted=True)
            case "drop-case":
                return decisions.DropCase(self._get("case", ""), self._text("reason"))
            case "undo":
                return decisions.Undo(self._text("decision"))
            case kind:
                raise GraderError(f"There is no decision of the kind {kind!r}.")

    def _penalty(self) -> Fraction:
        return self._number("penalty", "The penalty", blank="0", unit="%") / 100

    def _with_new_penalty(self) -> Action:
        """For the edit that is accepted now. Where only the policy accepts one, it is the grader's repair."""
        actions = (each.action for each in self._cohort.student(self.student()).current)
        accepted = next((each for each in actions if isinstance(each, AcceptRepair)), AcceptRepair())
        return replace(accepted, penalty=self._penalty(), reason=self._text("reason") or accepted.reason)

    def _kept(self, digests: Mapping[str, str], seen: frozenset[str]) -> Proposal:
        """To keep a decision is to make it again, for the present work of those whom it was for."""
        screens = {name: self._cohort.student(name) for name in digests}
        found = {
            name: each
            for name, one in screens.items()
            for each in one.out_of_date
            if each.id == self._text("decision")
        }
        if not found:
            raise GraderError("That decision is no longer out of date. Load the page again.")
        name, decision = next(iter(found.items()))
        action, screen = decision.action, screens[name]
        if isinstance(action, decisions.Comment) and action.file and screen.earlier:
            line = line_now(screen.earlier, screen.for_staff.result.submission, action.file, action.line)
            action = replace(action, file=action.file if line else "", line=line)
        instead_of = () if decision.is_from_a_file else (decision.id, *decision.replaces)
        return Proposal(action, {name: digests[name] for name in found}, seen, instead_of=instead_of)

    def _saved(self, key: str) -> SavedComment:
        """As it is now, whatever the page showed."""
        if key not in (saved := self._cohort.ledger().saved_comments):
            raise GraderError("That comment has been withdrawn.")
        return saved[key][0]

    def _saved_comment(self) -> tuple[SavedComment, bool]:
        """Every comment is saved for reuse. Also says whether this one is new."""
        if key := self._text("saved"):
            return self._saved(key), False
        new = SavedComment(self._text("text"), self._deduction())
        if new.deduction or self._text("kind") == "add-item":  # a mere remark marks no criterion
            new = replace(new, criterion=self._get("criterion", ""))
        for first, *others in self._cohort.ledger().saved_comments.values():
            if not others and replace(first, key=new.key) == new:
                return first, False
        return new, True

    def _deduction(self) -> Fraction:
        return abs(self._number("deduction", "The deduction", blank="0"))  # -1 can only mean 1 off

    def _number(self, name: str, called: str, blank: str = "", unit: str = "") -> Fraction:
        typed = self._text(name)
        text = (
            fold(typed).replace("\N{MINUS SIGN}", "-").replace(",", ".").removesuffix(unit).strip() or blank
        )
        if not _NUMBER.fullmatch(text):
            raise GraderError(f"{called} must be a number, not {typed[:40]!r}.")
        return Fraction(text)

    def _text(self, name: str) -> str:
        return self._get(name, "").strip()

    def _texts(self, name: str) -> dict[str, str]:
        return {key: str(value) for key, value in self._get(name, dict[str, object]()).items()}

    def _get(self, name: str, default: T) -> T:
        value: T = self._fields.get(name, default)
        if type(value) is not type(default):
            raise GraderError(f"The form's {name} cannot be understood. Load the page again.")
        return value


class Posts:
    def __init__(self, cohort: GradedCohort, tutor: str, pages: Pages) -> None:
        self._cohort, self._tutor, self._pages = cohort, tutor, pages
        self._runs = Runs(cohort)

    def preview(self) -> dict[str, str]:
        proposal = self._form().proposals()[0]
        changes = self._cohort.preview(proposal.action, proposal.digests, proposal.seen, proposal.saving)
        html = self._pages.render(
            "preview.html",
            title=describe(proposal.saving or proposal.action, self._cohort.ledger()),
            named=len(proposal.digests),
            changes=changes,
            queue=self._pages.last_queue(),
        )
        return {"html": html}

    def decide(self) -> dict[str, str]:
        for each in self._form().proposals():
            made = self._cohort.decide(
                self._tutor, each.action, each.digests, each.seen, each.digests, each.saving, each.instead_of
            )
        work = self._cohort.student(next(iter(made.students))) if getattr(made.action, "file", "") else None
        text = describe(
            made.action, self._cohort.ledger(), work.for_staff.result.submission if work else None
        )
        if left_out := len(each.digests) - len(made.students):
            text += f", leaving out {counted(left_out, 'student')} with nothing to grade"
        return {"id": made.id, "text": text}

    def run(self) -> dict[str, str]:
        form = self._form()
        return {"run": self._runs.start(form.student(), form.files())}

    def progress(self, name: str) -> dict[str, object]:
        run = self._runs.look(name)
        html = run.report and self._pages.render("run.html", **student_values(run.report))
        return {"done": run.done, "cases": run.cases, "html": html}

    def stop(self, name: str) -> dict[str, str]:
        self._runs.stop(name)
        return {}

    def _form(self) -> DecisionForm:
        return DecisionForm(request.get_json(), self._cohort)
