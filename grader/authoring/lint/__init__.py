"""What a library may say, but its author is unlikely to mean. `record`, `verify` and `grade` warn of it."""

from grader.authoring.lint.caution import Caution
from grader.authoring.lint.file_names import names_for_content
from grader.authoring.lint.idle import marks_for_nothing
from grader.authoring.lint.lazy_scripts import criteria_for_nothing
from grader.authoring.lint.patterns import unshown_patterns
from grader.model.assignment import Assignment
from grader.runner.local import Pool
from grader.runner.store import Store

__all__ = ["Caution", "cautions", "names_for_content"]


def cautions(assignment: Assignment, pool: Pool, store: Store | None = None) -> list[Caution]:
    """All of them, in the order of the files. A step that cases share is named once."""
    read = {*names_for_content(assignment), *unshown_patterns(assignment), *criteria_for_nothing(assignment)}
    return sorted({*read, *marks_for_nothing(assignment, pool, store)})
