"""A digest of all that a page is made from. A page that already bears it need not be made again."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import grader
from grader.model.assignment import Assignment
from grader.model.observation import Observation
from grader.model.results import CaseResult
from grader.reporting.pages.student import View


class Stamper:
    def __init__(self, assignment: Assignment) -> None:
        folders = [Path(grader.__file__).parent / stage for stage in ("marking", "feedback", "reporting")]
        folders += [assignment.toolkit] if assignment.toolkit else []
        code = [path for folder in folders for path in sorted(folder.rglob("*")) if _is_source(path)]
        code += [assignment.reference] if assignment.reference and assignment.reference.is_file() else []
        common = _digest(grader.__version__, assignment.checks, *(path.read_bytes() for path in code))
        # Not even a digest of a hidden case goes into a page that hides them.
        self._base = {True: _digest(common, assignment), False: _digest(common, assignment.public())}

    def stamp(self, view: View) -> str:
        digest = hashlib.sha256(self._base[view.sees_hidden].encode())
        for part in _parts(view):
            digest.update(repr(part).encode())
        return digest.hexdigest()[:32]


def _parts(view: View) -> Iterator[object]:
    result, submission = view.result, view.result.submission
    yield view.audience, submission.digest, replace(submission, files={})
    yield result.criteria, result.score, result.notes, result.adjustments, _untimed(result.trial)
    yield from map(_case, result.cases)
    for each in view.explanations:
        yield each.problem.key, each.origin, each.size_before, each.failure.case, _case(each.failure.result)


def _case(result: CaseResult) -> object:
    """A case that passed shows nothing of what the program did."""
    return result.verdict, result.near_limit, None if result.passed else _untimed(result.observation)


def _untimed(seen: Observation | None) -> object:
    return seen and (seen.end, seen.setup, seen.outcomes, seen.stderr, seen.detail)


def _is_source(path: Path) -> bool:
    return path.is_file() and path.suffix != ".pyc"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()
