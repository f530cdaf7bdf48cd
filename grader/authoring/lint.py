"""Warnings about what a library may say, but its author is unlikely to mean."""

import ast
import builtins
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

from grader.assignment.bundled import DESCRIPTION
from grader.assignment.yaml_reader import Node
from grader.judge.matchers.matcher import NoVerdict
from grader.judge.verdicts import mark_step
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.observation import Outcome, Raised
from grader.model.submission import Submission
from grader.model.text import Content
from grader.runner.pool import Pool
from grader.runner.run_and_mark import grade_many
from grader.runner.store import Store


@dataclass(frozen=True, order=True)
class LintWarning:
    path: Path
    line: int
    text: str

    @classmethod
    def at(cls, node: Node, text: str) -> "LintWarning":
        return cls(node.path, node.line, text)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: warning: {self.text}"


class _Locator:
    """Where things stand in the files. Records do not keep that, so a file is read again if it is needed."""

    def __init__(self) -> None:
        self._files: dict[Path, dict[str, dict[str, Node]]] = {}

    def case(self, case: Case) -> dict[str, Node]:
        assert case.path is not None
        if case.path not in self._files:
            cases = [node.mapping() for node in Node.read(case.path).mapping()["cases"].items()]
            self._files[case.path] = {fields["id"].text(): fields for fields in cases}
        return self._files[case.path][case.id]

    def step(self, case: Case, index: int) -> Node:
        return self.case(case)["steps"].items()[index]


def lint(assignment: Assignment, pool: Pool, store: Store | None = None) -> list[LintWarning]:
    """All the warnings, in the order of the files. A step that cases share is named once."""
    read = {*names_for_content(assignment), *unshown_patterns(assignment), *criteria_for_nothing(assignment)}
    return sorted({*read, *marks_for_nothing(assignment, pool, store)})


def names_for_content(assignment: Assignment) -> Iterator[LintWarning]:
    """Where the name of a file stands in the place of its text, as in `files: {in.txt: in.txt}`."""
    for node in _suspects(assignment):
        if not node.is_mapping:  # which says `from` already
            yield _name_for_text(node)


def _suspects(assignment: Assignment) -> Iterator[Node]:
    locator = _Locator()
    for name in _misread_files(assignment.files, assignment.folder):
        yield Node.read(assignment.folder / DESCRIPTION).mapping()["files"].mapping()[name]
    for case in assignment.cases:
        folder = case.path.parent if case.path else assignment.folder
        for name in _misread_files(case.files, folder):
            yield locator.case(case)["files"].mapping()[name]
        # A program may well be told, or print, the name of a file that it has been given.
        laid = {*assignment.files, *case.files}
        if case.stdin not in laid and _is_file_in(folder, case.stdin):
            yield locator.case(case)["stdin"]
        for index, step in enumerate(case.steps):
            answer, *others = step.answers
            if others:
                continue
            if answer.prints not in laid and _is_file_in(folder, answer.prints):
                yield locator.step(case, index).mapping()["prints"]
            for name in _misread_files(dict(answer.writes), folder):
                yield locator.step(case, index).mapping()["writes"].mapping()[name]


def _misread_files(files: Mapping[str, Content | None], folder: Path) -> Iterator[str]:
    for name, text in files.items():
        if not isinstance(text, str):
            continue
        # A Windows path takes both kinds of slash.
        same_name = "\n" not in text and PureWindowsPath(text).name == PureWindowsPath(name).name
        if same_name or (text not in files and _is_file_in(folder, text)):
            yield name


def _is_file_in(folder: Path, text: Content) -> bool:
    return isinstance(text, str) and bool(text) and "\n" not in text and os.path.isfile(folder / text)


def _name_for_text(node: Node) -> LintWarning:
    return LintWarning.at(
        node,
        f"{node.label} is the very text {node.text()!r}, not the content of a file of that name. "
        f"For the content, write {{from: {node.text()}}}. If the name is meant, end it with a newline.",
    )


UNSHOWN = "students never see a pattern, so add `shown` beside `matches`, with an output that is right."


def unshown_patterns(assignment: Assignment) -> Iterator[LintWarning]:
    """Patterns that leave students with no example of a right output."""
    locator = _Locator()
    for case in assignment.public().cases:
        for index, step in enumerate(case.steps):
            if any(each.key == "matches" and not each.option("shown") for each in step.answers[0].others):
                yield LintWarning.at(locator.step(case, index), UNSHOWN)


_LAZY = {
    "crashes at once": Outcome(raised=Raised(("NameError", "Exception", "BaseException"), ""), exit_status=1),
    "only asks for input": Outcome(asked_at=0, asking=True),
}
_ADVICE = "Give that criterion a check that takes work too. If this is meant, add `empty_ok: true`."


def criteria_for_nothing(assignment: Assignment) -> Iterator[LintWarning]:
    """The criteria that a script earns in full by crashing at once, or by asking for input without end.

    A single step of this kind is no fault: some input has to be refused.
    """
    locator = _Locator()
    of_rules = {rule.marks for rule in assignment.rules}
    for criterion in assignment.automatic.keys() - of_rules:
        checks = [
            (case, index, step)
            for case in assignment.cases
            for index, step in enumerate(case.steps)
            if criterion in step.marks
        ]
        for habit, outcome in _LAZY.items():
            if checks and all(_earns(assignment, case, step, outcome) for case, _, step in checks):
                case, index, _ = checks[0]
                text = f"a script that {habit} earns all of {criterion!r}. {_ADVICE}"
                yield LintWarning.at(locator.step(case, index), text)


def _earns(assignment: Assignment, case: Case, step: Step, outcome: Outcome) -> bool:
    if step.answers[0].script is not None and not step.empty_ok:
        with suppress(NoVerdict):
            return mark_step(assignment, case, step, dict.fromkeys(step.runs, outcome)).matched
    return False


SECONDS = 2  # for a case; an empty function takes none, but a step may loop until it answers
MAX_TIMEOUTS = 2
_IF_MEANT = "If that is meant, add `empty_ok: true`."
EXPECTS_NOTHING = f"this scored step expects nothing, so any value earns it. Run `grader record`. {_IF_MEANT}"
EARNED_WHEN_EMPTY = (
    f"earns marks in this step. Have it also check a result that takes work, or remove its marks. {_IF_MEANT}"
)
_EMPTY = "def {}(*arguments, **keywords): pass"


def marks_for_nothing(assignment: Assignment, pool: Pool, store: Store | None) -> Iterator[LintWarning]:
    """The scored steps that a program of empty functions earns, found by running one."""
    locator = _Locator()
    found = dict(_earned_when_empty(assignment, pool, store))
    for case in assignment.cases:
        for index, step in enumerate(case.steps):
            if _is_suspect(step) and _expects_nothing(step):
                yield LintWarning.at(locator.step(case, index), EXPECTS_NOTHING)
            elif (case.id, index) in found:
                kind = "function" if step.answers[0].script is None else "script"
                yield LintWarning.at(locator.step(case, index), f"an empty {kind} {found[case.id, index]}")


def _expects_nothing(step: Step) -> bool:
    """A step that asserts or raises does its own checking, and only a run shows what that is worth."""
    checks_itself = any(re.search(r"assert|\braise\b", run) for run in step.runs)
    return not checks_itself and step.answers == (Answer(step.run),)


def _earned_when_empty(
    assignment: Assignment, pool: Pool, store: Store | None
) -> Iterator[tuple[tuple[str, int], str]]:
    """Warnings by case id and index. A step counts even if an earlier one would have stopped the case.

    That is because a student can write the constructor, say, and leave a method empty.
    """
    cases = [case for case in assignment.cases if any(_is_suspect(step) for step in case.steps)]
    if not cases:
        return
    trial = replace(assignment.with_cases(cases).hurried(SECONDS), rules=())
    (graded,) = grade_many(trial, [_empty_submission(trial)], pool, MAX_TIMEOUTS, store=store)
    for result in graded.cases:
        outcomes = iter(result.observation.outcomes if result.observation else ())
        for index, step in enumerate(result.case.steps):
            by_run = {run: next(outcomes, Outcome()) for run in step.runs}
            if _is_suspect(step) and (warning := _warning(assignment, result.case, step, by_run)):
                yield (result.case.id, index), warning


def _warning(assignment: Assignment, case: Case, step: Step, by_run: dict[str, Outcome]) -> str:
    try:
        return EARNED_WHEN_EMPTY if any(mark_step(assignment, case, step, by_run).earned) else ""
    except NoVerdict as failure:
        return f"would be left without a mark. {failure}"


def _is_suspect(step: Step) -> bool:
    return bool(step.marks) and not step.empty_ok and not step.answers[0].passes


def _empty_submission(assignment: Assignment) -> Submission:
    """An empty function or class for every name that the steps use, and an empty method for every call."""
    names, methods = set(assignment.defines), set()
    for case in assignment.cases:
        for step in case.steps:
            for node in _nodes_of(step):
                if isinstance(node, ast.Name) and node.id not in vars(builtins) and node.id not in case.given:
                    names.add(node.id)
                elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                    methods.add(node.func.attr)

    # A method may be a function too, in a step that imports the module by its name.
    names |= methods - vars(builtins).keys()
    # Python's own special methods, such as `__str__`, are what a class has that leaves them out.
    methods = {name for name in methods if not name.startswith("__")}
    functions = _functions_of(assignment)
    lines = []
    for name in sorted(names):
        if name[0].isupper() and name not in functions:
            lines.append(f"class {name}:")
            lines += ["    " + _EMPTY.format(method) for method in ["__init__", *sorted(methods)]]
        elif not name.startswith("__"):
            lines.append(_EMPTY.format(name))
    file = assignment.file or "empty.py"
    return Submission("empty", {file: "\n".join(lines).encode()}, file)


def _nodes_of(step: Step) -> Iterator[ast.AST]:
    for answer in step.answers:
        if answer.script is None:
            yield from ast.walk(ast.parse(answer.run))


def _functions_of(assignment: Assignment) -> set[str]:
    """Those of the reference and the starter, since a capital letter does not always make a class."""
    names = set()
    for path in (assignment.reference, assignment.starter):
        if path and path.is_file():
            names.update(re.findall(r"^def (\w+)", path.read_text("utf-8", "replace"), re.MULTILINE))
    return names
