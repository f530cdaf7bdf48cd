"""The one record that every renderer takes. `grader.feedback.diagnosis.report_on` makes it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

from grader.model.assignment import Assignment
from grader.model.image import Gallery
from grader.model.observation import Machine
from grader.model.results import Annotation, CaseResult, SubmissionResult

if TYPE_CHECKING:  # work that passes never waits for these to be imported
    from grader.feedback.cards import Explanation, Feedback, Problem
    from grader.feedback.hidden_topics import FailedTopic

# check: whoever ran it. student: on a graded page. revealed: the same, with hidden cases open.
Audience = Literal["check", "student", "revealed", "staff"]
Status = Literal["graded", "did-not-load", "missing", "grader-error"]

SEE_HIDDEN: tuple[Audience, ...] = ("revealed", "staff")


@dataclass(frozen=True)
class CriterionMark:
    criterion: str
    earned: Fraction
    worth: Fraction


@dataclass(frozen=True)
class Report:
    """What one audience may know of one submission. Whatever they may not know is not in it."""

    audience: Audience
    assignment: Assignment  # with only the cases that are open to the audience
    machine: Machine
    result: SubmissionResult
    marks: tuple[CriterionMark, ...]  # of the criteria that the cases check; none after a fault of the grader
    explanations: "tuple[Explanation, ...]" = ()
    feedback: "Feedback | None" = None  # None if every case passed
    # These two are for the formats of other programs, and only an itemised report has them.
    case_problems: "Mapping[str, tuple[Problem, ...]]" = field(default_factory=dict)  # by the case's id
    public_part: "Report | None" = None  # as if only the public cases had run, if hidden ones did too
    topics: "tuple[FailedTopic, ...]" = ()  # the topics of the hidden cases that failed, the costliest first
    random_inputs: int | None = None  # how many a search for the hidden failures tried, if one was made
    provisional: bool = False  # its cases are still running, and those that have not ended are `not-run`
    galleries: tuple[Gallery, ...] = ()

    @classmethod
    def redacted_for(
        cls,
        audience: Audience,
        assignment: Assignment,
        result: SubmissionResult,
        machine: Machine,
        explanations: "Iterable[Explanation]" = (),
    ) -> "Report":
        """A report that is yet to be diagnosed, which can then draw on nothing that was taken out."""
        marks, topics = _marks(assignment, result, audience), _topics(assignment, result)
        galleries = tuple(_galleries(assignment, result))
        if audience != "staff":
            result = result.without_confirmation()
        if audience == "check":
            result = replace(result, located=result.located and result.located.only_places())
        if audience in SEE_HIDDEN:
            return cls(
                audience,
                assignment,
                machine,
                result,
                marks,
                tuple(explanations),
                topics=topics,
                galleries=galleries,
            )
        result = result.redacted()
        if audience == "student":
            result = replace(result, cases=_numbered(result.cases))
        public = tuple(each for each in explanations if not each.hidden)
        return cls(
            audience, assignment.public(), machine, result, marks, public, topics=topics, galleries=galleries
        )

    def without_passed_output(self) -> "Report":
        """No page shows what a program did in a case that it passed, and that is most of a report's bulk."""
        cases = (
            CaseResult(each.case, each.verdict, near_limit=each.near_limit) if each.passed else each
            for each in self.result.cases
        )
        return replace(self, result=replace(self.result, cases=tuple(cases)))

    @property
    def sees_hidden(self) -> bool:
        return self.audience in SEE_HIDDEN

    @property
    def status(self) -> Status:
        if self.result.score is None:
            return "grader-error"
        if self.result.submission.entry is None:
            return "missing"
        return "did-not-load" if self.result.blocker else "graded"

    @property
    def out_of(self) -> Fraction:
        return sum((mark.worth for mark in self.marks), Fraction())

    @property
    def hidden(self) -> list[CaseResult]:
        """The hidden cases that were run. A student knows each by its place here, counted from 1."""
        return [each for each in self.result.cases if each.case.hidden]

    @property
    def hidden_not_run(self) -> int:
        return max(self.assignment.hidden_cases - len(self.hidden), 0)

    @property
    def problems(self) -> "tuple[Problem, ...]":
        return self.feedback.problems if self.feedback else ()

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        """All that is to be shown in the listing of the code."""
        of_problems = (
            replace(annotation, text=f"{annotation.text} (problem {number})")
            for number, problem in enumerate(self.problems, 1)
            for annotation in problem.annotations
            if annotation.text
        )
        return (*of_problems, *self.result.annotations)

    @property
    def hidden_summary(self) -> str:
        return self.feedback.hidden_summary if self.feedback else ""


def _marks(assignment: Assignment, result: SubmissionResult, audience: Audience) -> tuple[CriterionMark, ...]:
    """By criterion, since the marks of a single hidden case would tell more than its verdict."""
    if result.score is None:
        return ()
    by_tutor = () if audience == "check" else assignment.by_tutor
    checked = (name for name in assignment.rubric if assignment.checks[name] or name in by_tutor)
    return tuple(CriterionMark(name, result.criteria[name], assignment.rubric[name]) for name in checked)


def _topics(assignment: Assignment, result: SubmissionResult) -> "tuple[FailedTopic, ...]":
    if all(each.passed for each in result.cases if each.case.hidden):
        return ()
    from grader.feedback.hidden_topics import failed_topics

    return failed_topics(assignment, result)


def _numbered(results: Iterable[CaseResult]) -> tuple[CaseResult, ...]:
    """With a number for the id of each hidden case, since an id may say what the case tests."""
    numbered, count = [], 0
    for result in results:
        if result.case.hidden:
            count += 1
            result = replace(result, case=replace(result.case, id=f"hidden {count}"))
        numbered.append(result)
    return tuple(numbered)


def _galleries(assignment: Assignment, result: SubmissionResult) -> Iterator[Gallery]:
    runs = {
        "": result.trial,
        **{each.case.id: each.observation for each in result.cases if not each.case.hidden},
    }
    for case, run in runs.items() if result.started else ():
        own, expected = run.images if run else (), assignment.pictures.get(case, ())
        if own or expected:
            yield Gallery(case, own, expected)
