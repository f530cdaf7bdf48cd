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
from grader.review.code_editor import changed_files, editable
from grader.review.pages import Pages, describe

_NUMBER = re.compile(r"[+-]?(?:\d{1,9}(?:\.\d{0,9})?|\.\d{1,9})")
T = TypeVar("T")


@dataclass(frozen=True)
class Proposal:
    action: Action
    digests: Mapping[str, str] = field(default_factory=dict)  # by student, of the work that the tutor saw
    seen: frozenset[str] = frozenset()
    saving: SavedComment | None = None


class DecisionForm:
    def __init__(self, fields: object, cohort: GradedCohort) -> None:
        if not isinstance(fields, dict):
            raise GraderError("The request is not a form. Load the page again.")
        self._fields: dict[str, Any] = fields
        self._cohort = cohort

    def proposal(self) -> Proposal:
        digests, seen = self._texts("students"), frozenset(map(str, self._get("seen", [])))
        if self._text("kind") != "comment":
            return Proposal(self._action(), digests, seen)
        saved, saving = self._saved_comment()
        comment = decisions.Comment("", self._get("file", ""), self._get("line", 0), saved.key)
        return Proposal(comment, digests, seen, saved if saving else None)

    def student(self) -> str:
        students = list(self._texts("students"))
        if len(students) != 1:
            raise GraderError("An edited copy is of one submission.")
        return students[0]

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
                return SavedComment(self._text("text"), self._deduction(), self._text("key"))
            case "drop-case":
                return decisions.DropCase(self._get("case", ""), self._text("reason"))
            case "keep":
                return self._out_of_date()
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

    def _out_of_date(self) -> Action:
        """To keep a decision is to make it again, for the present work."""
        for decision in self._cohort.student(self.student()).out_of_date:
            if decision.id == self._text("decision"):
                return decision.action
        raise GraderError("That decision is no longer out of date. Load the page again.")

    def _saved_comment(self) -> tuple[SavedComment, bool]:
        """Every comment is saved for reuse. Also says whether this one is new."""
        saved = self._cohort.ledger().saved_comments
        if key := self._text("saved"):  # a reused one, as it is now, whatever the page showed
            if key not in saved:
                raise GraderError("That comment has been withdrawn.")
            return saved[key][0], False
        text, deduction = self._text("text"), self._deduction()
        for versions in saved.values():
            if [(each.text, each.deduction) for each in versions] == [(text, deduction)]:
                return versions[0], False
        return SavedComment(text, deduction), True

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

    def preview(self) -> dict[str, str]:
        proposal = self._form().proposal()
        changes = self._cohort.preview(proposal.action, proposal.digests, proposal.seen, proposal.saving)
        html = self._pages.render(
            "preview.html",
            title=describe(proposal.saving or proposal.action, self._cohort.ledger()),
            named=len(proposal.digests),
            changes=changes,
            places=self._pages.last_queue().by_id,
        )
        return {"html": html}

    def decide(self) -> dict[str, str]:
        proposal = self._form().proposal()
        made = self._cohort.decide(
            self._tutor, proposal.action, proposal.digests, proposal.seen, proposal.digests, proposal.saving
        )
        text = describe(made.action, self._cohort.ledger())
        if left_out := len(proposal.digests) - len(made.students):
            text += f", leaving out {counted(left_out, 'student')} with nothing to grade"
        return {"id": made.id, "text": text}

    def run(self) -> dict[str, str]:
        form = self._form()
        report = self._cohort.try_copy(form.student(), form.files())
        return {"html": self._pages.render("run.html", **student_values(report))}

    def _form(self) -> DecisionForm:
        return DecisionForm(request.get_json(), self._cohort)
