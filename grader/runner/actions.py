"""What the process of a case is asked to do. `worker/case/actions/` does it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from grader.assignment.python_code import split_code
from grader.model.assignment import Answer, Assignment, Case, Compare, Step
from grader.model.text import as_bytes

if TYPE_CHECKING:
    from grader.model.results import CaseResult

Action = dict[str, Any]  # plain data with a `kind`; never an expected value

TRIAL = Case("", ())  # the set-up alone: if that fails, no case of the submission need run


def setup_of(assignment: Assignment, case: Case) -> list[Action]:
    """All that comes before the first step. Together these have one outcome."""
    actions: list[Action] = []
    if assignment.rules and not case.steps:
        actions.append(_inspect(assignment))
    elif assignment.rules:
        actions += _watch(assignment, case)
    if case.runs_a_script or assignment.prompts != "keep":
        actions.append({"kind": "terminal", "prompts": assignment.prompts})
    actions += [{"kind": "setup", "source": code} for code in (assignment.setup, case.setup) if code]
    if assignment.is_imported and not _can_do_without_import(assignment, case):
        actions.append({"kind": "import", "names": assignment.defines})
    elif not case.steps:
        actions.append({"kind": "parse"})
    if case.given:
        actions.append({"kind": "assign", "variables": dict(case.given)})
    return actions


def _can_do_without_import(assignment: Assignment, case: Case) -> bool:
    """A script can be right though it cannot be imported. The trial's failure would cost it those cases."""
    if case.steps:
        return case.runs_only_scripts
    return any(each.runs_only_scripts for each in assignment.cases)


def _inspect(assignment: Assignment) -> Action:
    questions = []
    for rule in assignment.rules:
        for construct in rule.constructs:
            within = [construct.within] if construct.within else []
            if construct.within in assignment.defines:
                within = list(assignment.defines)
            questions.append([construct.kind, construct.name, within])
    is_main = not assignment.is_imported or any(case.runs_a_script for case in assignment.public().cases)
    return {"kind": "inspect", "questions": questions, "defines": assignment.defines, "is_main": is_main}


def _watch(assignment: Assignment, case: Case) -> list[Action]:
    """The worker leaves this out of the run that is marked, and then runs the case again with it."""
    action = _inspect(assignment)
    if case.runs_a_script and not action["is_main"]:
        return []  # students cannot know that their main block is run
    code = "\n".join([assignment.setup, case.setup, *(run for step in case.steps for run in step.runs)])
    called = {name.rpartition(".")[2] for kind, name, _ in action["questions"] if kind == "calls"}
    handed = called.intersection(re.findall(r"\b\w+\b(?!\()", code))  # as `max` is in `fold(max, numbers)`
    return [action | {"watch": True, "handed": sorted(handed), "supplied": sorted(case.files)}]


def steps_of(assignment: Assignment, case: Case) -> list[Action]:
    """Each of these has an outcome of its own."""
    actions = [_action(assignment, case, step, run) for step in case.steps for run in step.runs]
    for position, action in enumerate(actions):
        if action["kind"] == "script":
            following = takewhile(lambda each: each["kind"] == "evaluate", actions[position + 1 :])
            action["followed_by"] = len(list(following))
    return actions


def _action(assignment: Assignment, case: Case, step: Step, run: str) -> Action:
    answers = [answer for answer in step.answers if answer.run == run]
    if answers[0].tests:
        return {"kind": "test", "modules": case.modules}
    if answers[0].script is None:
        action = evaluate(run) | _views(answers, assignment.compare_for(case, step))
    else:
        action = {"kind": "script", "arguments": answers[0].script}
    if names := sorted({name for answer in answers for name, _ in answer.writes}):
        action["collect"] = names
    return action


def _views(answers: list[Answer], compare: Compare) -> Action:
    """What the step's matchers need to know of this code's value, besides its spelling."""
    views: Action = {"in_order": True} if compare.order == "strict" else {}
    for answer in answers:
        if answer.others:
            from grader.judge.matchers import MATCHERS  # most checks start their cases before this loads

            for matcher in MATCHERS:
                if not matcher.built_in and matcher.is_used_by(answer):
                    views |= matcher.needs(matcher.expectation(answer))
    return {"views": views} if views else {}


def screen(
    assignment: Assignment,
    sources: Mapping[str, str],
    results: "Iterable[CaseResult]",
    suspects: Sequence[str],
    budget: int,
) -> Action:
    """Try edits of the `sources` on those cases. It is told which of them fail, but not what is right."""
    cases = [
        {
            "setup": setup_of(assignment, each.case),
            "steps": steps_of(assignment, each.case),
            "files": {name: as_bytes(content).decode("latin-1") for name, content in each.case.files.items()},
            "stdin": as_bytes(each.case.stdin).decode(errors="replace"),
            "is_failing": not each.passed,
            "is_stuck": each.verdict in ("timeout", "memory-limit", "output-limit"),
            "may_raise": any(step.answers[0].raises or step.answers[0].exits for step in each.case.steps),
        }
        for each in results
    ]
    return {
        "kind": "screen",
        "sources": dict(sources),
        "cases": cases,
        "suspects": suspects,
        "budget": budget,
    }


def evaluate(code: str) -> Action:
    statements, expression = split_code(code)
    return {"kind": "evaluate", "statements": statements, "expression": expression}
