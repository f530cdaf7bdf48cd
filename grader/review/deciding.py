"""What the pages send: a decision, its preview, or a copy to run. Each answer is JSON."""

from flask import request

from grader.model.text import counted
from grader.reports.pages.student import student_values
from grader.review.desk import Desk
from grader.review.forms import Form
from grader.review.pages import Pages
from grader.review.wording import describe


class Deciding:
    def __init__(self, desk: Desk, tutor: str, pages: Pages) -> None:
        self._desk, self._tutor, self._pages = desk, tutor, pages

    def preview(self) -> dict[str, str]:
        proposal = self._form().proposal()
        changes = self._desk.preview(proposal.action, proposal.digests, proposal.seen, proposal.saving)
        html = self._pages.render(
            "preview.html",
            title=describe(proposal.saving or proposal.action, self._desk.ledger()),
            named=len(proposal.digests),
            changes=changes,
            places=self._pages.last_queue().by_id,
        )
        return {"html": html}

    def decide(self) -> dict[str, str]:
        proposal = self._form().proposal()
        made = self._desk.decide(
            self._tutor, proposal.action, proposal.digests, proposal.seen, proposal.digests, proposal.saving
        )
        text = describe(made.action, self._desk.ledger())
        if left_out := len(proposal.digests) - len(made.students):
            text += f", leaving out {counted(left_out, 'student')} with nothing to grade"
        return {"id": made.id, "text": text}

    def run(self) -> dict[str, str]:
        form = self._form()
        report = self._desk.try_copy(form.student(), form.files())
        return {"html": self._pages.render("run.html", **student_values(report))}

    def _form(self) -> Form:
        return Form(request.get_json(), self._desk)
