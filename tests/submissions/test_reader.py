"""Finding the file to grade, and what goes with it."""

import errno
import io
import os
import subprocess
import sys
import tarfile
from dataclasses import replace

import pytest
from downloads import RIGHT, TALLY, WRONG, kinds, write_tree, zipped

from grader.model.errors import GraderError
from grader.submissions import infer_assignment, read_submission
from grader.submissions.tree import is_safe

ANY_NAME = replace(TALLY, name="any", file=None)
OTHER = replace(TALLY, name="other", file=None, defines=("Other",))


@pytest.fixture
def read(tmp_path):
    return lambda files, at="", task=TALLY: read_submission(write_tree(tmp_path, files) / at, task)


@pytest.mark.parametrize(
    ("files", "entry", "folder", "notes"),
    [
        ({"tally.py": RIGHT, "test.py": "from tally import *"}, "tally.py", "", []),
        ({"a/b/tally.py": RIGHT}, "tally.py", "a/b", []),
        ({"tally-1.py": RIGHT}, "tally.py", "", []),
        ({"tally (2).py": RIGHT}, "tally.py", "", []),
        ({"tally/__init__.py": "from .core import *", "tally/core.py": RIGHT}, "__init__.py", "tally", []),
        ({"tally.py": "from core import *", "core.py": RIGHT}, "tally.py", "", []),
        ({"tally.py": "class Taly: pass", "notes.py": ""}, "tally.py", "", []),
        ({"tally.py": RIGHT, "copy/tally.py": RIGHT}, "tally.py", "", []),
        ({"a/tally.py": RIGHT, "b/tally.py": RIGHT}, "tally.py", "a", []),
        ({"tally.py": RIGHT, "pyvenv.cfg": ""}, "tally.py", "", []),
        ({"mine.py": RIGHT, "test.py": "import mine"}, "mine.py", "", ["wrong-file-name"]),
        ({"Tally.py": RIGHT}, "Tally.py", "", ["wrong-file-name"]),
        ({"TALLY.PY": RIGHT}, "tally.py", "", ["wrong-file-name"]),
        ({"only.py": "class Taly: pass"}, "only.py", "", ["wrong-file-name"]),
        ({"tally.py": "# to do", "mine.py": RIGHT}, "mine.py", "", ["wrong-file-name", "other-candidates"]),
        ({"tally.py": RIGHT, "old.py": WRONG}, "tally.py", "", ["other-candidates"]),
        ({"tally.py": RIGHT, "final/tally.py": WRONG}, "tally.py", "", ["other-candidates"]),
        ({"tally(1).py": RIGHT, "old/tally.py": WRONG}, "tally.py", "", ["other-candidates"]),
        ({"Tally.py": RIGHT, "old/tally.py": WRONG}, "Tally.py", "", ["wrong-file-name", "other-candidates"]),
        ({"tally(1)(2)-1.py": RIGHT}, "tally.py", "", []),
        ({"tally.ipynb": "{}", "test.py": "import tally"}, None, "", ["unreadable"]),
        ({"tally.py": RIGHT, "broken.zip": "PK"}, "tally.py", "", ["unreadable"]),
        ({"a/tally.py": RIGHT, "b/tally.py": WRONG}, None, "", ["several-candidates"]),
        ({"one.py": RIGHT, "two.py": WRONG}, None, "", ["several-candidates"]),
        ({"tally-1.py": RIGHT, "tally-2.py": WRONG}, None, "", ["several-candidates"]),
        ({"one.py": "", "two.py": ""}, None, "", ["no-code", "code-not-run"]),
        ({"work.7z": "7z", "test.py": ""}, None, "", ["unreadable", "code-not-run"]),
        ({"tally.py": "# starter", "work.rar": "Rar"}, "tally.py", "", ["unreadable"]),
        ({"tally.py": b"'words.gz'\n" + RIGHT, "words.gz": ""}, "tally.py", "", []),
        ({"broken.zip": "PK"}, None, "", ["unreadable"]),
        ({".git/tally.py": RIGHT, "v/pyvenv.cfg": "", "v/lib/tally.py": RIGHT}, None, "", ["no-code"]),
    ],
)
def test_which_file_is_graded(read, files, entry, folder, notes):
    submission = read(files)
    assert (submission.entry, submission.folder, kinds(submission)) == (entry, folder, notes)


STARTER = b"class Tally:\n    pass\n"


@pytest.mark.parametrize(
    ("files", "task", "entry", "notes"),
    [
        ({"mine.py": RIGHT}, ANY_NAME, "mine.py", []),
        ({"mine.py": RIGHT}, TALLY, "mine.py", ["wrong-file-name"]),
        ({"work/tally.py": RIGHT}, TALLY, "tally.py", []),
        ({"tally (1).py": RIGHT}, TALLY, "tally.py", []),
        ({"mine.py": RIGHT}, replace(TALLY, defines=()), "mine.py", ["wrong-file-name"]),
        ({"tally.txt": RIGHT}, TALLY, None, ["no-code", "code-not-run"]),
        ({"answer.ipynb": "{}"}, TALLY, None, ["unreadable"]),
        ({"one.py": RIGHT, "two.py": WRONG}, TALLY, None, ["several-candidates"]),
    ],
)
def test_an_untouched_starter_is_no_candidate(read, tmp_path, files, task, entry, notes):
    saved_again = b"\xef\xbb\xbf# Written by s1\r\n" + STARTER.replace(b"\n", b"\r\n") + b"\r\n"
    files = {"starter.py": STARTER, "work/tally.py": saved_again} | {f"work/{k}": v for k, v in files.items()}
    submission = read(files, at="work", task=replace(task, starter=tmp_path / "starter.py"))
    assert (submission.entry, kinds(submission)) == (entry, notes)
    assert entry is None or submission.files[entry] == RIGHT


@pytest.mark.parametrize(
    ("starter", "beside"),
    [(STARTER, {"test.py": "import tally", "task.md": STARTER}), (b"from core import *", {"core.py": RIGHT})],
)
def test_the_starter_is_graded_if_it_is_all_the_work_or_runs_it(read, tmp_path, starter, beside):
    files = {"starter.py": starter, "work/tally.py": starter} | {f"work/{k}": v for k, v in beside.items()}
    submission = read(files, at="work", task=replace(TALLY, starter=tmp_path / "starter.py"))
    assert (submission.entry, submission.notes) == ("tally.py", ())


def test_a_tie_says_what_to_do(read):
    [note] = read({"one.py": RIGHT, "two.py": WRONG}).notes
    assert "one.py, two.py. Hand in only the one" in note.text


@pytest.mark.parametrize(("name", "cause"), [("a.ipynb", "damaged"), ("a.pdf", "document"), ("a.rar", "zip")])
def test_what_came_in_place_of_code_is_named(read, name, cause):
    for submission in read({name: "x"}), read({name: "x"}, at=name):
        note = submission.notes[0]
        assert submission.entry is None and name in note.text and cause in note.text


@pytest.mark.parametrize(
    "source",
    [
        b"\xef\xbb\xbf" + RIGHT,
        b"# one\r" + RIGHT.replace(b"\n", b"\r"),
        b"# coding: cp1251\r\n# \xff\xfe\r\n" + RIGHT,
        RIGHT.decode().encode("utf-16"),
        b"if True:\n    class Tally (object):\n  def broken(",
        b"Tally = type('Tally', (), {})",
    ],
)
def test_source_is_recognised_and_kept_as_bytes(read, source):
    submission = read({"mine.py": source, "test.py": "# class Tally:\nclass TallyTest: pass"})
    assert submission.files[submission.entry] == source


def test_with_no_set_name_the_file_that_builds_on_another_is_graded(read):
    submission = read(
        {"base.py": WRONG, "main.py": "import base\nclass Tally(base.Tally): pass"}, task=ANY_NAME
    )
    assert (submission.entry, kinds(submission)) == ("main.py", [])


def test_a_named_file_brings_only_what_it_asks_for(read):
    source = "import os, one as two\nfrom pkg import (\n  a,\n)\n# from classmate\nopen('data/t.txt')\n"
    wanted = {"tally.py": source, "one.py": "x = 1; import deep", "deep.py": ""}
    wanted |= {"pkg/__init__.py": "", "pkg/a.py": "from . import b", "pkg/b.py": ""}
    wanted |= {"data/t.txt": ""}
    unwanted = {"classmate.py": RIGHT, "diary.txt": "", "Documents/one.py": ""}
    assert set(read(wanted | unwanted, at="tally.py").files) == set(wanted)


def test_a_flat_file_cannot_import_a_classmate(read):
    files = {"z1.py": "import helper\nfrom z2 import *", "z2.py": RIGHT, "helper.py": ""}
    assert set(read(files, at="z1.py").files) == {"z1.py", "helper.py"}


def test_a_library_inside_the_folder_stays_out_of_the_submission(read, tmp_path):
    task = replace(TALLY, sources=(tmp_path / "lib/cases.yaml",), reference=tmp_path / "lib/model.py")
    source = b"import lib.model\n'lib/cases.yaml', 'lib/own.txt'\n" + WRONG
    submission = read(
        {"tally.py": source, "lib/cases.yaml": "", "lib/model.py": RIGHT, "lib/own.txt": ""}, task=task
    )
    assert (set(submission.files), submission.notes) == ({"tally.py", "lib/own.txt"}, ())
    assert read({}, at="lib", task=task).entry == "model.py"


def test_an_untidy_folder_gives_its_small_neighbours_and_all_that_is_imported(read):
    wanted = {"tally.py": b"import big\n" + RIGHT, "big.py": "#" * 500_000, "plugin.py": "", "t1.txt": "1"}
    unwanted = {
        "film.txt": "x" * 500_000,
        "check.pyz": zipped({"tally.py": WRONG}),
        ".env": "",
        "r/a.html": "",
    }
    submission = read(wanted | unwanted)
    assert (set(submission.files), kinds(submission)) == (set(wanted), [])


def test_a_renamed_sibling_gets_its_name_back_once(read):
    submission = read({"tally-1.py": "from helper import *", "helper-2.py": RIGHT})
    assert submission.files == {"tally.py": b"from helper import *", "helper.py": RIGHT}


def test_two_copies_of_a_sibling_are_flagged(read):
    submission = read({"tally.py": b"import helper\n" + RIGHT, "helper-1.py": "1", "helper-2.py": "2"})
    assert kinds(submission) == ["other-candidates"]


@pytest.mark.parametrize(("name", "mode"), [("w.tar", "w"), ("w.tar.gz", "w:gz")])
def test_tar_archives(read, name, mode):
    buffer, info = io.BytesIO(), tarfile.TarInfo("./wörk/tally.py")
    info.size = len(RIGHT)
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        archive.addfile(info, io.BytesIO(RIGHT))
    submission = read({name: buffer.getvalue()}, at=name)
    assert (submission.id, submission.files, submission.folder) == ("w", {"tally.py": RIGHT}, f"{name}/wörk")


@pytest.mark.parametrize(
    ("files", "entry", "notes"),
    [
        ({"tally.py": "print(1)", "other.py": "def (): pass"}, "tally.py", []),
        ({"mine.py": "print(1)"}, "mine.py", ["wrong-file-name"]),
        ({"one.py": "", "two.py": ""}, None, ["no-code", "code-not-run"]),
    ],
)
def test_with_nothing_to_define_the_name_decides(read, files, entry, notes):
    submission = read(files, task=replace(TALLY, defines=()))
    assert (submission.entry, kinds(submission)) == (entry, notes)


def test_a_data_file_whose_name_is_in_a_local_encoding_is_flagged(read):
    data = zipped({"w/tally.py": "'词表.txt'\n".encode() + RIGHT, "w/XXXX.txt": ""})
    [note] = read({"w.zip": data.replace(b"XXXX", "词表".encode("gbk"))}).notes
    assert note.kind == "garbled-names" and "词表.txt" in note.text


@pytest.mark.parametrize(
    "name", ["aux.py", "AUX", "nul.tar.gz", "com1.txt", "LPT².py", "con .py", "a.py.", "a "]
)
def test_the_names_that_windows_reserves(name):
    assert not is_safe(name) and is_safe(f"x{name}x")


@pytest.mark.parametrize(
    ("windows", "source", "kept", "notes"),
    [
        (True, b"", {"tally.py"}, []),
        (False, b"", {"tally.py"}, []),
        (True, b"import aux, con.a\n", {"tally.py"}, ["unreadable", "unreadable"]),
        (False, b"import aux, con.a\n", {"tally.py", "aux.py", "con/a.py"}, []),
    ],
)
def test_a_reserved_name_is_kept_only_where_it_is_used_and_can_be(
    read, monkeypatch, windows, source, kept, notes
):
    monkeypatch.setattr("grader.submissions.tree.ON_WINDOWS", windows)
    # In an archive, so that no such name is ever opened.
    submission = read({"w.zip": zipped({"tally.py": source + RIGHT, "aux.py": "", "con/a.py": ""})})
    assert (set(submission.files), kinds(submission)) == (kept, notes)


@pytest.mark.parametrize("name", ["tally.py", "words.txt", "w.zip"])
@pytest.mark.parametrize("number", [errno.EIO, errno.EMFILE, errno.EACCES])
def test_a_fault_of_the_machine_is_not_taken_for_the_works(read, monkeypatch, name, number):
    def open_but_one(path):
        if path.endswith(name):
            raise OSError(number, os.strerror(number))
        return open(path, "rb")

    files = {"tally.py": b"'words.txt'\n" + RIGHT, "words.txt": ""}
    monkeypatch.setattr("grader.submissions.tree._open", open_but_one)
    with pytest.raises(GraderError, match=r"machine failed|no permission"):
        read({name: zipped(files)} if name == "w.zip" else files)


def test_a_path_that_does_not_exist(tmp_path):
    with pytest.raises(GraderError, match=r"Cannot read .*absent\.py"):
        read_submission(tmp_path / "absent.py", TALLY)


def test_a_plain_folder_needs_no_archive_or_cohort_code(tmp_path):
    code = "import sys, downloads as d, grader.submissions as i;"
    code += "i.read_submission('.', d.TALLY); print(*sys.modules)"
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    folder = write_tree(tmp_path, {"tally.py": RIGHT})
    loaded = subprocess.check_output(
        [sys.executable, "-c", code], cwd=folder, env=environment, text=True
    ).split()
    assert not {"grader.submissions.archives", "grader.submissions.download"} & set(loaded)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"tally.py": ""}, "tally"),
        ({"Tally.ipynb": "{}"}, "tally"),
        ({"x/y.zip": zipped({"a.py": "class Other: pass"})}, "other"),
        ({"tally.py": RIGHT, "last-week/a.py": "class Other: pass"}, "tally"),
        ({f"c/{n}/tally.py": RIGHT for n in range(5)} | {"c/lost.py": "class Other: pass"}, "tally"),
    ],
)
def test_inferring_the_assignment(tmp_path, files, name):
    assert infer_assignment(write_tree(tmp_path, files), [TALLY, OTHER]).name == name


@pytest.mark.parametrize("files", [{"a.py": ""}, {"tally.py": RIGHT, "a.py": "class Other: pass"}])
def test_doubt_about_the_assignment_is_an_error(tmp_path, files):
    with pytest.raises(GraderError, match="--assignment"):
        infer_assignment(write_tree(tmp_path, files), [TALLY, OTHER])
