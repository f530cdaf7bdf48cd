"""Reading an assignment's folder, and checking that its parts agree."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.assignment import keys, kinds
from grader.assignment.bundled import DESCRIPTION
from grader.assignment.library_cache import depend_on
from grader.assignment.python_code import parse
from grader.assignment.step_keys import check_criteria
from grader.assignment.suite import with_suite
from grader.assignment.translation import prose_of, reworded, translate, translate_rule, translate_text
from grader.assignment.yaml_reader import Keys, Node, Reading
from grader.judge.matchers.checker import checker_names
from grader.model.assignment import EXACT, Assignment, Case
from grader.model.errors import GraderError

_INHERITED = (
    "compare",
    "rules",
    "files",
    "prompts",
    "setup",
    "locate",
)  # by a translation, from its original


def read_assignment(folder: Path, unfinished: bool) -> Assignment:
    assignment, fields = _describe(folder)
    reading = Reading(assignment.rubric, unfinished=unfinished, program=assignment.file)
    borrowed: list[Case] = []
    cases: list[Case] = []
    for path in assignment.sources[1:]:
        if path.parent == assignment.folder:
            cases += read_cases(path, reading)
        else:
            borrowed += read_cases(path, replace(reading, translated=True))
    if borrowed:
        texts = _whole_texts(fields["translates"], borrowed)
        cases[:0] = [translate(reworded(case, texts), assignment.words) for case in borrowed]
    _check_ids(cases)
    assignment = replace(assignment, data_files=tuple(sorted({*assignment.data_files, *reading.files})))
    assignment = replace(assignment, cases=tuple(cases), hidden_cases=sum(case.hidden for case in cases))
    assignment = replace(assignment, checkers=find_checkers(assignment.folder, cases))
    assignment = with_suite(assignment)
    _check_students_tests(assignment)
    for criterion in fields["all_or_nothing"].one_or_more() if "all_or_nothing" in fields else ():
        check_criteria(criterion, reading)
        if criterion.text() in assignment.by_tutor:
            criterion.fail(f"a tutor marks {criterion.text()!r}, so it cannot be all or nothing.")
    for name, _ in fields["labels"].pairs() if "labels" in fields else ():
        if name.text() not in (*assignment.rubric, *(case.id for case in cases)):
            name.fail(f"{name.text()!r} is neither a criterion nor the id of a case.")
    for rule in fields["rules"].items() if "rules" in fields else ():
        if marks := rule.mapping().get("marks"):
            check_criteria(marks, reading)
    if lacking := {each.marks for each in assignment.rules} - {None, *assignment.rubric}:
        fields["rubric"].fail(f"a rule of the original needs the criterion {lacking.pop()!r}.")
    for criterion, _ in fields["rubric"].pairs():
        if criterion.text() in assignment.by_tutor:
            if assignment.checks[criterion.text()]:
                criterion.fail(f"a tutor marks {criterion.text()!r}, so no check can count towards it.")
        elif not assignment.checks[criterion.text()]:
            criterion.fail(f"the criterion {criterion.text()!r} has no checks: no step's marks name it.")
    return assignment


def read_description(folder: Path) -> Assignment:
    """An assignment without its cases."""
    return _describe(folder)[0]


def read_cases(path: Path, reading: Reading) -> list[Case]:
    """The cases of one file."""
    return list(keys.CASES.kind.read(_read_file(path, keys.CASE_FILE)["cases"], reading))


def _describe(folder: Path) -> tuple[Assignment, dict[str, Node]]:
    fields = _read_file(folder / DESCRIPTION, keys.ASSIGNMENT)
    stated = keys.ASSIGNMENT.values(fields, Reading())
    borrowed, words = [], {}
    if "translates" in fields:
        translates = keys.TRANSLATES.fields(fields["translates"])
        original = kinds.PATH.read(translates["from"], Reading())
        borrowed = _case_files(original)
        words = kinds.TEXTS.read(translates["words"], Reading())
        stated |= _inherited(original / DESCRIPTION, stated, words)
    sources = (folder / DESCRIPTION, *borrowed, *_case_files(folder))
    return Assignment(folder.name, folder, cases=(), sources=sources, words=words, **stated), fields


def _inherited(description: Path, stated: dict[str, Any], words: dict[str, str]) -> dict[str, Any]:
    """A translation runs and marks its cases as the original does, unless it says otherwise."""
    fields = _read_file(description, keys.ASSIGNMENT) if depend_on(description).is_file() else {}
    reading = Reading()
    unstated = [name for name in _INHERITED if name in fields and (name == "compare" or name not in stated)]
    inherited = {name: keys.ASSIGNMENT.keys[name].kind.read(fields[name], reading) for name in unstated}
    if "rules" in inherited:
        inherited["rules"] = tuple(translate_rule(rule, words) for rule in inherited["rules"])
    if "setup" in inherited:
        inherited["setup"] = translate_text(inherited["setup"], words)
    compare = stated.get("compare", EXACT).over(inherited.get("compare", EXACT))
    return inherited | {"compare": compare, "data_files": (*stated["data_files"], *reading.files)}


def _whole_texts(translates: Node, borrowed: list[Case]) -> dict[str, str]:
    """One that matches nothing is refused, or a change to the original would quietly undo it."""
    texts = keys.TRANSLATES.fields(translates).get("texts")
    known = {text for case in borrowed for text in prose_of(case).values() if text}
    whole = {}
    for original, translation in texts.pairs() if texts else ():
        text = original.text().strip()
        if text not in known:
            original.fail(f"no translated case has {text!r} as its about, why, hint or topic.")
        whole[text] = translation.text()
    return whole


def _read_file(path: Path, table: Keys) -> dict[str, Node]:
    root = Node.read(path)
    # Before any other key, since a later format may well have keys that this one lacks.
    if stated := root.mapping().get("format"):
        kinds.VERSION.read(stated, Reading())
    return table.fields(root)


def _case_files(folder: Path) -> list[Path]:
    depend_on(folder)
    # Editors and macOS leave hidden files beside the ones they open.
    paths = sorted((path for path in folder.glob("*") if path.name[0] != "."), key=lambda path: path.name)
    for path in paths:
        if path.suffix != ".yaml" and path.suffix.lower() in (".yaml", ".yml"):
            raise GraderError(f"{path}: rename it to end in .yaml, or its cases would be left out.")
    return [path for path in paths if path.suffix == ".yaml" and path.name != DESCRIPTION]


def _check_ids(cases: list[Case]) -> None:
    seen: dict[str, Case] = {}
    for case in cases:
        first = seen.setdefault(case.id, case)
        if first is not case:
            cause = f"duplicate id {case.id!r}, first at {first.path}:{first.line}."
            raise GraderError(f"{case.path}:{case.line}: {cause}")


def find_checkers(folder: Path, cases: Iterable[Case]) -> dict[str, Path]:
    """A translation may have a checker of its own, in place of the one beside the cases that it borrows."""
    found: dict[str, Path] = {}
    for case in cases:
        for name in checker_names(case):
            if name not in found:
                places = (folder / name, (case.path.parent if case.path else folder) / name)
                path = next((place for place in places if depend_on(place).is_file()), None)
                if path is None:
                    raise GraderError(f"{case.path}:{case.line}: the checker {name!r} does not exist.")
                _check_source(path)
                found[name] = path
    return found


def _check_source(path: Path) -> None:
    module = parse(path, path.read_bytes())
    if not any(isinstance(each, ast.FunctionDef) and each.name == "check" for each in module.body):
        raise GraderError(f"{path}:1: a checker must define the function `check(attempt)`.")


def _check_students_tests(assignment: Assignment) -> None:
    for case in assignment.cases:
        if case.tests and (fault := _students_tests_fault(assignment, case)):
            raise GraderError(f"{case.path}:{case.line}: {fault}")


def _students_tests_fault(assignment: Assignment, case: Case) -> str:
    if assignment.defines:
        return "'tests' runs the submitted file with pytest, so the assignment cannot have 'defines'."
    if len(case.steps) > 1 or len(case.steps[0].answers) > 1:
        return "'tests' must be its case's only step and answer, or their order would tell what to expect."
    if not case.modules:
        return "'tests' needs an implementation among the case's 'files', such as fuel.py."
    if not assignment.public().right_implementations:
        return "'tests' needs a public case with `tests: pass`, or tests that always fail would earn marks."
    if case.files.keys() != assignment.right_implementations[0].files.keys():
        return "every case with 'tests' needs the same file names, or these would tell what to expect."
    for name in case.modules:
        try:
            compile(case.files[name], name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError) as error:
            return f"its {name} is not valid Python, so any test would catch it: {error}."
    return ""
