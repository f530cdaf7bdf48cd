"""Problems and single cases as lines of text."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from grader.assignment.toolkit import DrawingFailed, Toolkit
from grader.feedback.cards import Failure, Problem, screen, setup_code, unseen_stderr
from grader.model.annotation import Annotation
from grader.model.assignment import Answer, Assignment
from grader.model.content import Content, as_shown
from grader.model.results import CaseResult, format_cost
from grader.model.submission import Submission
from grader.model.text import clipped, counted
from grader.reports.terminal.diffs import diff_lines
from grader.reports.terminal.leads import lead_lines
from grader.reports.terminal.style import Style, columns, excerpt, indented, printable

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
        body += lead_lines(problem.leads, self.style)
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
            lines += self.style.wrap(f"See {each.file}:{each.line}.")
        return [*lines, *lead_lines(problem.leads, self.style)]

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
        lines = self.style.wrap(f"Case {case.id}: {about}" if about else f"Case {case.id}")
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
        for mismatch in reversed(step.mismatches):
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

    def _remark(self, annotation: Annotation) -> list[str]:
        author = "" if annotation.author == "run" else f"{annotation.author}: "
        return self.style.wrap(author + annotation.text, "      ", "    ^ ")

    def _code(self, failure: Failure) -> list[str]:
        steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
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
    cost = f"costs {format_cost(problem.cost)}" if problem.cost else "unscored here"
    return f"{cost}; {counted(len(problem.cases), 'case')}" if problem.cases else cost


def _source_line(annotation: Annotation) -> list[str]:
    function = f", in {annotation.function}" if annotation.function else ""
    repeats = f" ({annotation.repeats:,} times)" if annotation.repeats > 1 else ""
    place = f"{annotation.file}:{annotation.line}{function}{repeats}"
    return [printable(place), "    " + printable(annotation.code)]


def _prompted(answer: Answer) -> Iterator[str]:
    first = ">>> " if answer.script is None else "$ "
    for number, line in enumerate(answer.run.strip().split("\n")):
        yield ("... " if number else first) + printable(line)
