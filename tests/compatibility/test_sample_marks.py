"""Each sample of release 1.0 keeps its marks, and its verdict on each case of that release."""

import json
from pathlib import Path

import pytest

RELEASED = json.loads((Path(__file__).with_name("release-1.0") / "samples.json").read_bytes())
SAMPLES = [(name, student) for name, cohort in RELEASED["cohorts"].items() for student in cohort["students"]]


@pytest.mark.parametrize(("name", "student"), SAMPLES)
def test_a_sample_keeps_its_marks_and_verdicts(sample_reports, name, student):
    cohort = RELEASED["cohorts"][name]
    then = cohort["students"][student]
    now = sample_reports(name).students[student]

    verdicts = {case["id"]: case["verdict"] for case in now["cases"]}
    for case, character in zip(cohort["cases"].split(), then["verdicts"], strict=True):
        assert (case, verdicts[case]) == (case, RELEASED["verdicts"][character])
    assert now["criteria"] == then["criteria"]
    assert now["final_exact"] == then["mark"]
