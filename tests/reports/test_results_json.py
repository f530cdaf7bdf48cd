import json
from dataclasses import replace
from datetime import datetime, timezone
from fractions import Fraction

import pytest
from reports.shouting import (
    ASSIGNMENT,
    ECHO,
    FIRST_WORD,
    MACHINE,
    add,
    adjusted,
    case,
    contents,
    graded,
    missing,
    opened,
    prints,
    report,
    unmarked,
)

from grader import __version__
from grader.feedback.diagnosis import report_on
from grader.model.errors import GraderError
from grader.model.final import Adjustment
from grader.model.notes import Note
from grader.reports.check_folder import write_check
from grader.reports.results_json import check_document


def document(out, results, **options):
    report(out, results, **options)
    return json.loads((out / "results.json").read_bytes())


def test_it_records_what_an_appeal_needs(tmp_path):
    found = document(tmp_path, [], notes=[Note("stray-entry", "x belongs to no student.")])
    assert (found["format"], found["assignment"], found["max_score"]) == (1, "shouting", 10)
    assert (found["grader_version"], found["library_digest"]) == (__version__, ASSIGNMENT.digest)
    assert found["limits"]["seconds"] == 30
    assert found["machine"]["protections"] == {"no-network": True}
    assert found["notes"] == [{"kind": "stray-entry", "text": "x belongs to no student."}]
    assert found["submissions"] == []


def test_a_submission(tmp_path):
    when = datetime(2030, 1, 2, 3, 4, tzinfo=timezone.utc)
    result = graded(
        "z1", FIRST_WORD, name="A Name", identifiers={"email": "z1@example.org"}, submitted_at=when
    )
    result = adjusted(result, (Adjustment("Late", Fraction(-1, 3)),))
    [record] = document(tmp_path, [result])["submissions"]
    passed, failed, _ = record.pop("cases")
    assert record == {
        "id": "z1",
        "name": "A Name",
        "identifiers": {"email": "z1@example.org"},
        "digest": result.submission.digest,
        "file": "shout.py",
        "located": None,
        "logic_edit": None,
        "page": "students/z1.html",
        "score": 4,
        "final": 11 / 3,
        "final_exact": "11/3",
        "repair": None,
        "accepted_repair": None,
        "awaited": [],
        "held": [],
        "dismissed": [],
        "comments": [],
        "missing": False,
        "submitted_at": "2030-01-02T03:04:00+00:00",
        "criteria": {"words": 4, "phrases": 0},
        "notes": [],
        "adjustments": [{"reason": "Late", "amount": -1 / 3}],
        "leads": [{"topic": "", "failed": 1, "cases": 1, "cost": 3}],
    }
    assert passed == {"id": "one-word", "verdict": "passed"}
    assert (failed["verdict"], failed["earned"]) == ("failed", {"phrases": 0})
    [step] = failed["evidence"]["steps"]
    assert (step["expected"]["prints"], step["actual"]["prints"]) == ("GOOD DAY\n", "GOOD\n")


def test_missing_work_scores_zero_and_a_fault_of_the_grader_null(tmp_path):
    absent, faulty = document(tmp_path, [missing("a"), unmarked("b")])["submissions"]
    assert (absent["missing"], absent["score"]) == (True, 0)
    assert (faulty["missing"], faulty["score"], faulty["final"], faulty["final_exact"]) == (
        False,
        None,
        None,
        None,
    )


def test_a_flood_of_output_leaves_every_file_small(tmp_path):
    flood = prints(lambda text: "".join(f"{n} {text * 100}\n" for n in range(300)))
    report(tmp_path, [graded("a", flood, stderr="e" * 100_000)])
    assert max(map(len, contents(tmp_path).values())) < 100_000


def test_long_evidence_is_clipped_around_its_first_difference(tmp_path):
    long = replace(ASSIGNMENT, cases=(case("long", "a" * 5000 + "x" + "a" * 5000, "words"),))
    result = graded("a", prints(lambda text: text.upper().replace("X", "Y")), long)
    [step] = document(tmp_path, [result], assignment=long)["submissions"][0]["cases"][0]["evidence"]["steps"]
    assert step["expected"]["prints"] == "…" + "A" * 300 + "X" + "A" * 299 + "…"
    assert step["actual"]["prints"] == "…" + "A" * 300 + "Y" + "A" * 299 + "…"


def test_a_check_says_whether_its_figure_leaves_out_hidden_cases():
    public = ASSIGNMENT.public()
    assert check_document(report_on(public, graded("a", assignment=public), MACHINE))["public_only"] is True
    assert check_document(report_on(ASSIGNMENT, graded("a"), MACHINE))["public_only"] is False


def test_a_check_may_replace_an_earlier_check(tmp_path):
    write_check(tmp_path, report_on(ASSIGNMENT, graded("a", ECHO), MACHINE))
    page = write_check(tmp_path, report_on(ASSIGNMENT, graded("a"), MACHINE))
    [record] = json.loads((tmp_path / "results.json").read_bytes())["submissions"]
    assert (record["score"], tmp_path / record["page"]) == (10, page)


@pytest.mark.parametrize("finished", [True, False])
def test_a_check_does_not_write_over_a_cohort(tmp_path, finished):
    cohort = opened(tmp_path, ["a"])
    add(cohort, graded("a"))
    if finished:
        cohort.finish()
    before = contents(tmp_path)
    with pytest.raises(GraderError, match="holds the reports of a cohort"):
        write_check(tmp_path, report_on(ASSIGNMENT, graded("a", ECHO), MACHINE))
    assert contents(tmp_path) == before


@pytest.mark.parametrize("text", ['{"mine": 1}', "[]", "not JSON"])
def test_a_check_does_not_write_over_a_file_of_another_program(tmp_path, text):
    (tmp_path / "results.json").write_text(text)
    with pytest.raises(GraderError, match="Move it"):
        write_check(tmp_path, report_on(ASSIGNMENT, graded("a"), MACHINE))
