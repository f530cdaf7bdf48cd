"""The ways to compare an outcome with an answer, a file for each.

To add one, write its file and name it in `MATCHERS`. The library then reads and writes its key, and
marks, diffs and hints follow from the `Mismatch` that it returns.
"""

from grader.matchers import exits, prints, raises, returns
from grader.matchers.matcher import Matcher

MATCHERS: tuple[Matcher, ...] = (
    prints.MATCHER,
    returns.MATCHER,
    raises.MATCHER,
    exits.MATCHER,
)
