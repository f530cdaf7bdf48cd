"""What a mark alone does not say."""

from dataclasses import dataclass
from enum import Enum


class NoteKind(str, Enum):
    """The values are what results.json says, so they never change."""

    # Reading the download
    ATTEMPTS = "attempts"
    CODE_NOT_RUN = "code-not-run"
    COMMIT = "commit"
    COMMIT_IN_DOUBT = "commit-in-doubt"
    EARLIER_ATTEMPT = "earlier-attempt"
    ENCLOSING_FOLDER = "enclosing-folder"
    GARBLED_NAMES = "garbled-names"
    GROUP = "group"
    NO_CODE = "no-code"
    NO_STUDENT = "no-student"
    ONE_SUBMISSION = "one-submission"
    OTHER_CANDIDATES = "other-candidates"
    REFUSED = "refused"
    SEVERAL_CANDIDATES = "several-candidates"
    STRAY_ENTRY = "stray-entry"
    STRAY_WORK = "stray-work"
    UNCOMMITTED = "uncommitted"
    UNEXPORTED_ATTEMPTS = "unexported-attempts"
    UNREADABLE = "unreadable"
    WRONG_FILE_NAME = "wrong-file-name"

    # The roster
    CANVAS_GROUPS = "canvas-groups"
    DRAFT = "draft"
    MATCHED_LOOSELY = "matched-loosely"
    NO_SUBMISSION = "no-submission"
    NOT_IN_DOWNLOAD = "not-in-download"
    NOT_ON_ROSTER = "not-on-roster"
    OTHER_NAME = "other-name"
    REOPENED = "reopened"
    UNCERTAIN_MATCH = "uncertain-match"

    # Running and marking
    CONFINEMENT = "confinement"
    CUT_SHORT = "cut-short"
    DID_NOT_LOAD = "did-not-load"
    FAILED_CELL = "failed-cell"
    GRADER_ERROR = "grader-error"
    IMPORT_PRINTS = "import-prints"
    MISSING_PACKAGE = "missing-package"
    NEAR_LIMIT = "near-limit"
    NOT_SHOWN = "not-shown"
    TOO_LARGE = "too-large"
    UNCONFIRMED = "unconfirmed"

    # A kit on another machine than that of staff
    OTHER_CONFINEMENT = "other-confinement"
    OTHER_PACKAGE = "other-package"
    OTHER_PYTHON = "other-python"

    # Lateness
    EXTENSION = "extension"
    LATE = "late"
    LATE_DISPUTED = "late-disputed"
    LATE_IN_DOUBT = "late-in-doubt"
    LATE_WITHOUT_TIME = "late-without-time"
    NO_TIMES = "no-times"
    PAST_CUT_OFF = "past-cut-off"
    PLATFORM_ZONE = "platform-zone"
    TIME_UNKNOWN = "time-unknown"

    # Decisions
    AWAITING_TUTOR = "awaiting-tutor"
    CASES_DROPPED = "cases-dropped"
    CONFLICT = "conflict"
    SCALED = "scaled"
    DECISION_CUT_SHORT = "decision-cut-short"
    DECISION_MISSING = "decision-missing"
    DECISIONS_UNPLACED = "decisions-unplaced"
    NO_REPAIR = "no-repair"
    OUT_OF_DATE = "decision-lapsed"
    REPAIR_BROKEN = "repair-broken"
    REPAIR_PENDING = "repair-pending"
    REPAIR_REFUSED = "repair-refused"

    # Grading into a folder that holds reports
    EARLIER_RESULTS_UNREADABLE = "earlier-results-unreadable"
    EDITED_FILE_KEPT = "edited-file-kept"
    MARKS_LEFT_OUT = "marks-left-out"
    POLICY_LEFT_OUT = "policy-left-out"
    ROSTER_LEFT_OUT = "roster-left-out"

    __str__ = str.__str__


# With nothing to grade, each of these means that there may be work that nobody has seen.
UNSEEN_WORK = (
    NoteKind.SEVERAL_CANDIDATES,
    NoteKind.UNCERTAIN_MATCH,
    NoteKind.REFUSED,
    NoteKind.UNREADABLE,
    NoteKind.REOPENED,
    NoteKind.NOT_IN_DOWNLOAD,
    NoteKind.CODE_NOT_RUN,
)


@dataclass(frozen=True)
class Note:
    """Something a person should know about a submission. It never tells anything of a hidden case."""

    kind: NoteKind
    text: str  # plain text that stands alone
    needs_human: bool = True  # whether staff should look at it
