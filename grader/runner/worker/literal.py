"""`grader.model.literal`, loaded from its file, since the students' interpreter has no package `grader`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.model import literal as spelling
else:
    from importlib.machinery import PathFinder
    from os.path import dirname, join
    from types import ModuleType

    _package = join(dirname(dirname(dirname(__file__))), "model")
    spelling = ModuleType("literal")
    exec(PathFinder.find_spec("literal", [_package]).loader.get_code("literal"), vars(spelling))

__all__ = ["spelling"]
