"""An autograder for Python assignments. docs/reference/api.md describes the public names below."""

TYPE_CHECKING = False  # everything is imported on use, so that importing the package costs nothing
if TYPE_CHECKING:
    from grader.errors import GraderError
    from grader.grading import check, grade
    from grader.library import load_assignment

__version__ = "1.1.0"
__all__ = ["GraderError", "check", "grade", "load_assignment"]
_HOMES = {"GraderError": "errors", "check": "grading", "grade": "grading", "load_assignment": "library"}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
