"""Reading an assignment's folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.assignment import keys, kinds
from grader.assignment.bundled import DESCRIPTION
from grader.assignment.checkers import find_checkers
from grader.assignment.kept import depend_on
from grader.assignment.nodes import Node
from grader.assignment.steps import check_criteria
from grader.assignment.students_tests import check_students_tests
from grader.assignment.suite import with_suite
from grader.assignment.table import Keys, Reading
from grader.assignment.translation import prose_of, reworded, translate, translate_rule
from grader.model.assignment import Assignment, Case
from grader.model.compare import EXACT
from grader.model.errors import GraderError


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
    check_students_tests(assignment)
    for criterion in fields["all_or_nothing"].one_or_more() if "all_or_nothing" in fields else ():
        check_criteria(criterion, reading)
        if criterion.text() in assignment.by_tutor:
            criterion.fail(f"a tutor marks {criterion.text()!r}, so it cannot be all or nothing.")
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
    """A translation marks its cases as the original does, unless it says otherwise."""
    fields = _read_file(description, keys.ASSIGNMENT) if depend_on(description).is_file() else {}
    kept = [key for key in keys.ASSIGNMENT.keys.values() if key.name in ("compare", "rules")]
    original = {key.name: key.kind.read(fields[key.name], Reading()) for key in kept if key.name in fields}
    rules = tuple(translate_rule(rule, words) for rule in original.get("rules", ()))
    compare = stated.get("compare", EXACT).over(original.get("compare", EXACT))
    return {"compare": compare, "rules": stated.get("rules", rules)}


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
