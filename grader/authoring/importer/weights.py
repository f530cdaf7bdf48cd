"""Collected tests -> cases and a rubric that give the marks of the suite's own runner."""

import ast
import json
import posixpath
import re
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from grader.assignment.public_view import says_hidden
from grader.assignment.python_code import parse
from grader.authoring.importer.discovery import Found
from grader.authoring.importer.draft import Draft, Entries, Remark, slug, unused
from grader.model.errors import GraderError
from grader.model.suite import file_of, names_of


@dataclass
class Collected:
    id: str
    facts: Entries  # what the runner said of it
    hidden: bool = False
    criteria: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, facts: Entries) -> "Collected":
        return cls(facts["id"], facts | json.loads(facts.get("ok", "{}")))

    @property
    def function(self) -> str:
        """The id that its rows share."""
        return self.id.partition("[")[0]

    @property
    def stem(self) -> str:
        return posixpath.splitext(posixpath.basename(file_of(self.id)))[0]


def add_cases(draft: Draft, found: Found, collected: list[Collected]) -> None:
    if found.runner == "okpy":
        tests = _weigh_as_okpy(draft, collected, found)
    elif found.runner == "otter":
        tests = _weigh_as_otter(draft, collected)
    else:
        tests = _runnable(draft, collected)
        _hide(draft, tests, _default_visibility(found))
        if any(test.facts.get("points") for test in tests):
            _weigh_as_tmc(draft, tests)
        else:
            _weigh(draft, tests, _weights(tests))
    for path, content in draft.files.items():
        if path.endswith(".py") and re.search(rb"""["']/autograder\b""", content):
            draft.remarks.append(Remark(path, "/autograder does not exist here, so make its paths relative"))
    for rows in _grouped(tests, lambda test: test.function):
        for number, test in enumerate(rows, 1):
            # A row's own id shows its inputs, and students see the id of a hidden case.
            name = _name(test) if len(rows) == 1 else f"{_name(test)}-{number}"
            draft.add(name, _case(test))


def _case(test: Collected) -> Entries:
    step: Entries = {"passes": test.id}
    if test.criteria:
        step["marks"] = test.criteria if len(test.criteria) > 1 else test.criteria[0]
    case = {"about": test.facts.get("about"), "hidden": test.hidden, "steps": [step]}
    return {key: value for key, value in case.items() if value}


def _name(test: Collected) -> str:
    names = names_of(test.id)
    if "ok" in test.facts:
        return "-".join([test.stem, *names])
    if not names:  # a docstring's file is named after its module too
        return test.stem.partition(".")[2] or test.stem
    return _without_test(names[-1])


def _without_test(name: str) -> str:
    return re.sub(r"^tests?-|-tests?(-case)?$", "", slug(name))


def _grouped(tests: Iterable[Collected], key: Callable[[Collected], Hashable]) -> list[list[Collected]]:
    groups: dict[Hashable, list[Collected]] = {}
    for test in tests:
        groups.setdefault(key(test), []).append(test)
    return list(groups.values())


def _runnable(draft: Draft, collected: list[Collected]) -> list[Collected]:
    tests = []
    for test in collected:
        if unknown := test.facts.get("unknown"):
            raise GraderError(f"{test.id}: the mark `grader` takes `marks` and `hidden`, not `{unknown[0]}`.")
        if test.facts.get("skipped"):
            draft.left_out.append(Remark(test.id, "it is skipped"))
        elif test.facts.get("expects_failure"):
            draft.left_out.append(Remark(test.id, "it is expected to fail"))
        else:
            tests.append(test)
    return tests


def _hide(draft: Draft, tests: list[Collected], default: str) -> None:
    for test in tests:
        visibility = test.facts.get("visibility") or ("hidden" if says_hidden(file_of(test.id)) else default)
        test.hidden = visibility != "visible" or bool(test.facts.get("hides_errors"))
    for rows in _grouped(tests, lambda test: test.function):
        if len({row.hidden for row in rows}) > 1:
            draft.remarks.append(
                Remark(rows[0].function, "all its rows are hidden, since its code shows them")
            )
            for row in rows:
                row.hidden = True


def _default_visibility(found: Found) -> str:
    """What a script gives to Gradescope's runner. One that is worked out as it runs counts as hidden."""
    for path in dict.fromkeys([*sorted(found.root.glob("*.py")), *found.tests[0].parent.glob("*.py")]):
        if b"JSONTestRunner" in path.read_bytes():
            for visibility in _visibilities(path):
                if visibility not in ("visible", None):
                    return "hidden"
    return "visible"


def _visibilities(path: Path) -> Iterable[object]:
    nodes = list(ast.walk(parse(path, path.read_bytes())))
    assigned = [node for node in nodes if isinstance(node, ast.Assign)]
    names = {"JSONTestRunner"}
    names |= {node.asname or "" for node in nodes if isinstance(node, ast.alias) and node.name in names}
    for call in nodes:
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in names:
            given = [each.value for each in call.keywords if each.arg in ("visibility", None)]
            for value in (*given, *call.args[5:6]):
                same = [each.value for each in assigned if ast.unparse(each.targets[0]) == ast.unparse(value)]
                yield from (
                    each.value if isinstance(each, ast.Constant) else each for each in same or [value]
                )


def _weights(tests: list[Collected]) -> dict[str, Fraction]:
    """Gradescope gives nothing for a test with no `@weight`. In a suite without any, each is worth 1."""
    default = 0 if any(test.facts.get("weight") for test in tests) else 1
    return {
        test.id: _number(test, test.facts.get("marks") or test.facts.get("weight") or default)
        for test in tests
    }


def _number(test: Collected, weight: object) -> Fraction:
    try:
        if (number := Fraction(str(weight))) >= 0:
            return number
    except (ValueError, ZeroDivisionError):
        pass
    raise GraderError(f"{test.id}: its marks must be a number, and not below 0. They are {weight}.")


def _weigh(draft: Draft, tests: list[Collected], weights: dict[str, Fraction]) -> None:
    """A criterion's checks weigh the same, so it is a class or a file only where its tests do."""

    def group_of(test: Collected) -> tuple[str, ...]:
        names = names_of(test.id)
        if "ok" in test.facts:
            return file_of(test.id), test.stem
        return (file_of(test.id), *(names[:-1] or [test.stem if names else _name(test)]))

    for group in _grouped((test for test in tests if weights[test.id]), group_of):
        if len({weights[test.id] for test in group}) == 1:
            name = _without_test(group_of(group[0])[-1])
            _add_criterion(draft, name, weights[group[0].id] * len(group), group)
            continue
        for rows in _grouped(group, lambda test: (test.function, weights[test.id])):
            _add_criterion(draft, _name(rows[0]), weights[rows[0].id] * len(rows), rows)


def _add_criterion(
    draft: Draft, name: str, weight: Fraction, tests: list[Collected], whole: bool = False
) -> None:
    if weight and tests:
        name = unused(name, draft.rubric)
        draft.rubric[name] = weight
        for test in tests:
            test.criteria.append(name)
        if whole and len(tests) > 1:
            draft.settings.setdefault("all_or_nothing", []).append(name)


def _weigh_as_tmc(draft: Draft, tests: list[Collected]) -> None:
    """A point is given if every test that names it passes."""
    for point in dict.fromkeys(point for test in tests for point in test.facts["points"]):
        named = [test for test in tests if point in test.facts["points"]]
        _add_criterion(draft, point, Fraction(1), named, whole=True)


def _weigh_as_okpy(draft: Draft, collected: list[Collected], found: Found) -> list[Collected]:
    """A file's points are shared among its scored suites, each earned whole. A docstring is worth 1."""
    tests = []
    ok_files = {test.stem for test in collected if "ok" in test.facts}
    for file in _grouped(collected, lambda test: file_of(test.id)):
        first = file[0]
        name = first.stem if "ok" in first.facts else _name(first)
        is_run = name not in ok_files and (found.docstrings is None or name in found.docstrings)
        if "ok" not in first.facts and not is_run:  # an OK file takes the place of a docstring of its name
            draft.left_out.append(Remark(first.id, "okpy does not run this docstring"))
            continue
        counts = found.scored is None or name in found.scored
        suites = _grouped(file, lambda test: tuple(names_of(test.id)[:1]))
        worth = [suite for suite in suites if counts and suite[0].facts.get("suite", {}).get("scored", True)]
        points = _number(first, first.facts.get("file", {}).get("points", 1))
        for number, suite in enumerate(suites, 1):
            runnable = [test for test in suite if _runs_under_okpy(draft, test)]
            tests += runnable
            if suite in worth:
                criterion = slug(name if len(worth) == 1 else f"{name}-{number}")
                _add_criterion(draft, criterion, points / len(worth), runnable, whole=True)
    for test in tests:
        test.hidden = bool(test.facts.get("case", {}).get("hidden")) or says_hidden(file_of(test.id))
    return tests


def _runs_under_okpy(draft: Draft, test: Collected) -> bool:
    kind = test.facts.get("suite", {}).get("type", "doctest")
    if kind != "doctest":
        draft.left_out.append(Remark(test.id, f"its suite is of type {kind}, which tests no Python program"))
    elif test.facts.get("case", {}).get("locked"):
        draft.left_out.append(Remark(test.id, "it is locked, so the file does not hold its answer"))
    else:
        return True
    return False


def _weigh_as_otter(draft: Draft, collected: list[Collected]) -> list[Collected]:
    for file in _grouped(collected, lambda test: file_of(test.id)):
        settings = file[0].facts["file"]
        weights = dict(zip((test.id for test in file), _otter_points(file), strict=True))
        if settings.get("all_or_nothing"):
            _add_criterion(draft, slug(file[0].stem), sum(weights.values(), Fraction()), file, whole=True)
        else:
            _weigh(draft, file, weights)
        for test in file:
            test.hidden = bool(test.facts["case"].get("hidden", True) or settings.get("hidden"))
    return collected


def _otter_points(file: list[Collected]) -> list[Fraction]:
    """Cases with no points share what the others leave of the file's. A file that gives none is worth 1."""
    total = file[0].facts["file"].get("points")
    stated = [test.facts["case"].get("points") for test in file]
    if isinstance(total, list):
        if len(total) != len(file):
            raise GraderError(f"{file_of(file[0].id)} lists {len(total)} points for {len(file)} cases.")
        stated, total = total, None
    given = sum((_number(file[0], each) for each in stated if each is not None), Fraction())
    left = (Fraction(not given) if total is None else _number(file[0], total) - given).limit_denominator()
    if left < 0:
        raise GraderError(f"The cases of {file_of(file[0].id)} have more points than the file.")
    return [left / stated.count(None) if each is None else _number(file[0], each) for each in stated]
