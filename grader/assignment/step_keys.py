"""The keys of a step and of its answers. Several answers stand under `any_of`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from grader.assignment.kinds import LITERAL, TEXT, is_source, read_blocks
from grader.assignment.python_code import command_line
from grader.assignment.yaml_reader import Key, Keys, Node, Reading, Say, Schema
from grader.judge.matchers import tests
from grader.judge.matchers.matcher import Matcher
from grader.model.assignment import Answer, Expectation, Step
from grader.model.errors import suggestion
from grader.model.literal import literal
from grader.model.values import value_of

ACTIONS = ("run", "script", "tests", "passes")  # the keys that say what is done; an answer has one of them


class AnswerKeys(Keys):
    """A matcher with no field of its own goes into `Answer.others`.

    It is written beside `run`, or in a mapping that stands for the text of the key that it is `under`.
    """

    def __init__(self, keys: Iterable[Key], matchers: Sequence[Matcher]) -> None:
        self._matchers = {matcher.key: matcher for matcher in matchers}
        self._places: dict[str | None, list[Matcher]] = {None: []}
        for matcher in matchers:
            if not matcher.built_in:
                self._places.setdefault(matcher.under, []).append(matcher)
        super().__init__(Answer, [*keys, *_keys_of(self._places[None])])
        self._channels = {matcher.key: matcher.channel for matcher in matchers if not matcher.under}
        self._of_a_value = [key for key, channel in self._channels.items() if channel == "value"]
        self._clashes = [pair for pair in combinations(self._channels, 2) if self._clash(*pair)]

    @property
    def expectations(self) -> list[str]:
        """The keys that say what the code must do."""
        return list(self._channels)

    def _clash(self, one: str, other: str) -> bool:
        """Code ends in one way, so it cannot give a value and raise, or raise and exit."""
        return {self._channels[one], self._channels[other]} in ({"value", "ending"}, {"ending"})

    def from_fields(self, node: Node, fields: Mapping[str, Node], reading: Reading) -> Answer:
        self._check_together(node, fields)
        own = dict(fields)
        others = _read_expectations(self._places[None], fields)
        for place, matchers in self._places.items():
            if place and place in own and own[place].is_mapping and not is_source(own[place]):
                mapping = own.pop(place)
                known = [*(key.name for key in _keys_of(matchers)), "from"]
                found = _read_expectations(matchers, mapping.fields(known))
                if not found:
                    mapping.fail(f"{place!r} is empty.")
                others += found
        values = self.values(own, reading)
        if "script" in values:
            values["run"] = command_line(reading.program, values["script"])
        if "tests" in fields:
            values["run"] = tests.RUN
        if "passes" in fields:
            values["run"] = fields["passes"].text()
        answer = Answer(**values, others=tuple(others))
        if answer.returns and "{" in answer.returns:
            as_typed = LITERAL.text(own["returns"], reading)
            return replace(answer, returns_in_order=literal(value_of(as_typed), sort=False))
        return answer

    def _check_together(self, node: Node, fields: Mapping[str, Node]) -> None:
        """One key says what is done, and the others can all hold of it."""
        if whole := next((name for name in ("tests", "passes") if name in fields), None):
            for name in fields.keys() & self.keys.keys() - {whole}:
                fields[name].fail(
                    f"{name!r} cannot stand beside {whole!r}, which says all there is to expect."
                )
        elif "run" not in fields and "script" not in fields:
            node.fail("'run' is missing. To run the file as a program, give 'script'.")
        if "script" in fields:
            self._check_script(fields)
        for one, other in self._clashes:
            if one in fields and other in fields:
                cause = f"{other!r} cannot stand beside {one!r}, since code ends in only one way."
                fields[other].fail(f"{cause} Use 'any_of' to accept either.")

    def _check_script(self, fields: Mapping[str, Node]) -> None:
        if "run" in fields:
            fields["run"].fail("'run' cannot stand beside 'script'. Give each a step of its own.")
        for name in self._of_a_value:
            if name in fields:
                fields[name].fail(f"{name!r} cannot stand beside 'script', since a script has no value.")

    def write(self, value: Answer) -> dict[str, Any]:
        written = super().write(replace(value, returns=value.returns_in_order or value.returns))
        if value.script is not None or value.tests or value.passes:
            del written["run"]
        for expectation in value.others:
            place = self._matchers[expectation.key].under
            mapping = written.setdefault(place, {}) if place else written
            mapping[expectation.key] = expectation.text
            mapping.update(expectation.options)
        return written

    def translate(self, value: Answer, say: Say) -> Answer:
        answer: Answer = super().translate(value, say)
        if value.returns_in_order:  # other words may sort in another order
            in_order = say(value.returns_in_order)
            answer = replace(answer, returns=literal(value_of(in_order)), returns_in_order=in_order)
        if value.script is not None:
            answer = replace(answer, run=value.run)  # its arguments are inputs
        if not value.others:
            return answer
        others = []
        for old in value.others:
            options = tuple((name, say(text)) for name, text in old.options)
            text = say(old.text) if self._matchers[old.key].translated else old.text
            others.append(replace(old, text=text, options=options))
        return replace(answer, others=tuple(others))

    def schema(self) -> Schema:
        schema = super().schema()
        for place, matchers in self._places.items():
            if place:
                key = self.keys[place]
                mapping = {**Keys(None, _keys_of(matchers)).schema(), "minProperties": 1}
                schema["properties"][place] = {
                    "description": key.about,
                    "anyOf": [key.kind.schema(), mapping],
                }
        clashes = [*self._clashes, *(("script", name) for name in ("run", *self._of_a_value))]
        clashes += [("tests", "run"), ("passes", "run"), ("passes", "script")]
        schema["not"] = {"anyOf": [{"required": list(pair)} for pair in clashes]}
        return schema


def _keys_of(matchers: Iterable[Matcher]) -> list[Key]:
    keys = []
    for matcher in matchers:
        keys.append(Key(matcher.key, TEXT, matcher.about, stored=False))
        keys += [Key(name, TEXT, about, stored=False) for name, about in matcher.options.items()]
    return keys


def _read_expectations(matchers: Sequence[Matcher], fields: Mapping[str, Node]) -> list[Expectation]:
    stated = [matcher for matcher in matchers if matcher.key in fields]
    for matcher in matchers:
        for name in matcher.options:
            if name in fields and not any(name in each.options for each in stated):
                fields[name].fail(f"{name!r} needs {matcher.key!r} beside it.")
    expectations = []
    for matcher in stated:
        node = fields[matcher.key]
        options = tuple((name, fields[name].text()) for name in matcher.options if name in fields)
        expectation = Expectation(matcher.key, node.text(), options)
        try:
            matcher.check(expectation)
        except ValueError as error:
            node.fail(str(error))
        expectations.append(expectation)
    return expectations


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
