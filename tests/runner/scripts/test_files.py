"""`from` brings files into a library, and `writes` judges those that a program leaves."""

import os

import pytest
import tiny

from grader import load_assignment
from grader.model.errors import GraderError
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.pool import open_runner
from grader.runner.run_and_mark import grade_one

BINARY = bytes(range(256)) + b"\r\n"
WRITES = "steps: [{script: [], writes: {out.txt: {from: want}}, marks: only}]"


@pytest.mark.parametrize("bench", ["runner", "portable"], indirect=True)
def test_bytes_go_in_and_come_out_unchanged(graded):
    source = "import sys; open('out.txt', 'wb').write(open('a/in', 'rb').read() + sys.stdin.buffer.read())"
    keys = f"files: {{a/in: {{from: data/in}}}}, stdin: {{from: data/in}}, {WRITES}"
    assert graded(source, keys, files={"data/in": BINARY, "want": BINARY * 2}).passed
    wrong = graded(source, keys, files={"want": BINARY + BINARY.replace(b"\r\n", b"\n")})
    assert "first differs at byte 514" in wrong.steps[0].mismatches[0].reason


def test_streams_saved_on_windows_are_the_same_text(graded):
    files = {"in": b"\xef\xbb\xbfa\r\nb\r\n", "out": b"\xef\xbb\xbf'a'\r\n'b'\r\n"}
    keys = "stdin: {from: in}, steps: [{script: [], prints: {from: out}, marks: only}]"
    assert graded("print(repr(input())); print(repr(input()))", keys, files=files).passed


@pytest.mark.parametrize("want", ["a\nb\n", "a\r\nb\r\n", "\ufeffa\nb"])
@pytest.mark.parametrize("written", ["a\nb\n", "a\r\nb\r\n", "a\r\r\nb\r\r\n"])
def test_line_ends_are_no_difference(want, written, graded):
    source = f"file = open('out.txt', 'w', newline=''); file.write({written!r})"  # and never closes it
    assert graded(source, WRITES, files={"want": want}).passed


@pytest.mark.parametrize(
    ("source", "actual"),
    [
        ("pass", "(no such file)"),
        ("import os; os.mkdir('out.txt')", "(no such file)"),
        ("open('out.txt', 'w').write('a' * 4_000_000)", "(too large to show)"),
        ("open('out.txt', 'w').write('b')", "b"),
        ("open('out.txt', 'wb').write(b'\\xe9')", "\ufffd"),
    ],
)
def test_a_wrong_file(source, actual, graded):
    result = graded(source, WRITES, files={"want": "a"})
    (mismatch,) = result.steps[0].mismatches
    assert (result.verdict, mismatch.label, mismatch.expected) == ("failed", "File out.txt", "a")
    assert mismatch.actual == actual


def test_each_step_sees_the_file_as_it_left_it(graded):
    steps = "[{script: [], writes: {log: x}}, {run: import task, writes: {log: xx}, marks: only}]"
    assert graded("with open('log', 'a') as file: file.write('x')", f"steps: {steps}").passed


def test_handing_in_the_file_earns_nothing(library, runner):
    assignment = load_assignment(library(f"- {{id: a, {WRITES}}}", files={"want": "a"}))
    submission = tiny.submission("pass")
    submission.files["out.txt"] = b"a"
    assert grade_one(assignment, submission, runner).score == 0


def test_an_expected_file_is_out_of_reach(library):
    assignment = load_assignment(library(f"- {{id: a, {WRITES}}}", files={"want": "the answer"}))
    copier = tiny.submission(
        f"import shutil; shutil.copyfile({str(assignment.folder / 'want')!r}, 'out.txt')"
    )
    assert "the answer" not in make_batch(assignment, copier, [Inputs.of(assignment, assignment.cases[0])])
    with open_runner(assignment, jobs=1) as runner:
        if runner.lacking:
            pytest.skip(runner.lacking)
        assert (
            grade_one(assignment, copier, runner).cases[0].steps[0].outcome.raised.name == "PermissionError"
        )


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("../outside", "stays in the library's folder"),
        ("link", "stays in the library's folder"),
        ("door/outside", "stays in the library's folder"),
        ("/outside", "stays in the library's folder"),
        ("absent", "does not exist"),
        (".", "is not a file"),
        ("large", "larger than 20 MB"),
    ],
)
def test_a_bad_path_is_refused_with_its_line(path, cause, library, tmp_path):
    (tmp_path / "outside").touch()
    folder = library(f"- {{id: a, stdin: {{from: {path}}}, steps: [{{script: []}}]}}", files={"large": ""})
    os.truncate(folder / "large", 20_000_001)
    (folder / "link").symlink_to(tmp_path / "outside")
    (folder / "door").symlink_to(tmp_path)
    with pytest.raises(GraderError, match=f"cases.yaml:2: .*{cause}"):
        load_assignment(folder)


@pytest.mark.parametrize(("changed", "runs_again"), [("shared", True), ("in", True), ("want", False)])
def test_the_digest_and_the_keys_follow_the_files(changed, runs_again, library):
    files = {"shared": BINARY, "in": BINARY, "want": BINARY}
    cases = f"- {{id: a, files: {{in: {{from: in}}}}, {WRITES}}}"

    def identity(files):
        assignment = load_assignment(library(cases, "files: {shared: {from: shared}}", files))
        program = program_key(assignment, tiny.submission(""), "")
        return assignment.digest, (program, Inputs.of(assignment, assignment.cases[0]).key)

    digest, keys = identity(files)
    new_digest, new_keys = identity(files | {changed: BINARY + b"!"})
    assert digest != new_digest
    assert (keys != new_keys) == runs_again
