"""The order of work, on a made-up pool so that nothing depends on a clock."""

import json
import random
import threading

import pytest
import tiny

from grader.model.observation import Machine
from grader.runner.pool import fault
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.store import Store

CASES = [tiny.case(tiny.step(str(n), returns=str(n)), name=f"n{n}") for n in range(12)]
ASSIGNMENT = tiny.assignment(*CASES)


def reply(end="finished", returned=None, loads=True, seconds=0.01):
    setup = {"returned": "None"} if loads else {}
    outcomes = [{"returned": returned}] if returned != "" else []
    return {
        "format": 2,
        "end": end,
        "detail": "",
        "seconds": seconds,
        "stderr": "",
        "setup": setup,
        "outcomes": outcomes,
    }


class ScriptedPool:
    """A submission's source is JSON that gives the cases, or "import", that do not simply pass."""

    machine = Machine("3.11.0", "linux", {}, "none", {})
    fingerprint = "scripted"

    def __init__(self, jobs=2, seed=None):
        self.jobs, self.ran = jobs, []
        self._random = None if seed is None else random.Random(seed)

    def submit(self, batch, done, slow=None):
        batch, replies = json.loads(batch), []
        script = json.loads(batch["program"]["files"]["task.py"])
        for case in batch["cases"]:
            name = case["steps"][0]["expression"] if case["steps"] else "import"
            self.ran.append((script["name"], name))
            how = script.get(name, 0.01)
            if how == "fault":
                replies += fault("a disk failed")
            elif how == "timeout":
                limit = batch["program"]["limits"]["seconds"]
                replies.append(reply("timeout", None if case["steps"] else "", bool(case["steps"]), limit))
            else:
                replies.append(reply(returned=name if case["steps"] else "", seconds=how))
            if isinstance(how, str) or (self._random and self._random.random() < 0.2):
                break
        if self._random:
            threading.Timer(self._random.random() / 500, done, [replies]).start()
        else:
            done(replies)


def student(name, **script):
    return tiny.submission(
        json.dumps({"name": name} | {k.removeprefix("n"): v for k, v in script.items()}), name
    )


def verdicts(result):
    return "".join(case.verdict[0] for case in result.cases)


def test_every_case_gets_its_time_by_default():
    result = grade_one(ASSIGNMENT, student("slow", n2="timeout", n5="timeout"), ScriptedPool())
    assert verdicts(result) == "pptpptpppppp"


def test_a_submission_that_times_out_goes_to_the_back():
    cohort = [student("slow", n0="timeout"), *(student(f"quick{n}") for n in range(9))]
    pool, seen = ScriptedPool(), []
    order = [each.submission.id for each in grade_many(ASSIGNMENT, cohort, pool, on_progress=seen.append)]
    assert order[-1] == "slow"
    assert pool.ran[-11:] == [("slow", str(n)) for n in range(1, 12)]
    estimate = next(each for each in seen if each.only_slow_left)
    assert estimate.slow == 1
    assert 0 < estimate.seconds_left <= 11 * 30 / pool.jobs
    assert seen[-1].cases_done == 10 * 12


@pytest.mark.parametrize("seed", range(12))
def test_the_cut_falls_in_library_order_whatever_the_scheduling(seed):
    slow = student("slow", n3="timeout", n4="timeout", n8="timeout", n10="timeout")
    cohort = [student("a"), slow, student("b", n11="timeout")]
    results = grade_many(ASSIGNMENT, cohort, ScriptedPool(1 + seed % 6, seed), max_timeouts=3)
    by_id = {each.submission.id: each for each in results}
    assert {name: verdicts(each) for name, each in by_id.items()} == {
        "a": "pppppppppppp",
        "slow": "pppttppptnnn",
        "b": "pppppppppppt",
    }
    assert by_id["slow"].score * 12 == 6
    assert [note.kind for note in by_id["slow"].notes] == ["cut-short"]


@pytest.mark.parametrize("others", [0, 5])
def test_an_import_that_hangs_is_paid_for_once(others):
    pool = ScriptedPool()
    cohort = [student("hangs", **{"import": "timeout"}), *(student(str(n)) for n in range(others))]
    (result,) = [each for each in grade_many(ASSIGNMENT, cohort, pool) if each.submission.id == "hangs"]
    assert [run for run in pool.ran if run[0] == "hangs"] == [("hangs", "import")]
    assert (verdicts(result), result.score) == ("t" * 12, 0)


def test_a_case_that_ends_near_the_limit_is_flagged():
    result = grade_one(ASSIGNMENT, student("close", n1=24.0, n2=23.9, n3="timeout"), ScriptedPool())
    assert [case.case.id for case in result.cases if case.near_limit] == ["n1"]
    assert "near-limit" in [note.kind for note in result.notes]


def regrade(folder, work, assignment=ASSIGNMENT, fresh=False, **changes):
    """The result, and the cases that had to run for it."""
    pool = ScriptedPool()
    vars(pool).update(changes)
    with Store(folder, fresh) as store:
        (result,) = grade_many(assignment, [work], pool, store=store)
    return result, {name for _, name in pool.ran}


EVERYTHING = {"import", *map(str, range(12))}


def test_only_what_changed_runs_again(tmp_path):
    work = student("a")
    first, ran = regrade(tmp_path, work)
    assert ran == EVERYTHING
    assert regrade(tmp_path, work) == (first, set())
    corrected = tiny.case(tiny.step("0", returns="99"), name="renamed")
    result, ran = regrade(tmp_path, work, tiny.assignment(corrected, tiny.case("40"), rubric={"only": 8}))
    assert (result.score, ran) == (4, {"40"})


@pytest.mark.parametrize(
    "change",
    [
        {"work": student("edited")},
        {"fresh": True},
        {"fingerprint": "numpy was installed"},
        {"assignment": tiny.assignment(*CASES, limits={"memory_mb": 100})},
        {"assignment": tiny.assignment(*CASES, files={"shared": ""})},
    ],
)
def test_whatever_could_change_an_observation_runs_it_again(tmp_path, change):
    regrade(tmp_path, student("a"))
    assert regrade(tmp_path, **{"work": student("a")} | change)[1] == EVERYTHING


@pytest.mark.parametrize(("seconds", "again"), [(30, set()), (60, {"1"}), (10, {"1", "2"})])
def test_a_new_time_limit_reruns_the_cases_that_it_could_change(tmp_path, seconds, again):
    work = student("slow", n1="timeout", n2=20.0)
    regrade(tmp_path, work)
    assert regrade(tmp_path, work, tiny.assignment(*CASES, limits={"seconds": seconds}))[1] == again


def test_a_fault_of_the_grader_gives_no_mark_and_is_not_kept(tmp_path):
    work = student("unlucky", n11="fault")
    result, _ = regrade(tmp_path, work)
    assert (result.score, result.final, result.cases[11].verdict) == (None, None, "grader-error")
    assert "a disk failed" in result.notes[0].text
    assert regrade(tmp_path, work)[1] == {"11"}
