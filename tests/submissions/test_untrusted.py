"""Whatever one student hands in, it stays in their submission and the others are read."""

import io
import os
import random
import stat
import tarfile
import zipfile

import pytest
from downloads import RIGHT, TALLY, WRONG, kinds, write_tree, zipped

from grader.course import open_course
from grader.submissions import archives, read_submission
from grader.submissions import tree as limits


@pytest.fixture
def read(tmp_path):
    """One student's files, read beside an ordinary classmate's."""

    def read(files):
        write_tree(tmp_path, {f"a/{name}": data for name, data in files.items()} | {"b/tally.py": WRONG})
        suspect, classmate = open_course(tmp_path, TALLY).submissions
        assert (classmate.files, classmate.notes) == ({"tally.py": WRONG}, ())
        return suspect

    return read


def nested(depth):
    return zipped({"tally.py": RIGHT} if depth == 1 else {"in.zip": nested(depth - 1)})


@pytest.mark.parametrize(
    "name", ["../b/tally.py", "/tally.py", "x/../../tally.py", "..\\tally.py", "C:\\tally.py"]
)
def test_a_path_that_leads_outside_is_not_read(read, name):
    submission = read({"w.zip": zipped({name: RIGHT})})
    assert (submission.files, kinds(submission)) == ({}, ["unreadable"])


def test_an_entry_of_the_download_cannot_climb_into_a_classmate(tmp_path):
    files = {"a/../b/tally.py": RIGHT, "b/tally.py": WRONG, "../c/tally.py": RIGHT}
    cohort = open_course(write_tree(tmp_path, {"d.zip": zipped(files)}) / "d.zip", TALLY)
    assert {each.id: each.files for each in cohort.submissions} == {"a": {}, "b": {"tally.py": WRONG}}
    assert kinds(cohort) == ["stray-entry", "stray-work"]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_links_and_pipes_on_disk_are_not_read(tmp_path):
    write_tree(
        tmp_path, {"a/tally.py": b"import helper, pkg, pipe\n" + RIGHT, "b/tally.py": WRONG, "c/x": ""}
    )
    for link, target in {
        "a/helper.py": "b/tally.py",
        "a/pkg": "b",
        "c/tally.py": "b/tally.py",
        "d": "b",
    }.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    os.mkfifo(tmp_path / "a/pipe.py")
    a, _, c, d = open_course(tmp_path, TALLY).submissions
    assert (list(a.files), c.files, d.files) == (["tally.py"], {}, {})
    assert all("link" in each.notes[0].text for each in (a, c, d))


def test_links_in_archives_are_not_read(read):
    zip_link, tar_link, buffer = zipfile.ZipInfo("tally.py"), tarfile.TarInfo("tally.py"), io.BytesIO()
    zip_link.external_attr = (stat.S_IFLNK | 0o777) << 16
    tar_link.type, tar_link.linkname = tarfile.SYMTYPE, "../b/tally.py"
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.addfile(tar_link)
    submission = read({"w.zip": zipped({zip_link: "../b/tally.py"}), "w.tar": buffer.getvalue()})
    assert (submission.files, kinds(submission)) == ({}, ["unreadable"] * 2)


def test_keys_can_always_be_written_to_a_disk(read):
    files = {
        "tally.py": b"import a\n'a.py/b.py'\n" + RIGHT,
        "a.py": "",
        "a.py/b.py": "",
        "x:y.py": "",
        "\x1b.py": "",
    }
    assert set(read({"w.zip": zipped(files | {"n" * 300 + ".py": ""})}).files) == {"tally.py", "a.py"}


def test_nesting_at_the_limit_is_read(read):
    assert read({"w.zip": nested(limits.NESTED_ARCHIVES)}).files == {"tally.py": RIGHT}


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: nested(limits.NESTED_ARCHIVES + 1), "archives nested more than 4"),
        (lambda: zipped({"d/" * 5000 + "tally.py": RIGHT}), "folders nested more than 32"),
        (lambda: zipped({str(n): "" for n in range(20_001)}, zipfile.ZIP_STORED), "more than 20,000 files"),
        (lambda: zipped({"tally.py": b"#" * (limits.CODE_BYTES + 1)}), "limit of 5 MB"),
        (
            lambda: zipped(
                {"tally.py": b"import a, b\n" + RIGHT} | dict.fromkeys(["a.py", "b.py"], "#" * 3_000_000)
            ),
            "5 MB",
        ),
        (lambda: zipped({f"{n:060000}": "" for n in range(600)}), "names is larger than 32 MB"),
        (lambda: zipped({f"{n}.zip": zipped({}) for n in range(100)}), "more than 100 archives"),
        (lambda: zipped({"tally.py": RIGHT}, zipfile.ZIP_BZIP2), "compressed by a method"),
    ],
)
def test_past_a_limit_that_submission_alone_is_refused(read, make, cause):
    submission = read({"w.zip": make()})
    assert submission.entry is None and cause in submission.notes[0].text


def test_an_archive_that_claims_too_much_is_refused_unread(read):
    data = bytearray(zipped({"bomb.zip": "x"}))
    size = data.index(b"PK\1\2") + 24
    data[size : size + 4] = (2**31).to_bytes(4, "little")
    assert "unpacks to more than 250 MB" in read({"w.zip": bytes(data)}).notes[0].text


def test_skipped_entries_count_towards_an_archives_own_limit(read, monkeypatch):
    monkeypatch.setattr(archives, "ARCHIVE_ENTRIES", 10)
    submission = read({"w.zip": zipped({f".git/{n}": "" for n in range(10)} | {"tally.py": RIGHT})})
    assert "more than 10 entries" in submission.notes[0].text


def test_bulk_below_the_graded_file_does_not_refuse_it(read):
    submission = read({"tally.py": RIGHT, "data.zip": zipped({str(n): "" for n in range(1000)})})
    assert (submission.entry, submission.notes) == ("tally.py", ())


def test_damage_anywhere_in_an_archive_gives_the_work_or_a_note(tmp_path):
    whole, chance = zipped({"w/in.zip": zipped({"tally.py": RIGHT})}, zipfile.ZIP_STORED), random.Random(1)
    for _ in range(300):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        submission = read_submission(write_tree(tmp_path, {"w.zip": bytes(data)}) / "w.zip", TALLY)
        assert submission.files == {"tally.py": RIGHT} or (submission.entry is None and submission.notes)
