"""Whether a student with nothing to grade can be given 0, or some work that was found may yet be theirs."""

from collections.abc import Sequence

from grader.course.enrolment import OTHER_NAME, person_of
from grader.course.marks import Marks
from grader.course.matching import Matching
from grader.course.people import Person, described
from grader.course.roster import Roster
from grader.submissions.wording import listed


class LooseWork:
    """The work whose owners are not all known."""

    def __init__(self, roster: Roster, marks: Marks, matching: Matching) -> None:
        self._strays = marks.has_stray_work
        self.groups = _canvas_groups(roster, marks, matching)
        handed_in = [number for number, mark in enumerate(marks.students) if mark.handed_in]
        unplaced = [number for number in handed_in if number not in matching.rows]
        # If most of the work fits no row, the sheet's ids are not the download's, and they rule nobody out.
        ids_fit = len(unplaced) <= len(handed_in) / 2
        has_groups = any(each.group or not each.name for each in roster.people)
        self._by_kinds: dict[frozenset[str], str] = {}  # one such submission for each set of kinds of id
        for number in unplaced:
            if ids_fit and number in matching.doubts:
                continue  # its rows are known, and are left for that reason
            student = marks.students[number].student
            kinds = set(student.identifiers) if ids_fit else set()
            kinds.discard("folder")  # typed by someone, and perhaps mistyped
            if has_groups:
                kinds.discard("moodle_id")  # it may be a group's
            self._by_kinds.setdefault(frozenset(kinds), described(student.id, student.name))

    def why_not_zero(self, person: Person) -> str | None:
        for kinds, who in self._by_kinds.items():
            # Work that has an id of a kind that this row has too, and yet fitted no row, is someone else's.
            if kinds.isdisjoint(person.identifiers):
                return f"work that was given to no row, such as {who}, may be this student's"
        if self._strays:
            return "an entry of the download that belongs to no one may be this student's"
        if self.groups:
            return f"this student may be in a group, such as {listed(self.groups, most=1)}"
        return None


def _canvas_groups(roster: Roster, marks: Marks, matching: Matching) -> Sequence[str]:
    """Canvas files a group's work under the group's name and one member's id, and names no other member."""
    if "canvas_id" not in roster.columns:
        return []
    groups = []
    for number, rows in matching.rows.items():
        mark, row = marks.students[number], roster.people[rows[0]]
        other_name = mark.has_note(OTHER_NAME.kind) or person_of(mark.student).is_named_unlike(row)
        if other_name and number not in matching.loosely:
            groups.append(f"that of {described(row.id, row.name)}")
    return groups
