"""A step that ended as it should, with the wrong answer: above all, a wrong returned value."""

import re
from typing import Any

from grader.feedback.hints.survey import Survey, plainly_wrong, returner
from grader.feedback.hints.wrong_output import Differences, spacing, wrong_output
from grader.feedback.symptoms import Symptom, code, printers, subject
from grader.judge.matchers import tests
from grader.model.literal import literal
from grader.model.mismatch import Mismatch, split_lines
from grader.model.results import StepResult
from grader.model.text import clipped
from grader.model.values import Opaque, Value, scalars

NAMED = (list, tuple, str, bytes, int, float, bool)


def wrong_answer(survey: Survey, step: StepResult) -> list[Symptom]:
    if step.answer.tests:
        return [_about_tests(step)]
    if symptom := _wrong_channel(survey, step) or _no_str(step) or _same_answer(survey, step):
        return [symptom]
    found: list[Symptom] = []
    for mismatch in reversed(step.mismatches):  # a wrong value matters more than a stray print
        if mismatch.channel == "value":
            found += [each.pointing(returner(survey, step)) for each in _wrong_value(survey, step, mismatch)]
        elif mismatch.channel == "files":
            hints = (mismatch.reason,) if mismatch.reason else ()
            title = "A file is not written" if mismatch.absent else "A written file is wrong"
            found.append(Symptom("wrong-file", title, hints, "missing" if mismatch.absent else ""))
        elif mismatch.reason:
            found.append(plainly_wrong(survey, step, reason=mismatch.reason))
        elif found and step.outcome.gave_none and not step.answer.prints:
            # Printing something and returning nothing is one problem, not two.
            found = [each.pointing(printers(step.outcome, [0])) for each in found]
        else:
            found += wrong_output(survey, step, mismatch)
    return found or [plainly_wrong(survey, step)]


def _about_tests(step: StepResult) -> Symptom:
    reason = step.mismatches[-1].reason
    if step.answer.tests == "pass" or step.mismatches[-1] == tests.UNTRUSTED:
        hints = tuple(dict.fromkeys((reason, tests.UNTRUSTED.reason)))
        return Symptom("wrong-answer", "Your tests do not pass on a right implementation", hints, "right")
    return Symptom("wrong-answer", "Your tests miss a mistake", (reason,), "missed", instance=reason)


def _wrong_channel(survey: Survey, step: StepResult) -> Symptom | None:
    """The right answer, which came the wrong way."""
    answer, printed, value = step.answer, step.outcome.printed, step.outcome.value
    name = subject(answer.run)
    has_returned_it = value == answer.value and not step.outcome.gave_none
    if printed and not answer.prints and not has_returned_it and _spells(answer.value, printed):
        hint = f"{code(name)} prints its answer. Hand it back with `return`, and print nothing."
        title = "The answer is printed where it should be returned"
        symptom = Symptom("printed-not-returned", title, (hint,), variant=name)
        return symptom.pointing(printers(step.outcome, [0]))
    if answer.prints and not printed and not step.outcome.gave_none and _spells(value, answer.prints):
        hint = f"{code(name)} returns the right answer, but should `print` it."
        title = "The answer is returned where it should be printed"
        return Symptom("returned-not-printed", title, (hint,), variant=name).pointing(returner(survey, step))
    return None


def _spells(value: Value | None, output: str) -> bool:
    """Whether printing the value would give this output."""
    if value is None:
        return False
    text = value.string or value.text
    return split_lines(output) in (split_lines(text), split_lines(text + "\n"))


def _no_str(step: StepResult) -> Symptom | None:
    """Python's own text for an object, which it gives where the class has none."""
    if subject(step.answer.run) != "__str__":
        return None
    text = step.outcome.printed or (step.outcome.value and step.outcome.value.string) or ""
    match = re.fullmatch(r"<(?:\w+\.)*(\w+) object at [^>]*>\n?", text[:300])
    if match is None:
        return None
    hint = "Define `__str__`, with exactly that spelling."
    owner = clipped(match[1])
    return Symptom("undefined-name", f"{owner} has no __str__", (hint,), f"{owner}.__str__")


def _same_answer(survey: Survey, step: StepResult) -> Symptom | None:
    if not step.outcome.printed and step.outcome.gave_none:
        return None  # that is no answer at all
    if step.answer.writes or step.excerpt or not survey.is_constant(step):
        return None  # of a suite, only the failed tests say what they asked
    hint = "Each public case of this kind that was run got this answer, though their right answers differ."
    symptom = Symptom("same-answer", "The same answer for different inputs", (hint,))
    return symptom.pointing(printers(step.outcome, [0]) or returner(survey, step))


def _wrong_value(survey: Survey, step: StepResult, mismatch: Mismatch) -> list[Symptom]:
    expected, actual = step.answer.value, step.outcome.value
    if mismatch.reason:
        return [plainly_wrong(survey, step, reason=mismatch.reason)]
    if expected is None or actual is None or mismatch.table:  # it was compared in another view
        return [plainly_wrong(survey, step)]
    if expected.string is None or actual.string is None:
        return [wrong_type(expected, actual) or _other_value(survey, step, expected, actual)]
    lines = Differences.of(mismatch)
    if lines.only_blank_lines:
        return [spacing("Your text has a newline too many." if lines.extra else "Your text lacks a newline.")]
    typos = lines.typos()
    if typos is None or lines.missing or lines.extra:
        return [plainly_wrong(survey, step)]
    return list(typos.values())


def _other_value(survey: Survey, step: StepResult, expected: Value, actual: Value) -> Symptom:
    symptom = plainly_wrong(survey, step)
    if actual.is_none and not survey.may_give_none(step):  # which has a cause and a line of its own
        return symptom._replace(title=f"{symptom.title}: None", which=f"{symptom.which}:none")
    how = "" if step.answer.others else shape(expected, actual)
    return symptom._replace(shape=how, variant=how)


# How a wrong value stands to the right one.


def shape(expected: Value, actual: Value) -> str:
    """A key of SHAPES, or nothing if there is no plain way to put it."""
    right, wrong = expected.data, actual.data
    kind = type(right)
    if kind is not type(wrong):
        return f"not-{kind.__name__}" if kind in (list, tuple) and _is_known(actual) else ""
    if kind is bool and right != wrong:
        return "true" if wrong else "false"
    if kind is int:
        return "high" if wrong > right else "low"
    if kind not in (list, tuple):
        return ""
    if len(right) != len(wrong):
        return "long" if len(wrong) > len(right) else "short"
    if expected == actual or sorted(map(literal, right)) != sorted(map(literal, wrong)):
        return ""
    return "order"


def _is_known(value: Value) -> bool:
    """A list that is too large to record is a list all the same."""
    return not value.is_none and not (isinstance(value.data, Opaque) and value.data.name is None)


# A value with the right content and the wrong type.


def wrong_type(expected: Value, actual: Value) -> Symptom | None:
    if not actual.is_plain or _content(expected.data) != _content(actual.data):
        return None
    if swapped := _list_for_tuple(expected.data, actual.data):
        right, wrong = (kind.__name__ for kind in swapped)
    else:
        right, wrong = _type_name(expected.data), _type_name(actual.data)
    if not right or not wrong or right == wrong:
        return None
    title = f"{_with_article(wrong).capitalize()} where {_with_article(right)} is expected"
    hint = f"The type counts too: {code(actual.text, 40)} is not {code(expected.text, 40)}."
    return Symptom("wrong-type", title, (hint,), f"{wrong}:{right}")


def _list_for_tuple(expected: Any, actual: Any) -> tuple[type, type] | None:
    """The first two types that differ, however deep they lie, if only lists and tuples are mixed up."""
    if literal(_as_lists(expected)) != literal(_as_lists(actual)):
        return None
    while type(expected) is type(actual) and isinstance(expected, list | tuple | dict):
        items = (each.values() if isinstance(each, dict) else each for each in (expected, actual))
        differing = (pair for pair in zip(*items, strict=True) if literal(pair[0]) != literal(pair[1]))
        expected, actual = next(differing, (None, None))
    return (type(expected), type(actual)) if isinstance(expected, list | tuple) else None


def _as_lists(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _as_lists(item) for key, item in data.items()}
    return [_as_lists(item) for item in data] if isinstance(data, list | tuple) else data


def _type_name(data: Any) -> str:
    """Such as "int" or "list of strings". Empty for a type that is seldom mixed up."""
    if type(data) not in NAMED:
        return ""
    name, first = type(data).__name__, data
    for _ in range(3):
        if not isinstance(first, list | tuple) or not first:
            break
        first = first[0]
        if isinstance(first, list | tuple):
            name += f" of {type(first).__name__}s"
        elif _only_strings(data):
            name += " of strings"
    return name


def _only_strings(data: Any) -> bool:
    return all(isinstance(each, str) for each in scalars(data))


def _with_article(name: str) -> str:
    return f"an {name}" if name == "int" else f"a {name}"


def _content(data: Any) -> str:
    """What a value says, whatever its type: the same for `(1, 2)` and `[1, 2]`, or `3`, `3.0` and `'3'`."""
    if _only_strings(data):
        return "".join(scalars(data))
    numbers = (int(each) if isinstance(each, bool) else each for each in scalars(data))
    return ",".join(literal(each).removesuffix(".0") for each in numbers)
