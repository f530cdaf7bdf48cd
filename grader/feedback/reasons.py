"""Each reason for which a mark needs a human: its title, and what to do next."""

from typing import NamedTuple


class Reason(NamedTuple):
    title: str
    advice: str  # whole sentences; `code` stands between backticks


_MARK_IT = "To give a mark yourself, even a 0, add an adjustment in `grader review` or in the policy."
_DISMISS = "Then dismiss this in `grader review`, or with `dismiss` in the policy."
_SAY_WHOSE = "Say whose work it is with `is` in the policy, and grade again."

# By kind, which is that of a Note wherever there is one. The most urgent come first.
REASONS = {
    "grader-error": Reason("The grader failed", "Fix the cause and grade again."),
    "conflict": Reason("Staff disagree", "Agree on one decision, and remove the other."),
    "decision-lapsed": Reason(
        "A decision is out of date",
        "Look at the new work, and keep or remove each decision in `grader review`. To keep one in the "
        "policy or a sheet, give the digest at the foot of the student's page as its `submission`.",
    ),
    "decisions-unplaced": Reason(
        "A decision may be this student's",
        "Grade with the roster that was used when it was made, or keep or remove it in `grader review`.",
    ),
    "decision-missing": Reason(
        "A saved comment has not arrived",
        "Get the missing file of decisions from the tutor who saved it, or remove the comment.",
    ),
    "repair-pending": Reason("The search for a repair has not ended", "Let `grader grade` run to its end."),
    "awaiting-tutor": Reason("A tutor's mark is awaited", "Give it in `grader review`, or in a sheet."),
    "code-not-run": Reason(
        "Code was handed in, but not run",
        f"Name the file to grade with `file` in the policy, or accept an edited copy. {_MARK_IT}",
    ),
    "unreadable": Reason(
        "Handed in, but not all of it could be read",
        f"Open the upload yourself. Put a readable copy in the download, and grade again. {_MARK_IT}",
    ),
    "refused": Reason(
        "Handed in, but past a limit",
        f"Take what is not the work out of your copy of the upload, and grade again. {_MARK_IT}",
    ),
    "several-candidates": Reason(
        "Several files could be the work", "Name the one to grade with `file` in the policy, and grade again."
    ),
    "reopened": Reason(
        "Reopened, so the work is not in the download",
        f"Fetch the earlier attempt from the platform, add it to the download, and grade again. {_MARK_IT}",
    ),
    "not-in-download": Reason(
        "Handed in, but not in the download",
        f"Download the submissions again with no filter, and grade again. {_MARK_IT}",
    ),
    "uncertain-match": Reason("A submission may be this student's", _SAY_WHOSE),
    "late-in-doubt": Reason(
        "The lateness is in doubt",
        "State `platform_zone` in the policy, or give the student's `submitted` time there.",
    ),
    "failed-by-most": Reason(
        "Cases that almost everybody fails",
        "Check each against the task. If it is wrong or unfair, mend it in the library and grade again.",
    ),
    "zero": Reason(
        "Marks of zero",
        f"Look at each before the marks go out, since a slip can cost everything. {_MARK_IT}",
    ),
    "repair": Reason(
        "A small repair earns marks",
        "Each was run, and has changed no mark. Accept or refuse it in `grader review` or in the policy.",
    ),
    "repair-broken": Reason("An edited copy does not load", "Correct that copy, and grade again."),
    "no-repair": Reason(
        "A repair is accepted, but none was found",
        "Accept an edited copy in its place, or remove the decision.",
    ),
    "missing-package": Reason(
        "A package is missing",
        "If the task allows it, install it and grade again. If it is the student's own file, ask for it.",
    ),
    "confinement": Reason(
        "The sandbox refused something that the program tried",
        "Read what it tried. If the task needs that, the mark may be too low. If not, ask why it was tried.",
    ),
    "did-not-load": Reason("The program could not be loaded", f"Read the error. {_MARK_IT}"),
    "not-on-roster": Reason("Graded, but not on the roster", _SAY_WHOSE),
    "no-student": Reason("Graded, but nobody is named as its author", _SAY_WHOSE),
    "other-name": Reason(
        "Handed in under another name", "Check who handed it in, and confirm that with `is` in the policy."
    ),
    "late-disputed": Reason(
        "The platform and the policy disagree on lateness",
        "If the policy is wrong, give the student an `extension` or a `submitted` time there.",
    ),
    "late-without-time": Reason(
        "Late, but with no penalty", "Give the policy a `due` time, and the student a `submitted` time."
    ),
    "draft": Reason(
        "A draft was graded", f"If drafts do not count, take the marks off with an adjustment. {_DISMISS}"
    ),
    "earlier-attempt": Reason(
        "An earlier attempt was graded", "Check on the platform that this is the attempt that counts."
    ),
    "other-candidates": Reason(
        "Another file could be the work", "Name the right one with `file` in the policy, and grade again."
    ),
    "garbled-names": Reason(
        "File names could not be read", "Unpack the upload with its own encoding, and grade again."
    ),
    "wrong-file-name": Reason(
        "The file has the wrong name", f"It lost no marks for that. Any penalty is an adjustment. {_DISMISS}"
    ),
    "too-large": Reason(
        "The file is over the size limit",
        f"It lost no marks for that. Any penalty is an adjustment. {_DISMISS}",
    ),
    "look-alike": Reason(
        "Identical but for comments, layout and names",
        "This is a reason to look, and no proof. Read the code side by side. Students are told nothing of "
        "it. To find partial copies, give the output of `grader collect` to JPlag or Dolos.",
    ),
    "cut-short": Reason(
        "Cut short after too many timeouts",
        "The cases that were not run earned nothing. Grade again without `--max-timeouts` to run them.",
    ),
    "timeout": Reason(
        "Timeouts",
        "See where the time went. If the limit is too tight, grade again with a longer `--timeout`.",
    ),
    "near-limit": Reason(
        "Close to the time limit", "Another machine could give another mark. Consider a longer `--timeout`."
    ),
    "same-answer": Reason(
        "The same answer for different inputs", "Read the code, since any marks here may come from a guess."
    ),
    "no-submission": Reason(
        "Nothing was handed in, which earns zero",
        "Check for an extension or a withdrawal. `grader export --missing zero` writes these zeros.",
    ),
    "hidden-only": Reason(
        "Public cases passed but hidden ones failed",
        "These students had no warning. Check that the task states what those cases test.",
    ),
}


def reason_for(kind: str) -> Reason:
    """A kind of note that is not in the table is still shown."""
    return REASONS.get(kind) or Reason(kind.replace("-", " ").capitalize(), "Read the note on each page.")


def urgency(kind: str) -> int:
    """Lower for the more urgent. A kind that is not in the table ranks with the timeouts."""
    return list(REASONS).index(kind if kind in REASONS else "timeout")
