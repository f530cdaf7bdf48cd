"""Suites that start the student's program."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the limit holds where code is confined")

RIGHT = "print(int(input()) * 2)"
TESTS = """
    import os, subprocess, sys
    def output(command, **options):
        return subprocess.run(command, input="21", capture_output=True, text=True, **options).stdout
    def test_by_path():
        assert output([sys.executable, "lab.py"]) == "42\\n"
    def test_by_name():
        assert output(["python3", "lab.py"], timeout=2) == "42\\n"
    def test_through_a_shell():
        assert os.system("echo 21 | python lab.py | grep -qx 42") == 0
"""


@pytest.mark.parametrize("flags", [("--reference", "solution.py"), ()], ids=["reference", "no reference"])
def test_import_allows_the_processes_that_the_tests_need(imported, flags):
    files = {"test_lab.py": TESTS} | ({"solution.py": RIGHT} if flags else {})
    library = imported(files, "test_lab.py", "--module", "lab", *flags)
    assert (library.status, library.assignment.limits.processes) == (0, 8), library.said
    assert "8 child processes" in library.said
    assert library.grade(RIGHT).passed
    assert library.grade("print(41)").score == 0


def test_it_allows_none_that_the_reference_does_not_need(imported):
    files = {"test_lab.py": "import subprocess, lab\ndef test_it(): assert lab.x", "solution.py": "x = 1"}
    assert imported(files, "test_lab.py", "--reference", "solution.py").assignment.limits.processes == 0
