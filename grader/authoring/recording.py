"""Filling in a library's missing expectations from its reference."""

import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from grader.assignment.writing import answer_entries
from grader.authoring.blanks import Address, Blank, fill_blanks, find_blanks
from grader.authoring.expectations import Unrecordable, doubts, expected_answer
from grader.judge.matchers.matcher import Terms
from grader.model.assignment import Answer, Assignment, Case, Expectation, Step
from grader.model.content import as_bytes
from grader.model.errors import GraderError
from grader.model.files import write_bytes
from grader.model.observation import Observation, Outcome
from grader.model.submission import Submission
from grader.pipeline.grading import reference_submission
from grader.runner import Runner
from grader.runner.results import grade_one

RUNS = 2  # more than one, to notice an answer that depends on chance or on the time


@dataclass(frozen=True)
class Recording:
    """What became of one blank: its answer, or else the reason why it stays blank."""

    path: Path
    blank: Blank
    answer: Answer | None = None
    problem: str = ""
    doubts: tuple[str, ...] = ()  # about the answer
    line: int = 0  # of its `run`, in the file as it has been left

    @property
    def additions(self) -> dict[str, Any]:
        """The keys to write beside the blank."""
        entries = answer_entries(self.answer) if self.answer else {}
        return {key: value for key, value in entries.items() if key not in self.blank.stated}

    @property
    def files(self) -> dict[Path, bytes]:
        """The missing files to create."""
        if self.answer is None:
            return {}
        written = dict(self.answer.writes)
        files = {path: as_bytes(written[name] or "") for name, path in self.blank.writes_into}
        if self.blank.prints_into:
            files[self.blank.prints_into] = self.answer.prints.encode()
        return files


def record(assignment: Assignment, runner: Runner) -> list[Recording]:
    """Write down what the reference does wherever the assignment's own files expect nothing yet."""
    reference = reference_submission(assignment)
    # A translation borrows files that are not its own to change.
    paths = {case.path for case in assignment.cases if case.path and case.path.parent == assignment.folder}
    texts = {path: _read(path) for path in sorted(paths)}
    blanks = {path: find_blanks(path, text) for path, text in texts.items()}
    unfinished = {place.case_id for found in blanks.values() for place in found}
    if not unfinished:
        return []

    chosen = assignment.with_cases(case for case in assignment.cases if case.id in unfinished)
    found: dict[Path, list[Recording]] = {path: [] for path in texts}
    for _ in range(RUNS):
        for case, observation in _observe(chosen, reference, runner):
            assert case.path is not None
            found[case.path] += _entries(assignment, blanks[case.path], case, observation, reference)

    agreed = _one_content_each([entry for path in texts for entry in _agreed(found[path])])
    entries = []
    for path, text in texts.items():
        entries += _write(path, text, [entry for entry in agreed if entry.path == path])
    return entries


def _observe(assignment: Assignment, reference: Submission, runner: Runner) -> list[tuple[Case, Observation]]:
    # Marks cannot be counted while their lines are missing.
    result = grade_one(assignment.with_cases(map(_unscored, assignment.cases)), reference, runner)
    pairs = zip(assignment.cases, result.cases, strict=True)
    observed = [(case, each.observation) for case, each in pairs if each.observation]
    if result.score is None or not result.started or len(observed) < len(result.cases):
        causes = " ".join(note.text for note in result.notes)
        raise GraderError(f"Nothing was recorded, since {assignment.reference} did not run. {causes}")
    if assignment.silent_import and result.setup.printed:
        raise GraderError(f"Nothing was recorded, since {assignment.reference} prints when it is imported.")
    return observed


def _unscored(case: Case) -> Case:
    return replace(case, steps=tuple(replace(_probing(step), marks=(), by_line=False) for step in case.steps))


def _probing(step: Step) -> Step:
    """A scored step that expects nothing yet takes the items of an iterator, if its code gives one."""
    if not step.marks or step.by_line or step.answers != (Answer(step.run),):
        return step
    return replace(step, answers=(Answer(step.run, others=(Expectation("yields", "[]"),)),))


def _entries(
    assignment: Assignment,
    blanks: Mapping[Address, Blank],
    case: Case,
    observation: Observation,
    reference: Submission,
) -> Iterator[Recording]:
    assert case.path is not None
    path, outcomes = case.path, iter(observation.outcomes)
    stopped = ""  # why nothing from here on can be recorded
    for step_index, step in enumerate(case.steps):
        by_run = {run: next(outcomes, Outcome()) for run in step.runs}
        if not stopped and any(each.interrupted and each.exit_status is None for each in by_run.values()):
            stopped = f"the reference did not finish step {step_index + 1}. {observation.detail}".strip()
        answers, compare = list(step.answers), Terms(assignment, case, step).compare
        for index, old in enumerate(step.answers):
            blank = blanks.get(Address(case.id, step_index, index))
            if blank is None:
                continue
            if stopped:
                yield Recording(path, blank, problem=stopped)
                continue
            outcome = by_run[old.run]
            try:
                answers[index] = expected_answer(step, old, outcome, reference)
            except Unrecordable as problem:
                yield Recording(path, blank, problem=str(problem))
            else:
                yield Recording(
                    path, blank, answers[index], doubts=tuple(doubts(step, answers[index], outcome, compare))
                )
        if not stopped and _crashed(answers, by_run.values()):
            stopped = f"step {step_index + 1} raises an exception that it does not expect."


def _crashed(answers: list[Answer], outcomes: Iterable[Outcome]) -> bool:
    if any(answer.raises or answer.exits is not None for answer in answers):
        return False
    may_exit = any(answer.script is not None for answer in answers)
    return all(outcome.crashed if may_exit else outcome.raised for outcome in outcomes)


def _agreed(entries: Iterable[Recording]) -> list[Recording]:
    """One entry for each blank that has something to tell, however often it ran."""
    agreed: dict[Blank, Recording] = {}
    for entry in entries:
        first = agreed.setdefault(entry.blank, entry)
        if first.answer and first.answer != entry.answer:
            differs = "it gives different results in different runs, or in cases that share it."
            agreed[entry.blank] = Recording(entry.path, entry.blank, problem=entry.problem or differs)
    return [entry for entry in agreed.values() if not entry.answer or entry.additions or entry.files]


def _one_content_each(entries: list[Recording]) -> list[Recording]:
    """Steps may share a `from`, but only if the reference gives them all the same."""
    contents: dict[Path, set[bytes]] = defaultdict(set)
    for entry in entries:
        for path, content in entry.files.items():
            contents[path].add(content)
    checked = []
    for entry in entries:
        if disputed := [path for path in entry.files if len(contents[path]) > 1]:
            problem = f"another step needs something else in {disputed[0].name}. Give each a file of its own."
            entry = Recording(entry.path, entry.blank, problem=problem)
        checked.append(entry)
    return checked


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise GraderError(f"{path}: save the file as UTF-8, so that it can be added to.") from None


def _write(path: Path, text: str, entries: list[Recording]) -> list[Recording]:
    """Add the answers to the file, and give the entries with their new lines."""
    filled, lines = fill_blanks(text, {entry.blank: entry.additions for entry in entries})
    files = {file: content for entry in entries for file, content in entry.files.items() if not file.exists()}
    if filled != text:
        files[path.resolve()] = filled.encode()
    if files and _read(path) != text:
        raise GraderError(f"{path} changed while the reference ran, so it was left alone. Record again.")
    for file, content in files.items():
        try:
            mode = stat.S_IMODE(path.stat().st_mode)  # hidden cases may well be private
            write_bytes(file, content)
            file.chmod(mode)
        except OSError as error:
            raise GraderError(f"Cannot write {file}: {error.strerror}.") from None
    return [replace(entry, line=lines[entry.blank]) for entry in entries]
