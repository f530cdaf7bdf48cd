"""Every key of the case library. Reading, writing, translation and the editors' schemas all follow this.

To add a key, give its record in `grader.model.assignment` a field with a default, and add a `Key` of the
same name here. Keys are written in the order in which they stand. A matcher needs no entry.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.assignment import kinds
from grader.assignment.rule_keys import CONSTRUCTS, COST, RuleKeys
from grader.assignment.step_keys import AnswerKeys, StepKeys
from grader.assignment.suite import SUITE
from grader.assignment.yaml_reader import Key, Keys, ListOf, Node, Plain, Reading, Schema
from grader.judge.matchers import MATCHERS
from grader.model.assignment import Assignment, Case, Compare, Limits, RubricItem
from grader.model.files import module_file

_WEIGHT: Schema = {"type": ["number", "string"], "exclusiveMinimum": 0, "pattern": r"^[0-9]+([./][0-9]+)?$"}
_ITEMS: Schema = {"type": "object", "additionalProperties": {"type": ["number", "string"]}}
_BY_TUTOR: Schema = {
    "type": "object",
    "properties": {"marks": _WEIGHT, "by": {"const": "tutor"}, "items": _ITEMS},
    "required": ["marks", "by"],
    "additionalProperties": False,
}


def _read_weights(node: Node) -> dict[str, Fraction]:
    if not node.pairs():
        node.fail("the rubric is empty.")
    return {name: _weight(value) for name, value in node.mapping().items()}


def _weight(node: Node) -> Fraction:
    if not node.is_mapping:
        return node.positive()
    fields = node.fields(("marks", "by", "items"), ("marks", "by"))
    if fields["by"].text().lower() != "tutor":
        fields["by"].fail(f"write 'by: tutor', not {fields['by'].text()!r}. Otherwise, give only the weight.")
    return fields["marks"].positive()


def _read_items(criterion: str, node: Node) -> Iterator[RubricItem]:
    items = node.mapping().get("items") if node.is_mapping else None
    for text, marks in items.pairs() if items else ():
        deduction = abs(marks.number())  # -1 can only mean 1 off
        if deduction > _weight(node) or not text.text().strip():
            marks.fail(f"an item needs a text, and can take no more than the marks for {criterion!r}.")
        yield RubricItem(criterion, text.text().strip(), deduction)


RUBRIC = Plain(
    _read_weights,
    {"type": "object", "minProperties": 1, "additionalProperties": {"anyOf": [_WEIGHT, _BY_TUTOR]}},
    write=lambda rubric: {name: str(weight) for name, weight in rubric.items()},
)


COMPARE = Keys(
    Compare,
    [
        Key(
            "spaces",
            kinds.choice("exact", "trailing", "any"),
            "trailing ignores spaces that end a line and blank lines that end the text. any ignores all.",
        ),
        Key("case", kinds.choice("exact", "any"), "any takes capital and small letters for the same."),
        Key(
            "order",
            kinds.choice("exact", "any", "strict"),
            "any frees the lines of a text and the items of a list. strict also fixes a dict's keys.",
        ),
        Key("tolerance", kinds.TOLERANCE, "How far a number may be off, relatively or absolutely."),
        Key("types", kinds.choice("exact", "any"), "any takes 1, 1.0 and True for the same, as == does."),
        Key("prints", kinds.choice("exact", "any"), "any lets a step with no `prints` print what it likes."),
    ],
)
_COMPARE = Key("compare", COMPARE, "Which differences count. Assignment, case and step add up, key by key.")

ANSWER = AnswerKeys(
    [
        Key(
            "run", kinds.CODE, "Python code. If it ends in an expression, that is its value.", translated=True
        ),
        Key("script", kinds.ARGUMENTS, "Runs the file as a program, with these arguments. Give [] for none."),
        Key(
            "prints",
            kinds.OUTPUT,
            "The exact output. Without it, the code must print nothing.",
            translated=True,
        ),
        Key(
            "returns",
            kinds.LITERAL,
            """A Python literal. A string needs quotes of its own, as in "'yes'".""",
            translated=True,
        ),
        Key(
            "raises",
            kinds.ERROR,
            "`Name: message`, or `Name` for any message. A base class matches too.",
            translated=True,
        ),
        Key("exits", kinds.STATUS, "The exit status: a number, nonzero, or asking if it wants more input."),
        Key("writes", kinds.WRITTEN, "The files that it must write, as name and content.", translated=True),
        Key("original_only", kinds.FLAG, "Whether translations leave this answer out.", stored=False),
    ],
    MATCHERS,
)

STEP = StepKeys(
    ANSWER,
    [
        Key(
            "any_of",
            ListOf(ANSWER, "'any_of' is empty."),
            "Several right answers. The first is the one shown.",
            stored=False,
        ),
        Key(
            "marks",
            kinds.CRITERIA,
            "A criterion, or a list with one for each line or block of `prints`. Without it, it is unscored.",
        ),
        Key("empty_ok", kinds.FLAG, "Whether an empty function is meant to earn it, so that nothing warns."),
        _COMPARE,
    ],
)


class _CaseKeys(Keys):
    def read(self, node: Node, reading: Reading) -> Any:
        """A case also knows where it stands."""
        case = super().read(node, reading)
        for name in case.explains:
            if name not in reading.criteria:
                node.mapping()["explains"].fail(f"{name!r} is not in the rubric.")
        return replace(case, group=node.path.stem, path=node.path, line=node.line)


CASE = _CaseKeys(
    Case,
    [
        Key(
            "id",
            kinds.ID,
            "Unique in the library: one word with no comma. Students can see the ids of hidden cases.",
            required=True,
        ),
        Key("about", kinds.PROSE, "What the case is for, in a line.", translated=True),
        Key("why", kinds.PROSE, "Why its answer is right.", translated=True),
        Key("explains", kinds.LABELS, "The criteria that `why` is about, if the case checks several."),
        Key("hint", kinds.PROSE, "The rule that it tests, for a student who fails it.", translated=True),
        Key(
            "topic",
            kinds.PROSE,
            "What kind of input it has, in a few words. Students see this even if the case is hidden.",
            translated=True,
        ),
        Key("hidden", kinds.FLAG, "Whether students see only its verdict and its topic."),
        Key("files", kinds.FILES, "Files in its working directory, as name and content."),
        Key("given", kinds.VARIABLES, "String variables for the steps, as name and text."),
        _COMPARE,
        Key("seconds", kinds.SECONDS, "Its own time limit, in place of the assignment's."),
        Key("stdin", kinds.INPUT, "Its standard input. Empty by default."),
        Key(
            "setup",
            kinds.CODE,
            "Python code that runs before the student's, such as a seed.",
            translated=True,
        ),
        Key(
            "steps",
            ListOf(STEP, "a case needs at least one step."),
            "They run in order and share one namespace, which starts as `from <module> import *` leaves it.",
            required=True,
            translated=True,
        ),
    ],
)

FORMAT = Key("format", kinds.VERSION, "The version of this format.", stored=False)
CASES = Key("cases", ListOf(CASE), "The cases, in the order they are shown.", required=True, stored=False)
CASE_FILE = Keys(None, [FORMAT, CASES])

LIMITS = Keys(
    Limits,
    [
        Key("seconds", kinds.SECONDS, "Time."),
        Key("memory_mb", kinds.COUNT, "Memory."),
        Key("output_kb", kinds.COUNT, "Printed output."),
        Key("disk_mb", kinds.COUNT, "Files written."),
        Key("processes", kinds.PROCESSES, "Child processes at once."),
    ],
)

TRANSLATES = Keys(
    None,
    [
        Key("from", kinds.PATH, "The folder whose cases are taken.", required=True, stored=False),
        Key(
            "words",
            kinds.TEXTS,
            "Each whole word to replace, and its translation.",
            required=True,
            stored=False,
        ),
        Key(
            "texts",
            kinds.TEXTS,
            "Each whole `about`, `why`, `hint` or `topic` to replace, and its translation.",
            stored=False,
        ),
    ],
)


class _AssignmentKeys(Keys):
    """It needs `defines` or `file`. `rubric` fills `by_tutor` and `items` too, and `file` `hand_in`."""

    def values(self, fields: Mapping[str, Node], reading: Reading) -> dict[str, Any]:
        if "defines" not in fields and "file" not in fields:
            fields["format"].fail("'defines' is missing. For a script, give the name of its 'file' instead.")
        values = {"defines": (), **super().values(fields, reading), "data_files": tuple(reading.files)}
        if not (name := values.get("file", ".py")).endswith(".py"):
            values |= {"file": module_file(name), "hand_in": name}
        criteria = fields["rubric"].mapping()
        values["items"] = tuple(item for name, node in criteria.items() for item in _read_items(name, node))
        return values | {"by_tutor": tuple(name for name, value in criteria.items() if value.is_mapping)}

    def write(self, value: Assignment) -> dict[str, Any]:
        written = {name: entry for name, entry in super().write(value).items() if entry != []}
        written |= {"file": value.hand_in} if value.hand_in else {}
        for name in value.by_tutor:
            written["rubric"][name] = {"marks": written["rubric"][name], "by": "tutor"}
            if items := {each.text: str(each.deduction) for each in value.items if each.criterion == name}:
                written["rubric"][name]["items"] = items
        return written

    def schema(self) -> Schema:
        return {**super().schema(), "anyOf": [{"required": ["defines"]}, {"required": ["file"]}]}


RULE = RuleKeys(
    [
        Key("require", CONSTRUCTS, "What the source must have, all of it."),
        Key("forbid", CONSTRUCTS, "What the source must not have, any of it."),
        Key("marks", kinds.TEXT, "The criterion of which this rule is one check."),
        Key("costs", COST, "What breaking it takes off the raw mark: a share such as 50%, or marks."),
        Key("hint", kinds.PROSE, "Told to a student who breaks it."),
    ]
)

ASSIGNMENT = _AssignmentKeys(
    Assignment,
    [
        replace(FORMAT, required=True),
        Key("title", kinds.TEXT, "The name shown in reports.", required=True),
        Key(
            "defines",
            kinds.NAMES,
            "The class or function to define, or a list of accepted names. Steps use the first.",
        ),
        Key(
            "rubric",
            RUBRIC,
            "Each criterion and its weight. It needs a check, unless it is `{marks: 2, by: tutor}`.",
            required=True,
        ),
        Key(
            "file",
            kinds.MODULE_FILE,
            "What to submit: lab.py, lab.ipynb or shop/. Without it, the file that `defines` the name.",
        ),
        Key(
            "reference",
            kinds.PATH,
            "The path of the model answer. No expected answer comes from it in grading.",
        ),
        Key("task", kinds.PATH, "The path of the assignment's statement, which goes into the kit."),
        Key("starter", kinds.PATH, "The path of the file that the students' kit gives them to start from."),
        Key("toolkit", kinds.PATH, "The path of a Python package that draws, generates and shrinks inputs."),
        Key("limits", LIMITS, "What each case may use."),
        Key("max_bytes", kinds.COUNT, "The largest submitted file. A larger one is graded and flagged."),
        Key("files", kinds.FILES, "Files in every working directory, as name and content."),
        Key(
            "silent_import",
            kinds.FLAG,
            "Whether what a module prints while imported counts as output of each case's first step.",
        ),
        _COMPARE,
        Key(
            "prompts",
            kinds.choice("keep", "ignore", "echo"),
            "What input() prints: keep its prompt, ignore it, or echo the line too.",
        ),
        Key("setup", kinds.CODE, "Python code that runs first in every case."),
        Key("rules", ListOf(RULE), "Imports, calls, loops and recursion that are required or forbidden."),
        Key("suite", SUITE, "Existing tests, which their own runner runs. A case names one with `passes`."),
        Key("all_or_nothing", kinds.LABELS, "The criteria that earn nothing unless every check is earned."),
        Key("locate", kinds.FLAG, "Whether a check may say at which line a change would make cases pass."),
        Key("labels", kinds.TEXTS, "The words that students read in place of a criterion or a case's id."),
        Key("translates", TRANSLATES, "Takes the cases of another assignment, in other words.", stored=False),
    ],
)


def schema_files() -> dict[str, str]:
    """The text of each schema, by the name of its file."""
    return {
        "assignment.schema.json": _schema("An assignment's assignment.yaml", ASSIGNMENT),
        "cases.schema.json": _schema("A file of cases", CASE_FILE),
    }


def _schema(title: str, keys: Keys) -> str:
    heading = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": f"{title}, format {kinds.FORMAT}",
        "$comment": "Generated by `grader new --schemas`. `grader verify` checks what a schema cannot.",
    }
    return _laid_out(heading | keys.schema(), "") + "\n"


def _laid_out(value: object, margin: str) -> str:
    """JSON with a line for each key of the library, so that a new key is a change of one line."""
    text = json.dumps(value)
    if not isinstance(value, dict) or text.count('"description"') < 2:
        return text
    inner = margin + "  "
    lines = [f"{inner}{json.dumps(name)}: {_laid_out(item, inner)}" for name, item in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
