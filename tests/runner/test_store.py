import json
import sqlite3
import zlib
from contextlib import closing

import pytest
import tiny

from grader import GraderError
from grader.runner.run_and_mark import grade_many
from grader.runner.store import FILE_NAME, Store

# Exactly what format 1 stores. Every later release must still open such a store.
FORMAT_1_REPLY = """{"end": "finished", "detail": "", "seconds": 0.5, "stderr": "note", "outcomes": [
    ["", "None", null], ["six\\n", null, [["KeyError", "Exception"], "6", [["task.py", 3, "solve", 1]]]]]}"""


def test_format_1_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database, database:
        database.execute("PRAGMA user_version = 1")
        database.execute("CREATE TABLE observations (program TEXT, inputs TEXT, time_limit REAL, reply BLOB)")
        row = ("program", "inputs", 30, zlib.compress(FORMAT_1_REPLY.encode()))
        database.execute("INSERT INTO observations VALUES (?, ?, ?, ?)", row)
    with Store(tmp_path) as store:
        assert store.load("program", 30) == {"inputs": json.loads(FORMAT_1_REPLY)}


def test_it_is_one_file(tmp_path):
    with Store(tmp_path) as store:
        store.save("program", 30, {"inputs": json.loads(FORMAT_1_REPLY)})
    assert [path.name for path in tmp_path.iterdir()] == [FILE_NAME]


def test_a_case_that_was_killed_twice_is_crashed_but_not_kept(confined, tmp_path):
    work = tiny.submission("import os\ndef solve(): os.kill(os.getpid(), 9)")
    for cases_run in (2, 1):  # the trial import is kept
        seen = []
        with Store(tmp_path) as store:
            (result,) = grade_many(
                tiny.assignment(tiny.case("solve()")), [work], confined, None, seen.append, store
            )
        assert (result.cases[0].verdict, seen[-1].cases_run) == ("crashed", cases_run)


def test_a_case_that_is_killed_once_is_run_again(portable, tmp_path):
    source = "import os\ndef solve(mark): os.path.exists(mark) or (os.mkdir(mark), os.kill(os.getpid(), 9))"
    assert tiny.outcome(portable, source, f"solve({str(tmp_path / 'mark')!r})").returned == "None"


def test_a_later_format_is_left_alone(tmp_path):
    tmp_path = tmp_path / "unlocked"  # a word that must not be taken for SQLite's
    tmp_path.mkdir()
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as database:
        database.execute("PRAGMA user_version = 2")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(GraderError, match="format 2, from a later grader"):
        Store(tmp_path, fresh=True)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_damaged_file_is_named_and_fresh_replaces_it(tmp_path):
    (tmp_path / FILE_NAME).write_bytes(b"not a database" * 100)
    with pytest.raises(GraderError, match=r"damaged.*--fresh"):
        Store(tmp_path)
    with Store(tmp_path, fresh=True) as store:
        assert store.load("program", 30) == {}


def test_a_second_run_waits_for_the_first(tmp_path):
    first = Store(tmp_path)
    first.save("program", 30, {"inputs": json.loads(FORMAT_1_REPLY)})
    waits = []
    with Store(tmp_path, waiting=lambda: waits.append(first.__exit__())) as second:
        assert list(second.load("program", 30)) == ["inputs"]
    assert len(waits) == 1
