"""The result.json of a custom grader in Classroom 50."""

import os
from datetime import datetime, timezone
from fractions import Fraction

from grader.feedback.report import Report
from grader.model.errors import GraderError
from grader.model.results import rounded
from grader.reports.formats.entries import entries
from grader.reports.results_json import Json

VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def classroom50_document(report: Report) -> Json:
    """Its scores are whole numbers. They are in hundredths of a mark, so that nothing is rounded away."""
    if report.result.score is None:
        raise GraderError(str(report.result.fault))  # only an exit status can say that there is no mark
    if lacking := [name for name in VARIABLES.values() if not os.environ.get(name)]:
        raise GraderError(
            f"Classroom 50's runner sets {', '.join(lacking)}, and --format classroom50 needs them."
        )

    def points(marks: Fraction) -> int:
        return round(rounded(marks) * 100)

    def test(name: str, passed: bool, earned: Fraction = Fraction(), worth: Fraction = Fraction()) -> Json:
        return {"test-name": name, "passed": passed, "score": points(earned), "max-score": points(worth)}

    marks = (
        test(f"Marks for {each.criterion}", each.earned == each.worth, each.earned, each.worth)
        for each in report.marks
    )
    return {
        "schema": "classroom50/result/v1",
        **{key: os.environ[name] for key, name in VARIABLES.items()},
        "review": os.environ.get("REVIEW_URL") or os.environ["COMMIT_URL"],
        "datetime": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",  # the runner puts the commit's there
        "score": points(report.result.score),
        "max-score": points(report.out_of),
        "tests": [*marks, *(test(each.name, each.result.passed) for each in entries(report))],
    }
