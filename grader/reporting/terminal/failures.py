"""Problems and single cases as lines of text."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from grader.clipping import clipped
from grader.feedback.evidence import trace
from grader.feedback.model import NEAR_MISSES, Failure, Problem, SourceLine
from grader.library.toolkit import Toolkit
from grader.model.assignment import Assignment
from grader.model.content import Content, as_shown
from grader.model.results import CaseResult
from grader.model.submission import Submission
from grader.plurals import counted
from grader.reporting.terminal.diffs import diff_lines
from grader.reporting.terminal.style import Style, columns, excerpt, indented, printable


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
        extent = ""
        if problem.example:
            extent = counted(len(problem.cases), "case")
            if 0 < len(problem.criteria) <= 3 and problem.kind != "wrong-answer":
                extent += "; " + ", ".join(problem.criteria)
        return [*self.heading(number, problem.title, extent), *indented(self.body(problem, shown), "   ")]

    def body(self, problem: Problem, shown: Container[tuple[str, int | None]] = ()) -> list[str]:
        example = problem.example
        body = self.hints(problem.hints)
        if example and (example.case.id, example.step) in shown:
            body += self.style.wrap(f"See case {example.case.id} above.")
        elif example:
            # The input is beside the point of a near miss.
            body += ["", *self._example(example, self.verbose or problem.kind not in NEAR_MISSES)]
        elif problem.error:
            body += ["", *self.traceback(problem.trace), *self.style.wrap(problem.error)]
        if self.verbose and example and len(problem.cases) > 1:
            body += self.style.wrap("Cases: " + ", ".join(problem.cases))
        return body

    def heading(self, number: int | None, title: str, aside: str) -> list[str]:
        wrapped = self.style.wrap(title, "   ", f"{number}. " if number else "")
        lines = [self.style.paint(line, "red", "bold") for line in wrapped]
        if not aside:
            return lines
        if len(title) + len(aside) + 5 > self.style.width:
            return [*lines, printable(f"   ({aside})")]
        return [*lines[:-1], lines[-1] + printable(f"  ({aside})")]

    def _example(self, example: Failure, with_input: bool) -> list[str]:
        case = example.case
        lines = self.style.wrap(f"Case {case.id}: {case.about.strip()}" if case.about else f"Case {case.id}")
        lines += self.input(example) if with_input else []
        lines += self.evidence(example)
        if self.verbose and case.hint:
            caveat = "A common slip in this case, which may not be yours"
            lines += self.style.wrap(f"{caveat}: {case.hint.strip()}")
        if self.verbose and case.why:
            lines += self.style.wrap(f"Why: {case.why.strip()}")
        return lines

    def hints(self, hints: Iterable[str]) -> list[str]:
        return [self.style.paint(line, "cyan") for hint in hints for line in self.style.wrap(hint)]

    def input(self, failure: Failure) -> list[str]:
        case = failure.case
        texts = {**case.files, **case.given, **({"stdin": case.stdin} if case.stdin else {})}
        return self.with_picture(self.texts(texts), failure)

    def texts(self, texts: Mapping[str, Content]) -> list[str]:
        lines = []
        for name, text in texts.items():
            lines.append(printable(name) + (":" if text else " is empty."))
            lines += excerpt(self.style, as_shown(text), 45 if self.verbose else 8) if text else []
        return lines

    def with_picture(self, lines: list[str], failure: Failure) -> list[str]:
        """The input drawn, beside `lines` if there is room."""
        picture = Toolkit(self.assignment).draw(failure.case, failure.focus)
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
        raised = step.outcome.raised
        if raised:
            lines += self.traceback(trace(self.submission, raised))
        for mismatch in reversed(step.mismatches):
            if mismatch.label == "Exception" and not step.answer.raises:
                lines += [
                    self.style.paint(line, "red") for line in self.style.wrap(clipped(mismatch.actual, 500))
                ]
            elif mismatch.actual or step.outcome.returned is not None:  # a crash explains a lack of output
                lines += diff_lines(self.style, mismatch, self.verbose)
        return lines + self._aftermath(result)

    def traceback(self, frames: Sequence[SourceLine]) -> list[str]:
        hidden = 0 if self.verbose else max(len(frames) - 4, 0)
        lines = [f"... {counted(hidden, 'earlier call')}"] if hidden else []
        for frame in frames[hidden:]:
            function = f", in {frame.function}" if frame.function.strip() not in ("", "<module>") else ""
            repeats = f" ({frame.repeats:,} times)" if frame.repeats > 1 else ""
            lines += [
                printable(f"{frame.file}:{frame.line}{function}{repeats}"),
                "    " + printable(frame.text),
            ]
        return lines

    def _code(self, failure: Failure) -> list[str]:
        steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
        lines = [line for step in steps for line in _prompted(step.answer.run)]
        if len(lines) > 6 and not self.verbose:
            lines[2:-3] = [f"... {counted(len(lines) - 5, 'line')} not shown"]
        return lines

    def _aftermath(self, result: CaseResult) -> list[str]:
        observation = result.observation
        lines = []
        if observation and observation.setup.raised:
            raised = observation.setup.raised
            lines += [
                *self.traceback(trace(self.submission, raised)),
                *self.style.wrap(clipped(str(raised), 500)),
            ]
        if observation and observation.detail:
            lines += self.style.wrap(observation.detail)
        if observation and observation.stderr.strip():
            lines += ["On stderr, which is not compared:"]
            lines += excerpt(self.style, observation.stderr, 40 if self.verbose else 3)
        return lines


def _prompted(run: str) -> Iterator[str]:
    for number, line in enumerate(run.strip().split("\n")):
        yield ("... " if number else ">>> ") + printable(line)
