"""A decision in a few words."""

from datetime import datetime
from fractions import Fraction

from grader.course import decisions
from grader.course.decisions import Action
from grader.course.ledger import Ledger
from grader.feedback.reasons import reason_for
from grader.model.results import format_mark
from grader.model.text import clipped


def describe(action: Action, ledger: Ledger) -> str:
    match action:
        case decisions.GiveMark(criterion, marks):
            return f"Give {format_mark(marks)} for {criterion}"
        case decisions.AcceptRepair(penalty, reason, files):
            what = "an edited copy" if files else "the grader's repair"
            cost = f"less {format_mark(penalty * 100)}%" if penalty else "with no penalty"
            return f"Accept {what}, {cost}{_quoted(reason)}"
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
