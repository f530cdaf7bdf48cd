"""A suite -> a draft. The suite's own runner lists the tests, confined, and says what marks each has."""

import json
import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment.suite import needs_of
from grader.authoring.importer.discovery import Found
from grader.authoring.importer.draft import Draft, Entries, Remark
from grader.authoring.importer.suite_files import Layout, lay_out
from grader.authoring.importer.weights import Collected, add_cases
from grader.model.assignment import Assignment, Limits
from grader.model.errors import GraderError
from grader.model.submission import Submission
from grader.model.suite import Suite
from grader.runner.batches import Inputs
from grader.runner.extra_runs import observe_each
from grader.runner.pool import Pool
from grader.runner.suites import COLLECTION, SuiteRun, solution_submission

FOLDER = "suite"
LIMITS = Limits(processes=8)  # a file of tests may start a program as it loads
# With no solution, the tests are collected on a module that has whatever they ask of it.
STAND_IN = b"""\
from unittest.mock import MagicMock
def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return MagicMock(name=name)
"""


def from_suite(found: Found, modules: Sequence[str], reference: Path | None, pool: Pool) -> Draft:
    layout = lay_out(found, modules, reference and reference.resolve())
    draft = Draft(layout.module, solution=layout.beside, left_out=list(found.left_out))
    draft.files = {f"{FOLDER}/{path}": content for path, content in layout.files.items()}
    settings: Entries = {"folder": FOLDER, "runner": found.runner}
    if layout.student_folder:
        settings["student_folder"] = layout.student_folder
    if layout.student_modules:
        settings["student_modules"] = layout.student_modules
    draft.settings["suite"] = settings
    described = _collect(found, layout, reference, pool)
    draft.left_out += [Remark(each["id"], "it is skipped") for each in described if "error" in each]
    add_cases(draft, found, [Collected.of(each) for each in described if "error" not in each])
    return draft


def _collect(found: Found, layout: Layout, reference: Path | None, pool: Pool) -> list[Entries]:
    file = f"{layout.module}.py"
    suite = Suite(found.root, found.runner, layout.student_folder, tuple(layout.student_modules))
    suite = replace(suite, files=layout.files, tests=tuple(layout.test_files))
    assignment = Assignment("", found.root, "", (), {}, (), file, suite=suite, limits=LIMITS)
    assignment = replace(assignment, suite=replace(suite, needs=needs_of(assignment)))
    inputs = Inputs.of_test(SuiteRun.of(assignment, hidden=True), COLLECTION)

    def collect(files: Mapping[str, bytes]) -> list[Entries]:
        submission = Submission("reference", {**stand_ins, **files}, file)
        (observation,) = observe_each(assignment, submission, [inputs], pool)
        if observation.end == "grader-error":
            advice = "If students write it, name each of their modules with a --module of its own."
            raise GraderError(f"{observation.detail} {advice}")
        return [json.loads(outcome.returned or "") for outcome in observation.outcomes]

    stand_ins = {f"{name}.py": STAND_IN for name in (layout.module, *layout.student_modules)}
    solutions = [solution_submission(each, assignment) for each in (reference, layout.beside) if each]
    attempts = [solutions[0].files] if reference else [*(each.files for each in solutions), stand_ins]
    for files in attempts:
        described = collect(files)
        errors = [each for each in described if "error" in each and not each["skipped"]]
        if not errors:
            has_rows = any(each["id"].endswith("]") for each in described)
            return _with_stable_ids(described, collect(files)) if has_rows else described
    causes = "".join(f"\n  {posixpath.normpath(each['id'])}: {each['error']}" for each in errors)
    advice = "" if reference else "\nIf they need a solution in order to load, name one with --reference."
    raise GraderError(f"{found.runner} could not load the tests, so nothing was written.{causes}{advice}")


def _with_stable_ids(described: list[Entries], again: list[Entries]) -> list[Entries]:
    """Rows that are drawn at random have other ids in each run, so they go by their position."""
    ids = {each["id"] for each in again}
    changing = {each["id"].partition("[")[0] for each in described if each["id"] not in ids}
    return [
        each | {"id": each.get("by_position", each["id"])}
        if each["id"].partition("[")[0] in changing
        else each
        for each in described
    ]
