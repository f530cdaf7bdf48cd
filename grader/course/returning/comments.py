"""The short text for a sheet's column of comments, which Moodle and Blackboard read as HTML."""

import html
import re
from dataclasses import dataclass

from grader.course.columns import column_headed
from grader.course.returning.wording import in_short
from grader.course.roster import Roster
from grader.course.sheet import Row
from grader.feedback.report import Report
from grader.reports.terminal import printable

# A later export finds its own text by these, even after the platform has flattened and wrapped it.
_START, _END = "From the grader:", "(End of the summary.)"
_EARLIER = re.compile(
    f"(?:<p>)?{re.escape(_START)}.*?{re.escape(_END)}(?:</p>)?".replace("\\ ", r"\s+"), re.DOTALL
)


@dataclass(frozen=True)
class CommentColumn:
    text: int
    format: int | None  # Blackboard's, which says how to read the text

    @classmethod
    def of(cls, roster: Roster) -> "CommentColumn | None":
        for heading in ("Feedback comments", "Feedback to Learner"):
            if (number := column_headed(roster, heading)) is not None:
                return cls(number, column_headed(roster, "Feedback Format"))
        return None

    def cells(self, row: Row, report: Report, postscript: str) -> dict[int, str]:
        """What staff wrote on the platform stays, ahead of the summary."""
        kept = _EARLIER.sub("", row[self.text]).strip()
        is_html = self.format is not None and row[self.format].upper() == "HTML"
        # A sheet that `export` filled holds HTML too, where Moodle's own download holds plain text.
        if kept and not is_html and not row[self.text].endswith(f"{_END}</p>"):
            kept = _paragraph(kept.splitlines())
        lines = [_START, *in_short(report), *filter(None, [postscript]), _END]
        cells = {self.text: kept + _paragraph(lines)}
        if self.format is not None:
            cells[self.format] = "HTML"
        return cells


def _paragraph(lines: list[str]) -> str:
    return "<p>" + "<br>".join(html.escape(printable(line.expandtabs(4))) for line in lines) + "</p>"
