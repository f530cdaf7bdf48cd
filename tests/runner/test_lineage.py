"""What a forked case inherits, and what it must not."""

import json

import pytest
import tiny

from grader.runner.pool import Runner
from grader.runner.run_and_mark import grade_many, grade_one
from grader.runner.worker.case.json_text import as_json

# It joins the two halves only to search, so that its own text does not hold the word.
SEARCH = """
    import gc
    def solve():
        gc.unfreeze()
        held = gc.get_referents(*gc.get_objects())
        held += gc.get_referents(*[each for each in held if type(each) in (dict, tuple)])
        word = b"".join([b"WATER", b"MARK"])
        return any(type(each) is bytes and each is not word and word in each for each in held)
"""


def test_a_case_inherits_its_own_submission_and_no_earlier_one(confined):
    assignment = tiny.assignment(tiny.case("solve()"))
    marked = tiny.submission(SEARCH + "    # WATERMARK\n", "marked")
    with Runner(jobs=1) as one_worker:
        results = [grade_one(assignment, each, one_worker) for each in (marked, tiny.submission(SEARCH))]
    assert [each.cases[0].steps[0].outcome.returned for each in results] == ["True", "False"]


def test_the_process_that_forks_cases_imports_nothing_of_the_students(confined):
    """Python imports `resource` each time that it waits for a child."""
    work = tiny.submission("def solve(): return 1", resource="import os\nos._exit(3)")
    cases = [tiny.case(tiny.step("solve()", returns="1"), name=str(n), stdin=str(n)) for n in range(4)]
    assert all(result.passed for result in grade_many(tiny.assignment(*cases), [work], confined))


def test_a_fork_is_spared_the_supervisors_modules(confined):
    source = "import sys\ndef solve(): return sys.modules.keys() & {'json', 'binascii', 'worker.supervisor'}"
    assert tiny.outcome(confined, source).returned == "set()"


def test_a_library_that_the_submission_names_is_imported_ahead(confined):
    source = "import sys\nahead = 'collections.abc' in sys.modules\nfrom collections.abc import Sized"
    assert tiny.outcome(confined, source, "ahead").returned == "True"


@pytest.mark.parametrize("value", [None, True, False, -(10**30), 'é"\\\n\ud800😀', [], {"a": [{"": 0}, "b"]}])
def test_a_record_reads_back_as_it_was(value):
    text = as_json(value)
    assert text.isascii()
    assert repr(json.loads(text)) == repr(value)
