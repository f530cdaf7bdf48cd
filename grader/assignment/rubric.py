"""The rubric: each criterion's weight, and whether checks or a tutor give its marks."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from grader.assignment.nodes import Node
from grader.assignment.table import Keys, Plain, Reading, Schema

_WEIGHT: Schema = {"type": ["number", "string"], "exclusiveMinimum": 0, "pattern": r"^[0-9]+([./][0-9]+)?$"}
_BY_TUTOR: Schema = {
    "type": "object",
    "properties": {"marks": _WEIGHT, "by": {"const": "tutor"}},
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
    fields = node.fields(("marks", "by"), ("marks", "by"))
    if fields["by"].text().lower() != "tutor":
        fields["by"].fail(f"write 'by: tutor', not {fields['by'].text()!r}. Otherwise, give only the weight.")
    return fields["marks"].positive()


RUBRIC = Plain(
    _read_weights,
    {"type": "object", "minProperties": 1, "additionalProperties": {"anyOf": [_WEIGHT, _BY_TUTOR]}},
    write=lambda rubric: {name: str(weight) for name, weight in rubric.items()},
)


class AssignmentKeys(Keys):
    """The one key `rubric` fills two fields: `rubric` and `by_tutor`."""

    def values(self, fields: Mapping[str, Node], reading: Reading) -> dict[str, Any]:
        values = super().values(fields, reading)
        criteria = fields["rubric"].mapping()
        return values | {"by_tutor": tuple(name for name, value in criteria.items() if value.is_mapping)}

    def write(self, value: Any) -> dict[str, Any]:
        written = super().write(value)
        for name in value.by_tutor:
            written["rubric"][name] = {"marks": written["rubric"][name], "by": "tutor"}
        return written
