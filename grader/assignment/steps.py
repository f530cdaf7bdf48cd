"""A step's keys: its own, and beside them those of its answer. Several answers stand under `any_of`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from grader.assignment.answers import ACTIONS, AnswerKeys
from grader.assignment.kinds import read_blocks
from grader.assignment.nodes import Node
from grader.assignment.table import Key, Keys, Reading, Say, Schema
from grader.model.assignment import Answer, Step
from grader.model.errors import suggestion


class StepKeys(Keys):
    def __init__(self, answer: AnswerKeys, keys: Iterable[Key]) -> None:
        self._answer = answer
        # With one answer, there is no other for a translation to keep.
        self._shared = [name for name in answer.keys if name != "original_only"]
        super().__init__(Step, [*(replace(answer.keys[name], stored=False) for name in self._shared), *keys])

    def read(self, node: Node, reading: Reading) -> Step:
        fields = self.fields(node)
        if "any_of" in fields:
            answers = self._read_any_of(fields, reading)
        else:
            answers = (self._answer.from_fields(node, fields, reading),)
        by_line = "marks" in fields and fields["marks"].is_list and not answers[0].passes
        step = Step(answers, by_line=by_line, **self.values(fields, reading))
        if "marks" in fields:
            check_criteria(fields["marks"], reading)
            sizes = tuple(lines for _, lines in read_blocks(fields["marks"]))
            if max(sizes) > 1:
                step = replace(step, blocks=sizes)
        if by_line and not (reading.unfinished and "prints" not in fields):
            _check_one_mark_per_line(fields["marks"], step)
        return step

    def _read_any_of(self, fields: Mapping[str, Node], reading: Reading) -> tuple[Answer, ...]:
        for name in self._shared:
            if name in fields and name not in ACTIONS:
                fields[name].fail(f"{name!r} cannot stand beside 'any_of'. Move it into each answer.")
        shared = {name: fields[name] for name in ACTIONS if name in fields}
        answers = []
        for node in fields["any_of"].items():
            own = self._answer.fields(node)
            original_only = "original_only" in own and own["original_only"].flag()
            if not (original_only and reading.translated):
                stated = shared | own if own.keys().isdisjoint(ACTIONS) else own
                answers.append(self._answer.from_fields(node, stated, reading))
        if not answers:
            fields["any_of"].fail("'any_of' leaves no right answer.")
        return tuple(answers)

    def write(self, value: Step) -> dict[str, Any]:
        own = super().write(value)
        if value.marks:
            own["marks"] = _written_blocks(value) if value.by_line or len(value.marks) > 1 else value.marks[0]
        answers = [self._answer.write(answer) for answer in value.answers]
        if len(answers) == 1:
            return answers[0] | own
        if len(value.runs) > 1:
            return {"any_of": answers} | own
        action = "run" if "run" in answers[0] else "script"
        shared = answers[0][action]
        for answer in answers:
            del answer[action]
        return {action: shared, "any_of": [answer or {"prints": ""} for answer in answers]} | own

    def translate(self, value: Step, say: Say) -> Step:
        step: Step = super().translate(value, say)
        return replace(step, answers=tuple(self._answer.translate(answer, say) for answer in value.answers))

    def schema(self) -> Schema:
        schema, answer = super().schema(), self._answer.schema()
        schema["properties"] |= {name: answer["properties"][name] for name in self._shared}
        schema["not"] = answer["not"]
        # Either the step has an action, or each of its answers has one.
        acts = schema["if"] = {"anyOf": [{"required": [name]} for name in ACTIONS]}
        schema["else"] = {"required": ["any_of"], "properties": {"any_of": {"items": acts}}}
        beside_any_of: Schema = {name: False for name in self._shared if name not in ACTIONS}
        beside_any_of["marks"] = {"not": {"type": "array"}}
        schema["dependencies"] = {"any_of": {"properties": beside_any_of}}
        return schema


def _written_blocks(step: Step) -> list[object]:
    blocks = zip(step.marks, step.blocks or (1,) * len(step.marks), strict=True)
    return [name if lines == 1 else {"criterion": name, "lines": lines} for name, lines in blocks]


def check_criteria(marks: Node, reading: Reading) -> None:
    for mark, _ in read_blocks(marks):
        if mark.text() not in reading.criteria:
            mark.fail(f"{mark.text()!r} is not in the rubric. {suggestion(mark.text(), reading.criteria)}")


def _check_one_mark_per_line(marks: Node, step: Step) -> None:
    answer = step.answers[0]
    exits = answer.exits is not None and answer.script is None  # every script exits
    if len(step.answers) > 1 or answer.returns or answer.raises or exits or answer.writes or answer.others:
        marks.fail("a list of marks scores printed lines, so it goes with the text of 'prints' alone.")
    lines = answer.prints.removesuffix("\n").count("\n") + 1 if answer.prints else 0
    if fault := uncovered(step, lines):
        marks.fail(fault)


def uncovered(step: Step, lines: int) -> str:
    """What is wrong, if the step's list of marks does not cover just that many lines."""
    if step.blocks and sum(step.blocks) != lines:
        return f"the list of marks covers {sum(step.blocks)} lines, but there are {lines}."
    if not step.blocks and len(step.marks) != lines:
        return f"a list of marks needs one for each line: {len(step.marks)} marks, {lines} lines."
    return ""
