"""An autograder for Python assignments. docs/reference/api.md describes the public names below."""

TYPE_CHECKING = False  # everything is imported on use, so that importing the package costs nothing
if TYPE_CHECKING:
    from grader.assignment import load_assignment
    from grader.model.errors import GraderError
    from grader.pipeline.check import check
    from grader.pipeline.grade import grade

__version__ = "1.1.0"
__all__ = ["GraderError", "check", "grade", "load_assignment"]
_HOMES = {
    "GraderError": "model.errors",
    "check": "pipeline.check",
    "grade": "pipeline.grade",
    "load_assignment": "assignment",
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
