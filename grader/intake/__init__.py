"""Folder or archive -> Submission.

The readers are imported on use, since every other stage imports this package for its records alone.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.intake.cohort import read_cohort
    from grader.intake.inference import infer_assignment
    from grader.intake.reading import read_submission

__all__ = ["infer_assignment", "read_cohort", "read_submission"]
_MODULES = {"infer_assignment": "inference", "read_cohort": "cohort", "read_submission": "reading"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
