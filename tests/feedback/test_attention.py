"""Who needs a human, and why."""

from dataclasses import replace
from fractions import Fraction

import pytest
from reports.shouting import ASSIGNMENT, ECHO, FIRST_WORD, adjusted, graded, missing, unmarked

from grader.feedback.attention import FlagCollector
from grader.feedback.problems import diagnose
from grader.model.final import Adjustment
from grader.model.notes import UNSEEN_WORK, Note
from grader.model.results import AcceptedRepair, Repair, RepairEdit

SIZE = "return sum(map(len, self.rows))"
BY_STAFF = (Adjustment("Marked by hand", Fraction(5), manual=True),)


def flags(*results, assignment=ASSIGNMENT):
    attention = FlagCollector(assignment)
    for result in results:
        attention.add(result, diagnose(assignment, result, reveal=True))
    return {finding.kind: finding for finding in attention.groups()}


def repaired(result):
    edit = RepairEdit("typo", "Call `upper`.", "shout.py", (2,))
    return replace(result, repair=Repair(result.submission, (edit,), "", Fraction(10), 10 - result.score))


def test_who_needs_a_human_the_most_urgent_first(tally, grade):
    close = grade(id="close")
    cohort = [
        grade(SIZE, SIZE + " + 1", id="ordinary"),
        grade("The sky", "the sky", id="slip-with-no-repair"),
        grade(SIZE, "return 7", id="guess"),
        grade(after="def (", id="broken"),
        grade('.count("*")', '.replace("****", "*").count("*")', id="public-only"),
        replace(close, cases=(replace(close.cases[0], near_limit=True), *close.cases[1:])),
    ]
    found = flags(*cohort, assignment=tally).values()
    assert [(each.kind, *each.students, each.entries[0].evidence[:4]) for each in found] == [
        ("zero", "broken", "prob"),
        ("near-limit", "close", "case"),
        ("same-answer", "guess", "prob"),
        ("hidden-only", "public-only", "case"),
    ]


def test_every_zero_is_listed_with_its_cause():
    cut_off = (Adjustment("Past the cut-off", Fraction(-10)),)
    found = flags(
        graded("wrong", ECHO),
        adjusted(graded("late", notes=(Note("past-cut-off", "Too late."),)), cut_off),
        missing("empty", notes=(Note("no-code", "It is empty."),)),
        missing("absent", notes=(Note("no-submission", "Nothing.", False),)),
        graded("partly", FIRST_WORD),
        unmarked("fault"),
    )
    assert {kind: each.students for kind, each in found.items()} == {
        "grader-error": ("fault",),
        "zero": ("empty", "late", "wrong"),
        "no-submission": ("absent",),
    }
    empty, late, _ = found["zero"].entries
    assert (empty.text, late.text) == ("It is empty.", "The work earned 10 marks. Past the cut-off.")


@pytest.mark.parametrize("kind", UNSEEN_WORK)
def test_unseen_work_is_no_zero_and_an_adjustment_settles_it(kind):
    unseen = missing("s", notes=(Note(kind, "Why."),))
    assert list(flags(unseen)) == [kind]
    assert flags(adjusted(unseen, BY_STAFF)) == {}


def test_an_adjustment_settles_a_zero_and_nothing_else():
    draft = (Note("draft", "A draft."),)
    assert list(flags(adjusted(graded("s", ECHO, notes=draft), BY_STAFF))) == ["draft"]
    assert list(flags(adjusted(repaired(graded("s", FIRST_WORD)), BY_STAFF))) == ["repair"]
    penalty = (Adjustment("Late", Fraction(0)),)
    assert list(flags(adjusted(graded("s", ECHO), penalty))) == ["zero"]


def test_a_drafts_flag_stays_until_it_is_dismissed():
    draft = graded("s", notes=(Note("draft", "A draft."),))
    assert list(flags(adjusted(draft, (Adjustment("No comments", Fraction(-1), manual=True),)))) == ["draft"]
    assert flags(replace(draft, dismissed=("draft",))) == {}


def test_a_near_miss_has_the_price_of_its_repair_until_that_is_accepted():
    result = graded("s", ECHO)
    found = flags(result, repaired(result))
    (entry,) = found["repair"].entries
    assert (entry.text, entry.evidence) == ("From 0 to 10 marks. Call `upper` (shout.py, line 2).", "repair")
    assert found["zero"].entries[0].text.endswith("With a repair it earns 10 marks.")
    accepted = AcceptedRepair("", Fraction(10), Fraction(), "A slip", by_staff=False)
    gain = (Adjustment("With the repair", Fraction(10)),)
    assert flags(adjusted(replace(repaired(result), accepted=accepted), gain)) == {}


def test_a_case_that_almost_everybody_fails():
    wrong = [graded(f"s{n}", FIRST_WORD) for n in range(4)]
    cases = dict(flags(*wrong, *wrong, graded("right"))["failed-by-most"].cases)
    assert cases["two-words"] == "Failed by 4 of the 5 programs that ran it and pass any case."
    assert "one-word" not in cases
    assert flags(*wrong) == {}


def test_a_note_of_an_unknown_kind_is_still_listed():
    (finding,) = flags(graded("s", notes=(Note("new-kind", "Odd."),))).values()
    assert (finding.title, finding.entries[0].text) == ("New kind", "Odd.")
