"""Reading the steps of a case."""

import ast
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache

from grader.errors import suggestion
from grader.library.nodes import Node
from grader.literal import literal
from grader.model.assignment import Answer, ExpectedError, Step

EXPECTATION_KEYS = ("prints", "returns", "raises")
STEP_KEYS = ("run", *EXPECTATION_KEYS, "any_of", "marks")
ANSWER_KEYS = ("run", *EXPECTATION_KEYS, "original_only")


@dataclass(frozen=True)
class Reading:
    """What reading a case depends on."""

    criteria: Collection[str]
    translated: bool = False  # leave out the answers marked `original_only`
    unfinished: bool = False  # expectations have yet to be recorded


def read_step(node: Node, reading: Reading) -> Step:
    fields = node.fields(STEP_KEYS)
    answers = _read_any_of(fields, reading) if "any_of" in fields else (_read_answer(node, fields),)
    if "marks" not in fields:
        return Step(answers)
    marks = fields["marks"]
    step = Step(answers, tuple(_read_mark(mark, reading) for mark in marks.one_or_more()), marks.is_list)
    if step.by_line and not (reading.unfinished and "prints" not in fields):
        _check_one_mark_per_line(marks, step)
    return step


def _read_any_of(fields: dict[str, Node], reading: Reading) -> tuple[Answer, ...]:
    for key in EXPECTATION_KEYS:
        if key in fields:
            fields[key].fail(f"{key!r} cannot stand beside 'any_of'. Move it into each answer.")
    shared = {"run": fields["run"]} if "run" in fields else {}
    answers = []
    for node in fields["any_of"].items():
        own = node.fields(ANSWER_KEYS)
        original_only = "original_only" in own and own["original_only"].flag()
        if not (original_only and reading.translated):
            answers.append(_read_answer(node, shared | own))
    if not answers:
        fields["any_of"].fail("'any_of' leaves no right answer.")
    return tuple(answers)


def _read_answer(node: Node, fields: dict[str, Node]) -> Answer:
    if "run" not in fields:
        node.fail("'run' is missing.")
    if "returns" in fields and "raises" in fields:
        fields["raises"].fail("code cannot both return and raise. Use 'any_of' to accept either.")
    return Answer(
        _read_code(fields["run"]),
        fields["prints"].text() if "prints" in fields else "",
        _read_literal(fields["returns"]) if "returns" in fields else None,
        _read_error(fields["raises"]) if "raises" in fields else None,
    )


def _read_code(node: Node) -> str:
    code = node.text().strip()
    if not code:
        node.fail("'run' is empty.")
    try:
        split_code(code)
    except (SyntaxError, ValueError) as error:
        node.fail(f"'run' is not valid Python: {error.args[0]}.")
    return code


@lru_cache(4096)
def split_code(code: str) -> tuple[str, str]:
    """The statements of `code`, and the expression that ends it; either may be empty."""
    module = ast.parse(code)
    compile(module, "<string>", "exec")  # which finds what parsing does not, such as a stray `return`
    body = module.body
    if not body or not isinstance(body[-1], ast.Expr):
        return code, ""
    source, last = code.encode(), body[-1]  # the parser counts columns in bytes
    start = sum(map(len, source.splitlines(keepends=True)[: last.lineno - 1])) + last.col_offset
    return source[:start].decode(), ast.get_source_segment(code, last) or ""


def _read_literal(node: Node) -> str:
    try:
        spelt = literal(ast.literal_eval(node.text().strip()))
    except (SyntaxError, ValueError, TypeError):
        node.fail("""'returns' must be a Python literal. A string needs quotes of its own, as in "'yes'".""")
    if spelt.startswith("<"):
        node.fail("'returns' is too large or too deeply nested to compare.")
    return spelt


def _read_error(node: Node) -> ExpectedError:
    match = re.fullmatch(r"(\w+)(?::(?: (.*))?)?", node.text().rstrip("\n"), re.DOTALL)
    if not match:
        node.fail("""'raises' must be a class name, or "Name: message".""")
    return ExpectedError(match[1], match[2])


def _read_mark(node: Node, reading: Reading) -> str:
    if node.text() not in reading.criteria:
        node.fail(f"{node.text()!r} is not in the rubric. {suggestion(node.text(), reading.criteria)}")
    return node.text()


def _check_one_mark_per_line(marks: Node, step: Step) -> None:
    answer = step.answers[0]
    if len(step.answers) > 1 or answer.returns or answer.raises:
        marks.fail("a list of marks scores printed lines, so it cannot go with any_of, returns or raises.")
    lines = answer.prints.removesuffix("\n").count("\n") + 1 if answer.prints else 0
    if lines != len(step.marks):
        marks.fail(f"a list of marks needs one for each line: {len(step.marks)} marks, {lines} lines.")
