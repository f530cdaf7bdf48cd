"""The ways to compare an outcome with an answer, a file for each.

To add one, write its file and name it in `MATCHERS`. The library then reads and writes its key, and
marks, diffs and hints follow from the `Mismatch` that it returns.
"""

from grader.judge.matchers import (
    checker,
    contains,
    exits,
    matches,
    passes,
    plots,
    prints,
    raises,
    returns,
    shows,
    tests,
    writes,
    yields,
)
from grader.judge.matchers.matcher import Matcher

MATCHERS: tuple[Matcher, ...] = (
    prints.MATCHER,
    contains.MATCHER,
    matches.MATCHER,
    returns.MATCHER,
    shows.MATCHER,
    yields.MATCHER,
    plots.MATCHER,
    checker.MATCHER,
    tests.MATCHER,
    passes.MATCHER,
    raises.MATCHER,
    exits.MATCHER,
    writes.MATCHER,
)
