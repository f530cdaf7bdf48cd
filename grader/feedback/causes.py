"""Causes before effects: where a wrong value came from, which problem rests on which, and which are one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from grader.feedback.cards import Problem
from grader.feedback.student_code import StudentCode
from grader.feedback.symptoms import code, spelt, subject
from grader.model.results import Annotation, RepairEdit, StepResult
from grader.model.text import clipped
from grader.model.trace import Chain, Event

MAX_NAMED = 4


def origin_lines(source: StudentCode, chain: Chain) -> Iterator[Annotation]:
    """A sentence on each event, with its line of code."""
    for event in chain:
        frame = event.frame
        function = "" if frame.function == "<module>" else clipped(frame.function, 80)
        if line := source.annotate(
            frame.file, frame.line, _told(event, function, source.line_name(frame)), "run"
        ):
            yield replace(line, function=function)


def _told(event: Event, function: str, line: str) -> str:
    name, value = code(event.name, 60), spelt(event.value)
    place = f"at {line}" + (f", in {code(function)}" if function else "")
    held = ", with " + ", ".join(code(f"{name} = {value}") for name, value in event.variables)
    match event.how:
        case "assigned":
            return f"{name} became {value} {place}."
        case "changed":
            return f"{name} was last changed {place}, to {value}."
        case "passed":
            return f"{code(function)} was called with {name} at {value}."
        case "returned":
            return f"{name} returned {value} at {line}."
        case "raised":
            return f"It was raised {place}{held if event.variables else ''}."
        case _:
            return (
                f"The test {place}{',' if function else ''} was {event.how}{held if event.variables else ''}."
            )


def causes_first(problems: Sequence[Problem]) -> list[Problem]:
    """In the same order, except that a function's own problem comes before those of its callers."""
    causes = {each.key: [other for other in problems if _rests_on(each, other)] for each in problems}
    ordered: dict[str, Problem] = {}

    def add(problem: Problem, callers: tuple[str, ...]) -> None:
        for cause in causes[problem.key]:
            if cause.key not in (*callers, *ordered):
                add(cause, (*callers, problem.key))
        ordered.setdefault(problem.key, problem)

    for problem in problems:
        add(problem, ())
    effects = {each.key: [other for other in problems if each in causes[other.key]] for each in problems}
    return [
        replace(each, causes=_subjects(causes[key]), effects=_subjects(effects[key]))
        for key, each in ordered.items()
    ]


def _rests_on(problem: Problem, other: Problem) -> bool:
    own, theirs = _subject(problem), _subject(other)
    return bool(own and theirs) and own != theirs and theirs in _calls(problem) and own not in _calls(other)


def _subject(problem: Problem) -> str:
    step = _acting_step(problem)
    return subject(step.answer.run) if step and step.answer.script is None else ""


def _acting_step(problem: Problem) -> StepResult | None:
    """A step that runs none of the student's code only looks at what an earlier one did."""
    example = problem.example
    if example is None or example.step is None:
        return None
    steps = reversed(example.result.steps[: example.step + 1])
    return next(
        (each for each in steps if each.outcome.trace and each.outcome.trace.calls), example.step_result
    )


def _subjects(problems: Iterable[Problem]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_subject, problems)))


def _calls(problem: Problem) -> tuple[str, ...]:
    step = _acting_step(problem)
    return step.outcome.trace.calls if step and step.outcome.trace else ()


def one_for_each_mistake(
    problems: Sequence[Problem], edits: Iterable[RepairEdit], rubric: Mapping[str, Fraction]
) -> list[Problem]:
    """Problems that one edit clears are one. The first of them stands for the others."""
    merged = {each.key: each for each in problems}
    for edit in edits:
        group = [each for each in merged.values() if each.key in edit.clears]
        if not group:
            continue
        first, *others = group
        for other in others:
            del merged[other.key]
        hints = first.hints
        if others:
            titles = "; ".join(dict.fromkeys(each.title for each in group[1 : 1 + MAX_NAMED]))
            hints += (f"The same mistake is behind more of what failed: {titles}.",)
        merged[first.key] = replace(
            first,
            hints=hints,
            cases=tuple(dict.fromkeys(case for each in group for case in each.cases)),
            criteria=tuple(name for name in rubric if any(name in each.criteria for each in group)),
            cost=sum((each.cost for each in group), Fraction()),
            edit=edit,
        )
    return list(merged.values())


def with_dependence_told(problem: Problem) -> Problem:
    own, hints = code(_subject(problem)), problem.hints
    if problem.effects:
        verb = "calls" if len(problem.effects) == 1 else "call"
        hints = (f"Fix this first: {_listed(problem.effects)} also {verb} {own}.", *hints)
    if not problem.causes:
        return replace(problem, hints=hints)
    verb = "fails" if len(problem.causes) == 1 else "fail"
    hint = f"{own} calls {_listed(problem.causes)}, which {verb} other cases too. That may be the cause."
    # The caller's own lines may well be right.
    is_in_cause = any(each.function in problem.causes for each in problem.annotations)
    return replace(problem, hints=(hint, *hints), annotations=problem.annotations if is_in_cause else ())


def _listed(names: Sequence[str]) -> str:
    *others, last = map(code, names[:MAX_NAMED])
    return f"{', '.join(others)} and {last}" if others else last
