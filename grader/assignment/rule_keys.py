"""The kinds of value that a rule's keys take."""

import keyword
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, get_args

from grader.assignment.yaml_reader import Key, Keys, Node, Plain, Reading, Schema
from grader.model.rules import Construct, ConstructKind, Cost, Rule

_KINDS: tuple[ConstructKind, ...] = get_args(ConstructKind)
_LOOPS = ("for", "while", "comprehension")
_ANY = ("true", "yes", "any")
_NAMES: Schema = {"type": ["string", "array"], "items": {"type": "string"}, "minItems": 1}
_NAMES_OR_ANY: Schema = {**_NAMES, "type": ["string", "array", "boolean"], "not": {"const": False}}
_ABOUT = {
    "imports": (_NAMES, "Modules, such as heapq or os.path."),
    "calls": (_NAMES, "Functions or methods, such as sorted, sort or heapq.nlargest."),
    "loops": (_NAMES_OR_ANY, "true for any loop; for, while or comprehension; or a function's name."),
    "recursion": (_NAMES_OR_ANY, "true for anywhere, or a function's name."),
    "in": ({"type": "string"}, "Only this function counts, with all that it calls."),
}


def _read_constructs(node: Node) -> tuple[Construct, ...]:
    fields = node.fields(_ABOUT)
    within = _read_name(fields["in"]) if "in" in fields else ""
    constructs = [
        _read_construct(kind, item, within)
        for kind in _KINDS
        if kind in fields
        for item in fields[kind].one_or_more()
    ]
    if not constructs:
        node.fail(f"{node.label} needs one of {', '.join(_KINDS)}.")
    return tuple(constructs)


def _read_construct(kind: ConstructKind, node: Node, within: str) -> Construct:
    if kind in ("imports", "calls"):
        return Construct(kind, _read_name(node), within)
    if node.text().lower() in _ANY:
        return Construct(kind, "", within)
    if node.text().lower() in ("false", "no"):
        node.fail(f"{kind!r} cannot be false. Leave it out, or move it between 'require' and 'forbid'.")
    if kind == "loops" and node.text() in _LOOPS:
        return Construct(kind, node.text(), within)
    if within:
        node.fail(f"'in' names the function already, so write `{kind}: true`.")
    return Construct(kind, "", _read_name(node))


def _read_name(node: Node) -> str:
    """A method may be written as .sort, and a function with its brackets."""
    name = node.text().strip().removeprefix(".").removesuffix("()")
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in name.split(".")):
        node.fail(f"{node.text()!r} cannot be the name of a module or a function.")
    return name


def _write_constructs(constructs: tuple[Construct, ...]) -> dict[str, Any]:
    places = {each.within for each in constructs}
    shared = places.pop() if len(places) == 1 else ""
    written: dict[str, Any] = {"in": shared} if shared else {}
    for each in constructs:
        word = each.name or (each.within if not shared else "") or "true"
        written.setdefault(each.kind, []).append(word)
    return written


CONSTRUCTS = Plain(
    _read_constructs,
    {
        "type": "object",
        "properties": {name: {"description": about, **kind} for name, (kind, about) in _ABOUT.items()},
        "additionalProperties": False,
        "minProperties": 1,
    },
    _write_constructs,
)

_COST = r"^([0-9]{1,9}(?:\.[0-9]{1,9})?) ?(%?)$"


def _read_cost(node: Node) -> Cost:
    match = re.fullmatch(_COST, node.text().strip())
    amount = Fraction(match[1]) if match else Fraction()
    is_share = bool(match and match[2])
    if not amount or (is_share and amount > 100):
        node.fail(f"{node.label} must be a share up to 100%, or a number of marks, not {node.text()!r}.")
    return Cost(amount / 100 if is_share else amount, is_share)


def _write_cost(cost: Cost) -> str:
    return f"{float(cost.amount * 100):.9f}%" if cost.is_share else f"{float(cost.amount):.9f}"


COST = Plain(_read_cost, {"type": ["string", "number"], "pattern": _COST, "exclusiveMinimum": 0}, _write_cost)


class RuleKeys(Keys):
    def __init__(self, keys: Iterable[Key]) -> None:
        super().__init__(Rule, keys)

    def read(self, node: Node, reading: Reading) -> Rule:
        rule: Rule = super().read(node, reading)
        if not rule.constructs:
            node.fail("a rule needs 'require' or 'forbid'.")
        if set(rule.require) & set(rule.forbid):
            node.fail("this rule forbids what it requires.")
        if (rule.marks is None) == (rule.costs is None):
            node.fail("a rule needs either 'marks', with a criterion, or 'costs', such as 50%.")
        return rule

    def schema(self) -> Schema:
        return super().schema() | {
            "anyOf": [{"required": ["require"]}, {"required": ["forbid"]}],
            "oneOf": [{"required": ["marks"]}, {"required": ["costs"]}],
        }
