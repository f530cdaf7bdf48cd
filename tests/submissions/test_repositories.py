"""A folder of git clones: which commit is graded, and how late it is."""

import json
import shutil
import subprocess

import pytest
import tiny

import grader

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
RIGHT, HALF = "def solve(n):\n    return 2 * n\n", "def solve(n):\n    return 2 * n * (n < 3)\n"
POLICY = "format: 1\ndue: 2025-03-10 12:00\nzone: UTC\nlate: {per_day: 10%, of: earned, cut_off: 5 days}\n"


class Clone:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir(parents=True)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, day=1):
        names = dict.fromkeys(
            ("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_EMAIL"), "s"
        )
        time = {f"GIT_{who}_DATE": f"2025-03-{day:02}T11:00:00+00:00" for who in ("AUTHOR", "COMMITTER")}
        command = [shutil.which("git"), *arguments]
        return subprocess.check_output(command, cwd=self.folder, env=names | time, text=True).strip()

    def commit(self, day, text, file="task.py"):
        (self.folder / file).write_text(text)
        self.git("add", file)
        self.git("commit", "-qm", "Work", day=day)
        return self.git("rev-parse", "HEAD")


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "class/s")


@pytest.fixture
def graded(tmp_path):
    library = tiny.write_doubling(tmp_path / "library")

    def graded(policy=POLICY, listed=None):
        (tmp_path / "policy.yaml").write_text(policy)
        (tmp_path / "roster.csv").write_text(f"id,Submitted at\ns,{listed}\n")
        roster = tmp_path / "roster.csv" if listed else None
        options = {"policy": tmp_path / "policy.yaml", "roster": roster, "repairs": False}
        grader.grade(tmp_path / "class", library, out=tmp_path / "out", **options)
        return json.loads((tmp_path / "out/results.json").read_bytes())["submissions"][0]

    return graded


def held(record):
    return [each["kind"] for each in record["held"]]


def test_a_fix_after_the_cut_off_does_not_count(clone, graded, tmp_path):
    on_time = clone.commit(9, HALF)
    clone.commit(29, RIGHT)
    clone.git("gc", "-q")
    record = graded()
    assert (record["final"], record["commit"]) == (0.5, on_time)
    assert f"Commit {on_time[:10]}" in (tmp_path / "out/students/s.html").read_text()
    assert graded(POLICY + "students: {s: {due: 2025-03-30 12:00}}\n")["final"] == 1
    assert graded("format: 1\n")["final"] == 1


def test_only_a_change_to_the_graded_files_is_late(clone, graded):
    clone.commit(8, "TWO = 3\n", "helper.py")
    clone.commit(9, "from helper import TWO\n" + RIGHT.replace("2", "TWO"))
    fixed = clone.commit(12, "TWO = 2\n", "helper.py")
    clone.commit(14, "Thoughts", "notes.txt")
    record = graded()
    assert (record["final"], record["commit"]) == (0.8, fixed)


def test_a_merge_is_followed_to_the_commit_that_made_the_change(clone, graded):
    clone.commit(1, HALF)
    clone.git("checkout", "-qb", "side")
    fixed = clone.commit(9, RIGHT)
    clone.git("checkout", "-q", "main")
    clone.git("merge", "-q", "--no-ff", "side", "-m", "Merge", day=13)
    assert graded()["commit"] == fixed


def test_uncommitted_changes_are_graded_as_they_stand(clone, graded):
    clone.commit(9, HALF)
    (clone.folder / "task.py").write_bytes(HALF.replace("\n", "\r\n").encode())
    assert graded()["final"] == 0.5
    (clone.folder / "task.py").write_text(RIGHT)
    record = graded()
    assert (record["score"], held(record)) == (1, ["time-unknown"])
    assert graded(listed="2025-03-11 10:00")["final"] == 0.9


def test_a_time_that_contradicts_the_roster_or_the_history_holds_the_mark(clone, graded):
    clone.commit(9, RIGHT)
    assert graded(listed="2025-03-10 11:00")["final"] == 1
    assert held(graded(listed="2025-03-12 11:00")) == ["commit-in-doubt"]
    assert (
        graded(POLICY + "students: {s: {submitted: 2025-03-12 11:00}}\n", "2025-03-12 11:00")["final"] == 0.8
    )
    clone.commit(12, HALF)
    clone.commit(9, f"{RIGHT}\n")
    assert held(graded()) == ["commit-in-doubt"]


def test_nothing_that_a_repository_configures_is_run(clone, graded, tmp_path):
    clone.commit(9, "* filter=own\n", ".gitattributes")
    clone.commit(9, RIGHT)
    touch = f"touch {tmp_path / 'ran'}"
    for key in ("core.fsmonitor", "filter.own.clean", "filter.own.smudge"):
        clone.git("config", key, touch)
    assert graded()["final"] == 1
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("damage", ["objects", "alternates"])
def test_a_history_that_cannot_be_read_holds_the_mark(clone, graded, damage):
    commit = clone.commit(9, RIGHT)
    objects = clone.folder / ".git/objects"
    path = objects / commit[:2] / commit[2:] if damage == "objects" else objects / "info/alternates"
    path.unlink(missing_ok=True)
    path.write_text("../elsewhere")
    record = graded()
    assert (record["score"], held(record)) == (1, ["commit-in-doubt"])


def test_a_lost_head_is_damage_and_no_uncommitted_change(clone, graded):
    clone.commit(9, RIGHT)
    (clone.folder / ".git/HEAD").unlink()
    assert held(graded()) == ["commit-in-doubt"]


def test_classroom_50_gets_whole_numbers_and_a_status_of_0(command, tmp_path):
    work = tiny.write_cohort(tmp_path / "work", s=HALF) / "s"
    arguments = (
        "check",
        work,
        "--assignment",
        tiny.write_doubling(tmp_path / "library"),
        "--format",
        "classroom50",
    )
    assert "CLASSROOM" in command(*arguments).stderr
    names = "CLASSROOM", "ASSIGNMENT", "SUBMISSION_TAG", "COMMIT_URL", "RELEASE_URL"
    done = command(*arguments, env={name: name.lower() for name in names})
    result = json.loads(done.stdout)
    assert (done.returncode, result["score"], result["max-score"], result["review"]) == (
        0,
        50,
        100,
        "commit_url",
    )
    assert [(each["test-name"], each["passed"], each["score"]) for each in result["tests"]] == [
        ("Marks for only", False, 50),
        ("n1", True, 0),
        ("n3", False, 0),
    ]
