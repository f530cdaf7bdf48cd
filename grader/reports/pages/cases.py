"""Every case with its input and its answers. It is one page for all staff, so no student's page grows."""

from textwrap import dedent

from grader.model.assignment import Assignment


def cases_page(assignment: Assignment, stamp: str = "") -> str:
    from grader.assignment.writing import case_yaml
    from grader.reports.pages.render import render

    return render(
        "cases.html",
        stamp=stamp,
        assignment=assignment,
        hidden_numbers=hidden_numbers(assignment),
        written=lambda case: dedent(case_yaml(case)),
    )


def case_numbers(assignment: Assignment) -> dict[str, int]:
    """By id: the N of each page's anchor `case-N`."""
    return {case.id: number for number, case in enumerate(assignment.cases, 1)}


def hidden_numbers(assignment: Assignment) -> dict[str, int]:
    """By id: the number by which students know each hidden case."""
    hidden = (case for case in assignment.cases if case.hidden)
    return {case.id: number for number, case in enumerate(hidden, 1)}
