"""The `grader` command. Nothing is loaded before `main`, so that an early Ctrl-C gives no traceback."""

import atexit
import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: "Sequence[str] | None" = None) -> int:
    try:
        if arguments is None:
            arguments = sys.argv[1:]
            _spare_the_collector()
        from grader.cli.commands import dispatch
        from grader.cli.guard import run_guarded

        return run_guarded(dispatch, arguments)
    except KeyboardInterrupt:
        return 130


def _spare_the_collector() -> None:
    """Starting and exiting handle many objects and little garbage, so looking for it only slows a check."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
