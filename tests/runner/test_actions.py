"""The set-up, the steps, and the channels of their outcomes."""

import pytest
import tiny

from grader.runner.run_and_mark import grade_one


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("sys.exit()", 0),
        ("exit(3)", 3),
        ("sys.exit(True)", 1),
        ("sys.exit(-1)", 255),
        ("sys.exit(256)", 0),
        ("sys.exit('No such file')", 1),
        ("sys.exit('0')", 1),
        ("os._exit(7)", 7),
        ("os.abort()", None),
        ("1 / 0", None),
        ("0", None),
    ],
)
def test_the_exit_status_is_what_a_shell_would_see(confined, code, status):
    assert tiny.outcome(confined, f"import os, sys\ndef solve(): {code}").exit_status == status


def test_an_exit_during_the_set_up_has_its_status(confined):
    result = grade_one(tiny.assignment(tiny.case("1")), tiny.submission("print('Bye'); exit(2)"), confined)
    assert (result.blocker.end, result.setup.printed, result.setup.exit_status) == ("finished", "Bye\n", 2)


def test_with_no_names_to_define_nothing_is_imported(confined):
    case = tiny.case(tiny.step("word * 2", returns="'haha'"), given={"word": "ha"})
    result = grade_one(tiny.assignment(case, defines=()), tiny.submission("print(1 / 0)"), confined)
    assert result.passed
