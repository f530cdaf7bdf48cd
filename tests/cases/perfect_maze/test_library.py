"""The library as written, without running any submission."""

import ast
import re
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from cases.perfect_maze import naive


def scored_steps(assignment):
    return [(case, step) for case in assignment.cases for step in case.steps if step.marks]


def test_every_maze_is_perfect_and_fair_to_a_recursive_solution(english):
    for case in english.cases:
        for text in case.given.values():
            assert naive.is_perfect(text), case.id
            assert len(naive.spaces(text)) < 500, case.id


def test_every_case_says_what_it_is_for_and_tests_one_criterion(english):
    for case in english.cases:
        assert case.about, case.id
        assert len({mark for step in case.steps for mark in step.marks}) <= 1, case.id


def test_every_step_accepts_all_that_the_rulings_allow(edition, package):
    def plain(steps):
        return [
            ([replace(each, prints=each.prints.rstrip()) for each in step.answers], step.marks)
            for step in steps
        ]

    for case in edition.cases:
        ruled = package.rulings.complete(
            edition, case.id, case.given, package.rulings.script_of(edition, case)
        )
        assert plain(case.steps) == plain(ruled.steps), case.id


def test_a_hidden_id_tells_only_its_criterion(english):
    for case in english.cases:
        if case.hidden:
            assert re.fullmatch(rf"{case.steps[-1].marks[0]}-hidden-\d\d", case.id)


def test_no_fallback_forgets_an_earlier_step(english):
    """One that builds the maze anew would let off a method that works only once."""
    for case in english.cases:
        for index, step in enumerate(case.steps):
            if any("maze = PerfectMaze(s)" in run for run in step.runs[1:]):
                assert index == 1, case.id


def test_every_route_is_the_naive_one(english):
    for case, step in scored_steps(english):
        if step.marks == ("route",):
            rows = ast.literal_eval(step.answers[0].returns.replace("None,", "[],"))
            text = case.given["s"]
            for line in step.run.splitlines():
                if edit := re.fullmatch(r"maze.setCell\((.*)\)", line):
                    text = naive.edited(text, *ast.literal_eval(edit[1]))
                elif line == "maze.findRoute()":
                    assert naive.is_perfect(text), case.id
                    text = naive.solved(text)
            assert "\n".join(rows[1] if rows[0] == [] else rows) == naive.solved(text), case.id


def test_the_route_cases_have_entryways_on_every_pair_of_sides(english):
    def sides(text):
        rows = text.split("\n")
        edges = (rows[0], rows[-1], [row[0] for row in rows], [row[-1] for row in rows])
        return tuple(side for side, edge in zip("TBLR", edges, strict=True) for char in edge if char == " ")

    pairs = {sides(case.given["s"]) for case, step in scored_steps(english) if step.marks == ("route",)}
    assert len(pairs) == 10


def test_number_walls_meets_every_pattern_and_never_the_border(english):
    patterns = set()
    for case, step in scored_steps(english):
        for r, c in (map(int, found) for found in re.findall(r"numberWalls\(\((\d+), (\d+)", step.run)):
            rows = case.given["s"].split("\n")
            assert naive.off_border(case.given["s"], (r, c))
            patterns.add((rows[r - 1][c], rows[r + 1][c], rows[r][c - 1], rows[r][c + 1]))
    assert len(patterns) == 16


def test_public_cases_are_at_most_a_quarter_of_each_criterion(edition):
    for criterion in edition.rubric:
        assert 0 < 4 * edition.public().checks[criterion] <= edition.checks[criterion]


def test_the_best_constant_answers_earn_under_a_fifth(edition):
    """Each method is granted its best constant, and each check that any of its answers would earn."""
    earned = Fraction()
    for criterion, weight in edition.rubric.items():
        wins = Counter(
            guess
            for _, step in scored_steps(edition)
            if step.marks == (criterion,)
            for guess in {(answer.prints, answer.returns) for answer in step.answers}
        )
        earned += weight * Fraction(max(wins.values()), edition.checks[criterion])
    assert earned < edition.max_score / 5
