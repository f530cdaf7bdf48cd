"""Filling in a library's missing expectations from its reference."""

import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from grader.authoring.blanks import Blank, fill_blanks, find_blanks
from grader.authoring.expectations import Unrecordable, expected_answer
from grader.errors import GraderError
from grader.files import write_text
from grader.grading import grade_one, reference_submission
from grader.library.writing import answer_entries
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.observation import Observation, Outcome
from grader.model.submission import Submission
from grader.runner import Runner


@dataclass(frozen=True)
class Entry:
    """What became of one blank: its answer, or else the reason why it stays blank."""

    path: Path
    blank: Blank
    answer: Answer | None = None
    problem: str = ""
    line: int = 0  # of its `run`, in the file as it has been left


def record(assignment: Assignment, runner: Runner) -> list[Entry]:
    """Write down what the reference does wherever the assignment's own files expect nothing yet."""
    reference = reference_submission(assignment)
    # A translation borrows files that are not its own to change.
    paths = {case.path for case in assignment.cases if case.path and case.path.parent == assignment.folder}
    texts = {path: _read(path) for path in sorted(paths)}
    blanks = {path: find_blanks(text) for path, text in texts.items()}
    unfinished = {case_id for found in blanks.values() for case_id, _, _ in found}
    chosen = assignment.with_cases(case for case in assignment.cases if case.id in unfinished)
    # Twice, to notice an answer that depends on chance or on the time.
    observed = [pair for _ in range(2) for pair in _observe(chosen, reference, runner)] if unfinished else []
    entries: list[Entry] = []
    for path, text in texts.items():
        own = (pair for pair in observed if pair[0].path == path)
        found = _agreed(entry for pair in own for entry in _entries(path, blanks[path], *pair, reference))
        entries += _write(path, text, found)
    return entries


def _observe(assignment: Assignment, reference: Submission, runner: Runner) -> list[tuple[Case, Observation]]:
    # Marks cannot be counted while their lines are missing.
    unscored = (
        replace(case, steps=tuple(Step(step.answers) for step in case.steps)) for case in assignment.cases
    )
    result = grade_one(assignment.with_cases(unscored), reference, runner)
    pairs = zip(assignment.cases, result.cases, strict=True)
    observed = [(case, each.observation) for case, each in pairs if each.observation]
    if result.score is None or not result.started or len(observed) < len(result.cases):
        causes = " ".join(note.text for note in result.notes)
        raise GraderError(f"Nothing was recorded, since {assignment.reference} did not run. {causes}")
    if assignment.silent_import and result.setup.printed:
        raise GraderError(f"Nothing was recorded, since {assignment.reference} prints when it is imported.")
    return observed


def _entries(
    path: Path,
    blanks: Mapping[tuple[str, int, int], Blank],
    case: Case,
    observation: Observation,
    reference: Submission,
) -> Iterator[Entry]:
    outcomes, stopped = iter(observation.outcomes), ""
    for step_index, step in enumerate(case.steps):
        by_run = {run: next(outcomes, Outcome()) for run in step.runs}
        if not stopped and any(outcome.interrupted for outcome in by_run.values()):
            stopped = f"the reference did not finish step {step_index + 1}. {observation.detail}".strip()
        answers = list(step.answers)
        for index, old in enumerate(step.answers):
            if blank := blanks.get((case.id, step_index, index)):
                try:
                    if stopped:
                        raise Unrecordable(stopped)
                    answers[index] = expected_answer(step, old.run, by_run[old.run], reference)
                    yield Entry(path, blank, answers[index])
                except Unrecordable as problem:
                    yield Entry(path, blank, problem=str(problem))
        if not stopped and _crashed(Step(tuple(answers)), by_run):
            stopped = f"step {step_index + 1} raises an exception that it does not expect."


def _crashed(step: Step, by_run: Mapping[str, Outcome]) -> bool:
    raised = all(outcome.raised for outcome in by_run.values())
    return raised and not any(answer.raises for answer in step.answers)


def _agreed(entries: Iterator[Entry]) -> list[Entry]:
    """One entry for each blank that has something to tell, however often it ran."""
    agreed: dict[Blank, Entry] = {}
    for entry in entries:
        first = agreed.setdefault(entry.blank, entry)
        if first.answer and first != entry:
            problem = (
                entry.problem or "it gives different results in different runs, or in cases that share it."
            )
            agreed[entry.blank] = Entry(entry.path, entry.blank, problem=problem)
    return [entry for entry in agreed.values() if not entry.answer or answer_entries(entry.answer)]


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode()
    except UnicodeDecodeError:
        raise GraderError(f"{path}: save the file as UTF-8, so that it can be added to.") from None


def _write(path: Path, text: str, entries: list[Entry]) -> list[Entry]:
    """Add the answers to the file, and give the entries with their new lines."""
    expectations = {entry.blank: answer_entries(entry.answer) for entry in entries if entry.answer}
    filled, lines = fill_blanks(text, {entry.blank: {} for entry in entries} | expectations)
    if expectations:
        if _read(path) != text:
            raise GraderError(f"{path} changed while the reference ran, so it was left alone. Record again.")
        try:
            mode = stat.S_IMODE(path.stat().st_mode)  # hidden cases may well be private
            write_text(path.resolve(), filled)
            path.chmod(mode)
        except OSError as error:
            raise GraderError(f"Cannot write {path}: {error.strerror}.") from None
    return [replace(entry, line=lines[entry.blank]) for entry in entries]
