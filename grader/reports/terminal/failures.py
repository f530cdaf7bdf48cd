"""Problems, single cases, smallest inputs and diffs as lines of text.

In a diff, signs and carets carry the meaning, and colour only repeats it.
"""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path

from grader.assignment.toolkit import DrawingFailed, Toolkit
from grader.feedback.cards import (
    SCRIPT,
    Explanation,
    Failure,
    Problem,
    first_failure,
    mismatches_to_show,
    screen,
    setup_code,
    texts_of_test,
    unseen_stderr,
)
from grader.feedback.diff import DiffRow, Line, line_diff
from grader.feedback.hidden_topics import FailedTopic
from grader.feedback.report import Report
from grader.model.assignment import Answer, Assignment
from grader.model.mismatch import Mismatch, split_lines
from grader.model.results import Annotation, CaseResult, format_cost
from grader.model.submission import Submission
from grader.model.text import Content, as_shown, clipped, counted
from grader.reports.terminal.style import Colour, Style, columns, excerpt, indented, printable

LEGEND = {"·": "· is a space", "→": "→ is a tab"}
MAX_CALLS = 4
# The input is beside the point of these kinds of problem.
WHATEVER_THE_INPUT = frozenset(
    "wording whitespace letter-case punctuation invisible order extra-output repeated-output import-prints "
    "wrong-type wrong-class printed-not-returned returned-not-printed".split()
)


@dataclass(frozen=True)
class Describer:
    assignment: Assignment
    submission: Submission
    style: Style
    verbose: bool = False

    def problem(
        self, number: int | None, problem: Problem, shown: Container[tuple[str, int | None]] = ()
    ) -> list[str]:
        """`shown` holds the case ids and steps whose results the reader has just seen."""
        heading = self.heading(number, problem.title, extent(problem))
        return [*heading, *indented(self.body(problem, shown), "   ")]

    def body(self, problem: Problem, shown: Container[tuple[str, int | None]] = ()) -> list[str]:
        example = problem.example
        seen = example is not None and (example.case.id, example.step) in shown
        body = self.style.wrap(problem.contrast) if problem.contrast and seen else []
        body += self.hints(problem.hints)
        body += self.annotations(problem.annotations)
        body += self.origin(problem.origin)
        body += topic_lines(problem.topics, self.style)
        if example and seen:
            body += self.style.wrap(f"See case {example.case.id} above.")
        elif example:
            body += ["", *self._example(example, self.verbose or problem.kind not in WHATEVER_THE_INPUT)]
        if self.verbose and example and len(problem.cases) > 1:
            body += self.style.wrap("Cases: " + ", ".join(problem.cases))
        return body

    def in_brief(self, problem: Problem) -> list[str]:
        lines = self.style.wrap(problem.contrast) if problem.contrast else self.hints(problem.hints[:1])
        for each in problem.annotations[-1:]:
            lines += self.style.wrap(f"See {each.cell or f'{each.file}:{each.line}'}.")
        return [*lines, *topic_lines(problem.topics, self.style)]

    def heading(self, number: int | None, title: str, aside: str) -> list[str]:
        wrapped = self.style.wrap(title, "   ", f"{number}. " if number else "")
        lines = [self.style.paint(line, "red", "bold") for line in wrapped]
        if not aside:
            return lines
        if len(title) + len(aside) + 5 > self.style.width:
            return [*lines, printable(f"   ({aside})")]
        return [*lines[:-1], lines[-1] + printable(f"  ({aside})")]

    def _example(self, example: Failure, with_input: bool) -> list[str]:
        case, about = example.case, example.about.strip()
        name = self.assignment.label(case.id)
        lines = self.style.wrap(f"Case {name}: {about}" if about else f"Case {name}")
        lines += self.input(example) if with_input else []
        lines += self.evidence(example)
        if self.verbose and example.why:
            lines += self.style.wrap(f"Why: {example.why.strip()}")
        return lines

    def hints(self, hints: Iterable[str]) -> list[str]:
        return [self.style.paint(line, "cyan") for hint in hints for line in self.style.wrap(hint)]

    def input(self, failure: Failure) -> list[str]:
        case = failure.case
        texts = {**case.shown_files, **case.given, **({"stdin": case.stdin} if case.stdin else {})}
        if setup := setup_code(self.assignment, case):
            texts["Run before your code"] = setup
        return self.with_picture(self.texts(texts), failure)

    def texts(self, texts: Mapping[str, Content]) -> list[str]:
        lines = []
        for name, text in texts.items():
            lines.append(printable(name) + (":" if text else " is empty."))
            lines += excerpt(self.style, as_shown(text), 45 if self.verbose else 8) if text else []
        return lines

    def with_picture(self, lines: list[str], failure: Failure) -> list[str]:
        """The input drawn, beside `lines` if there is room."""
        if not failure.about_input:
            return lines
        try:
            picture = Toolkit(self.assignment).draw(failure.case, failure.focus)
        except DrawingFailed as fault:
            return lines + self.style.wrap(f"No picture: the assignment's drawing code {fault.cause}.")
        drawing = [printable(line) for line in picture.text.splitlines()] if picture else []
        if not picture or not drawing or (len(drawing) > 14 and not self.verbose):
            return lines
        if not self.style.unicode and not picture.text.isascii():
            return lines
        left = max(map(columns, lines), default=-4) + 4
        if left + max(map(columns, drawing)) < self.style.width:
            pairs = zip_longest(lines, ["", *drawing] if lines else drawing, fillvalue="")
            lines = [(text + " " * (left - columns(text)) + row).rstrip() for text, row in pairs]
        else:
            lines = lines + drawing
        return lines + self.style.wrap(picture.caption)

    def evidence(self, failure: Failure) -> list[str]:
        """The code that ran, how its result differs, and what else the program had to say."""
        result, step = failure.result, failure.step_result
        lines = self._code(failure)
        if step is None:
            return lines + self._aftermath(result)
        for mismatch in reversed(mismatches_to_show(step)):
            unforeseen = mismatch.channel == "ending" and not step.answer.raises
            if unforeseen and step.outcome.crashed and step.answer.script is not None:
                continue  # the screen ends with it
            if (
                unforeseen
                and step.answer.exits is None
                and step.answer.script is None
                and step.outcome.raised
            ):
                lines += [
                    self.style.paint(line, "red") for line in self.style.wrap(clipped(mismatch.actual, 500))
                ]
            elif mismatch.actual or step.outcome.returned is not None:  # a crash explains a lack of output
                lines += diff_lines(self.style, mismatch, self.verbose)
        return lines + self._aftermath(result)

    def annotations(self, annotations: Sequence[Annotation]) -> list[str]:
        """Unless verbose, only the last calls that lead to each remark."""
        lines: list[str] = []
        calls: list[Annotation] = []
        for annotation in annotations:
            calls.append(annotation)
            if annotation.text:
                left_out = 0 if self.verbose else max(len(calls) - MAX_CALLS, 0)
                lines += [f"... {counted(left_out, 'earlier call')}"] if left_out else []
                lines += [line for call in calls[left_out:] for line in _source_line(call)]
                lines += [self.style.paint(line, "yellow") for line in self._remark(annotation)]
                calls = []
        return lines

    def origin(self, events: Sequence[Annotation]) -> list[str]:
        shown = events if self.verbose else events[:MAX_CALLS]
        lines = [line for each in shown for line in self.style.wrap(each.text, "    ", "  - ")]
        return ["What led to it, the latest first:", *lines] if lines else []

    def _remark(self, annotation: Annotation) -> list[str]:
        author = "" if annotation.author == "run" else f"{annotation.author}: "
        return self.style.wrap(author + annotation.text, "      ", "    ^ ")

    def _code(self, failure: Failure) -> list[str]:
        steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
        if steps and (texts := texts_of_test(steps[-1])):
            most = 60 if self.verbose else 20
            quoted = (
                (printable(f"{name}:"), *excerpt(self.style, text, most)) for name, text in texts.items()
            )
            return [line for lines in quoted for line in lines]
        lines = [line for step in steps for line in _prompted(step.answer)]
        if len(lines) > 6 and not self.verbose:
            lines[2:-3] = [f"... {counted(len(lines) - 5, 'line')} not shown"]
        if steps and (shown := screen(steps[-1])):
            lines += excerpt(self.style, shown, 60 if self.verbose else 12)
        return lines

    def _aftermath(self, result: CaseResult) -> list[str]:
        observation = result.observation
        lines = []
        if observation and observation.detail:
            lines += self.style.wrap(observation.detail)
        if stderr := unseen_stderr(result):
            lines += ["On stderr, which is not compared:"]
            lines += excerpt(self.style, stderr, 40 if self.verbose else 3)
        return lines


def extent(problem: Problem) -> str:
    """Such as "costs 0.5; 3 cases"."""
    if problem.kind in ("did-not-load", "missing", "grader-error"):
        return ""
    cost = f"costs {format_cost(problem.cost)}" if problem.cost else "not scored here"
    return f"{cost}; {counted(len(problem.cases), 'case')}" if problem.cases else cost


def _source_line(annotation: Annotation) -> list[str]:
    function = f", in {annotation.function}" if annotation.function else ""
    repeats = f" ({annotation.repeats:,} times)" if annotation.repeats > 1 else ""
    place = f"{annotation.cell or f'{annotation.file}:{annotation.line}'}{function}{repeats}"
    return [printable(place), "    " + printable(annotation.code)]


def _prompted(answer: Answer) -> Iterator[str]:
    first = ">>> " if answer.script is None else "$ "
    for number, line in enumerate(answer.run.strip().split("\n")):
        yield ("... " if number else first) + printable(line)


def case_lines(report: Report, result: CaseResult) -> Iterator[str]:
    """One case of an itemised report, in full. Of a hidden case, only the verdict and the topic."""
    case, style = result.case, Style()
    if case.hidden:
        yield printable(f"{case.id}: {hidden_verdict(result)} (hidden case)")
        return
    yield printable(f"{case.id}: {result.verdict}")
    if result.passed:
        return
    describer = Describer(report.assignment, report.result.submission, style, verbose=True)
    problems = report.case_problems[case.id]
    if case.about:
        yield from style.wrap(case.about.strip())
    if result.observation:
        yield from describer.input(first_failure(result))
        failures = {problem.example.step: problem.example for problem in problems if problem.example}
        for step in sorted(failures, key=lambda index: index or 0):
            yield from describer.evidence(failures[step])
    for problem in problems:
        yield from describer.hints([f"{problem.title}.", *problem.hints])
        yield from describer.annotations(problem.annotations)
    if case.hint:
        yield from style.wrap(f"The rule that this case tests: {case.hint.strip()}")
    if any(problem.example and problem.example.why for problem in problems):
        yield from style.wrap(f"Why: {case.why.strip()}")


def explanation_lines(
    describer: Describer, number: int, explanation: Explanation, saved: Path | None
) -> list[str]:
    problem, failure, recipe = explanation.problem, explanation.failure, explanation.recipe
    body = [*describer.hints(problem.hints), ""] if problem.hints else []
    body += describer.annotations(problem.annotations) + describer.origin(problem.origin)
    texts = recipe.files if SCRIPT in recipe.files else {**failure.case.given, **recipe.files}
    body += describer.with_picture(describer.texts(texts), failure)
    body += describer.evidence(failure)
    names = " and ".join(recipe.files)
    if not names:
        advice = "To reproduce it, run this in the folder of your code:"
    elif saved:
        advice = f"To reproduce it, copy {names} from {saved} to the folder of your code, and run:"
    else:
        advice = f"To reproduce it, save {names} in the folder of your code, and run:"
    body += ["", *describer.style.wrap(advice), "  " + describer.style.paint(recipe.command, None, "bold")]
    return [*describer.heading(number, problem.title, _origin(explanation)), *indented(body, "   ")]


def _origin(explanation: Explanation) -> str:
    origin = "a random input"
    if explanation.origin:
        origin = f"hidden case {explanation.origin}" if explanation.hidden else f"case {explanation.origin}"
    if explanation.size_after >= explanation.size_before:
        return origin
    return (
        f"{origin}, shrunk from {explanation.size_before:,} to {counted(explanation.size_after, 'character')}"
    )


def topic_lines(topics: Sequence[FailedTopic], style: Style) -> Iterator[str]:
    """Nothing if no case has a topic, since the marks then say as much."""
    if not any(topic.name for topic in topics):
        return
    yield "The topics that failed:"
    for topic in topics:
        text = f"{topic.name or 'other topics'}: {topic.extent}"
        if topic.cost:
            text += f", which costs {topic.cost_text}"
        yield from style.wrap(text, "    ", "  - ")


def hidden_verdict(result: CaseResult) -> str:
    """All that is told of one hidden case."""
    topic = result.case.topic.strip()
    return f"{result.verdict}, on the topic: {topic}" if topic else result.verdict


def diff_lines(style: Style, mismatch: Mismatch, verbose: bool) -> list[str]:
    is_one_value = mismatch.channel == "value" and len(split_lines(mismatch.expected)) == 1
    rows = line_diff(
        mismatch,
        context=20 if verbose else 2,
        max_rows=100 if verbose else 9,
        width=style.width - 8 if is_one_value and not verbose else max(style.width, 120),
        ascii_only=not style.unicode,
    )
    sides = [line for row in rows for line in (row.expected, row.actual) if line]
    symbols = "".join(span.text for line in sides for span in line.spans if span.symbol)
    legend = ["- expected", "+ yours", *(meaning for symbol, meaning in LEGEND.items() if symbol in symbols)]
    lines = [*style.wrap(mismatch.summary)] if mismatch.summary else []
    lines.append(f"{mismatch.label} ({', '.join(legend)}):")
    lines += _grid_rows(style, rows) if mismatch.is_grid and not mismatch.table else _rows(style, rows)
    return lines if mismatch.actual else [*lines, style.paint("+ (nothing)", "red")]


def _rows(style: Style, rows: Iterable[DiffRow]) -> Iterator[str]:
    for row in rows:
        if row.kind == "skipped":
            yield style.paint(f"  ... {counted(row.skipped, 'line')} not shown", None, "dark")
        elif row.kind == "same" and row.expected:
            yield style.paint(f"  {row.expected.text}", None, "dark")
        else:
            yield from _differing(style, row)


def _grid_rows(style: Style, rows: Iterable[DiffRow]) -> Iterator[str]:
    """Neighbouring rows that differ stand as two blocks, since interleaving them would lose the picture."""
    for changed, group in groupby(rows, lambda row: row.kind == "changed"):
        run = list(group)
        if changed and len(run) > 1:
            yield from (_side(style, "- ", row.expected, "green", True) for row in run if row.expected)
            yield from (_side(style, "+ ", row.actual, "red", True) for row in run if row.actual)
        else:
            yield from _rows(style, run)


def _differing(style: Style, row: DiffRow) -> Iterator[str]:
    both = row.kind == "changed"
    above, below = (_carets(style, line) if line and both else "" for line in (row.expected, row.actual))
    if row.expected:
        yield _side(style, "- ", row.expected, "green", both)
    if above and above.find("^") != below.find("^"):
        yield style.paint(f"  {above}", "green")
    if row.actual:
        yield _side(style, "+ ", row.actual, "red", both)
    if below:
        yield style.paint(f"  {below}", "red")


def _side(style: Style, sign: str, line: Line, colour: Colour, mark: bool) -> str:
    return style.paint(sign, colour) + "".join(
        style.paint(span.text, colour, "reverse") if span.changed and mark else style.paint(span.text, colour)
        for span in line.spans
    )


def _carets(style: Style, line: Line) -> str:
    """Nothing if they would underline the whole line, or wrap and so point at the wrong place."""
    carets = "".join(("^" if span.changed else " ") * columns(span.text) for span in line.spans)
    return carets.rstrip() if " " in carets and len(carets) <= style.width - 2 else ""
