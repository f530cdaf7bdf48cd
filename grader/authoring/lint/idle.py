"""The scored steps that a program of empty functions earns, found by running one."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import replace

from grader.authoring.lint.caution import Caution, Finder
from grader.judge.matchers.matcher import NoVerdict
from grader.judge.steps import mark_step
from grader.model.assignment import Answer, Assignment, Case, Step
from grader.model.observation import Outcome
from grader.model.submission import Submission
from grader.runner.local import Pool
from grader.runner.results import grade_many
from grader.runner.store import Store

SECONDS = 2  # for a case; an empty function takes none, but a step may loop until it answers
MAX_TIMEOUTS = 2
_IF_MEANT = "If that is meant, add `empty_ok: true`."
EXPECTS_NOTHING = f"this scored step expects nothing, so any value earns it. Run `grader record`. {_IF_MEANT}"
EARNED_IDLY = (
    f"earns marks in this step. Have it also check a result that takes work, or remove its marks. {_IF_MEANT}"
)
_EMPTY = "def {}(*arguments, **keywords): pass"


def marks_for_nothing(assignment: Assignment, pool: Pool, store: Store | None) -> Iterator[Caution]:
    finder = Finder()
    found = dict(_tried_idly(assignment, pool, store))
    for case in assignment.cases:
        for index, step in enumerate(case.steps):
            if _is_suspect(step) and _expects_nothing(step):
                yield Caution.at(finder.step(case, index), EXPECTS_NOTHING)
            elif (case.id, index) in found:
                idler = "function" if step.answers[0].script is None else "script"
                yield Caution.at(finder.step(case, index), f"an empty {idler} {found[case.id, index]}")


def _expects_nothing(step: Step) -> bool:
    """A step that asserts or raises does its own checking, and only a run shows what that is worth."""
    checks_itself = any(re.search(r"assert|\braise\b", run) for run in step.runs)
    return not checks_itself and step.answers == (Answer(step.run),)


def _tried_idly(
    assignment: Assignment, pool: Pool, store: Store | None
) -> Iterator[tuple[tuple[str, int], str]]:
    """Warnings by case id and index. A step counts even if an earlier one would have stopped the case.

    That is because a student can write the constructor, say, and leave a method empty.
    """
    cases = [case for case in assignment.cases if any(_is_suspect(step) for step in case.steps)]
    if not cases:
        return
    limits = replace(assignment.limits, seconds=min(assignment.limits.seconds, SECONDS))
    trial = replace(assignment.with_cases(cases), limits=limits, rules=())
    (graded,) = grade_many(trial, [_idle_submission(trial)], pool, MAX_TIMEOUTS, store=store)
    for result in graded.cases:
        outcomes = iter(result.observation.outcomes if result.observation else ())
        for index, step in enumerate(result.case.steps):
            by_run = {run: next(outcomes, Outcome()) for run in step.runs}
            if _is_suspect(step) and (warning := _warning(assignment, result.case, step, by_run)):
                yield (result.case.id, index), warning


def _warning(assignment: Assignment, case: Case, step: Step, by_run: dict[str, Outcome]) -> str:
    try:
        return EARNED_IDLY if any(mark_step(assignment, case, step, by_run).earned) else ""
    except NoVerdict as failure:
        return f"would be left without a mark. {failure}"


def _is_suspect(step: Step) -> bool:
    return bool(step.marks) and not step.empty_ok and not step.answers[0].passes


def _idle_submission(assignment: Assignment) -> Submission:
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
