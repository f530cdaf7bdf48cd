"""Folder or archive -> Submission.

The readers are imported on use, so that checking one file loads nothing that only a cohort needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.submissions.inference import infer_assignment
    from grader.submissions.reader import read_submission

__all__ = ["infer_assignment", "read_submission"]
_MODULES = {"infer_assignment": "inference", "read_submission": "reader"}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
