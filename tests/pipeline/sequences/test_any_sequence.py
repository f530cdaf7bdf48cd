"""Whatever staff do, in any order and stopped anywhere, every output gives the right mark or none.

For a longer search: SEQUENCES=200 SEQUENCES_SEED=7 pytest tests/pipeline/sequences
"""

import os
import signal
import sys
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from pipeline.sequences import rulebook
from pipeline.sequences.classroom import (
    NAMES,
    Classroom,
    assert_from_one_run,
    assert_right,
    in_files,
    write_library,
)
from pipeline.sequences.rulebook import ADJUSTMENTS, DEDUCTIONS, PROGRAMS, REFUSED
from pipeline.sequences.stopping import every_moment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and confinement")
RIGHT, HALF, SLIP = NAMES
FIFTH = Fraction(1, 5)
FLAGS = ["--no-repairs", "--no-repairs", "--fresh", "--reveal", "--max-timeouts=1"]
STYLE = [Fraction(1), Fraction(3, 2), Fraction(2)]


@pytest.fixture(scope="module")
def new_class(tmp_path_factory, command):
    library = write_library(tmp_path_factory.mktemp("library") / "tiny")
    return lambda: Classroom(tmp_path_factory.mktemp("class"), library, command)


def is_whole(staff):
    return not staff.room.stopped


class Staff(RuleBasedStateMachine):
    """Each rule draws its details from one generator, since the simplest choices would test little."""

    def __init__(self, room):
        super().__init__()
        self.room = room

    @initialize(random=st.randoms(use_true_random=True))
    def begin(self, random):
        self.random = random
        self.room.inputs.repair_penalty = random.choice([None, FIFTH])
        self.grade()

    @invariant()
    def every_output_is_right(self):
        self.room.check()

    @rule()
    def grade(self):
        flags = set(self.random.sample(FLAGS, self.random.randrange(3)))
        self.room.grade(*sorted(flags), stop=self._stop(1 / 5 if self.room.stopped else 1 / 2, 28))

    @rule()
    def resubmit(self):
        self.room.resubmit(self._student(), self.random.choice(list(PROGRAMS)), self.random.random() < 0.3)
        self.grade()

    @rule()
    def change_the_policy_or_the_roster(self):
        inputs = self.room.inputs
        inputs.repair_penalty = self.random.choice([None, FIFTH, Fraction(1, 2)])
        inputs.roster ^= self.random.random() < 0.5
        self.room.give_times()
        self.grade()

    @rule()
    def write_in_the_policy_or_the_sheet(self):
        """Mostly to deal with entries that are out of date, or marks would end up held for good."""
        room = self.room
        for word in list(room.inputs.words):
            if room.inputs.work[word.student].version not in word.versions or self.random.random() < 0.2:
                room.strike_out(word)
                if word.kind == "mark" and self.random.random() < 0.8:
                    room.write_down(word.student, "mark", Fraction(self.random.randrange(9), 4))
        room.write_down(self._student(), "adjust", self.random.choice(list(ADJUSTMENTS)))
        self.grade()

    @precondition(is_whole)
    @rule()
    def decide(self):
        before = self.room.marks()
        self.room.decide("here", *self._decision())
        self.room.refresh(before, self._stop(1 / 4, 10))

    @precondition(is_whole)
    @rule()
    def decide_apart_and_merge(self):
        before, decision = self.room.marks(), self._decision()
        self.room.decide("away", *decision)
        self.room.decide("here", *self.random.choice([decision, self._decision()]))
        if self.random.random() < 0.7:
            self.room.merge()
        self.room.refresh(before, self._stop(1 / 4, 10))

    @precondition(lambda staff: is_whole(staff) and staff._standing())
    @rule()
    def undo(self):
        before = self.room.marks()
        on_held = [each for each in self._standing() if rulebook.HELD in before[each.student]]
        self.room.undo(self.random.choice(on_held or self._standing()))
        self.room.refresh(before, self._stop(1 / 4, 10))

    def _standing(self):
        return rulebook.standing(self.room.decisions, self.room.undone)

    def _student(self):
        return self.random.choice(list(NAMES))

    def _decision(self):
        student = self._student()
        answers = {"mark": STYLE, "adjust": list(ADJUSTMENTS), "comment": list(DEDUCTIONS)}
        page = self.room.out / f"staff/{'z' * self.room.graded.roster}{student}.html"
        if self.room.graded.work[student].program == "slip" and 'id="repair"' in page.read_text("utf-8"):
            answers["repair"] = [REFUSED, Fraction(1, 10), Fraction(1, 2)]
        kind = self.random.choice(list(answers))
        return student, kind, self.random.choice(answers[kind])

    def _stop(self, chance, changes):
        how = self.random.choice([signal.SIGINT, signal.SIGKILL])
        return (how, self.random.randrange(changes)) if self.random.random() < chance else None


def test_random_sequences(new_class):
    rooms = []

    @seed(int(os.environ.get("SEQUENCES_SEED", "1")))
    def staff():
        rooms.append(new_class())
        return Staff(rooms[-1])

    options = settings(
        max_examples=int(os.environ.get("SEQUENCES", "4")),
        stateful_step_count=12,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(staff, settings=options)
    tally = sum((room.tally for room in rooms), Counter())
    print(tally)
    assert tally["given"] > tally["held"] > 0 and tally["stopped"] > 2


def test_a_regrade_that_is_killed_before_each_of_its_writes(new_class, tmp_path):
    room = new_class()
    room.grade("--no-repairs")
    room.inputs.repair_penalty, room.inputs.roster = FIFTH, True
    room.write_down(RIGHT, "adjust", "Untidy")
    moments = every_moment(room.arguments(), room.out, tmp_path)
    room.note_run(whole=False)
    assert len(moments) > 15
    for moment in moments:
        room.check(moment)
    room.note_run(whole=True)
    room.check()
    assert room.marks()[SLIP] == {Fraction("7.2")}


def test_an_update_after_decisions_that_is_killed_before_each_of_its_writes(new_class, tmp_path):
    room = new_class()
    room.grade()
    before = room.marks()
    room.decide("here", HALF, "adjust", "Appeal upheld")
    room.decide("here", SLIP, "repair", FIFTH)
    moments = every_moment(["review", "--refresh", room.out], room.out, tmp_path)
    assert len(moments) > 5
    for moment in moments:
        assert_from_one_run(in_files(moment), [before, room.marks()])
        assert_right(room.exported(moment), room.marks())
        assert_right(in_files(moment), room.marks())
    room.grade("--no-repairs")
    room.check()
