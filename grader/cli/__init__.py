"""The `grader` command. Nothing is loaded before `main`, so that an early Ctrl-C gives no traceback."""

import atexit
import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence


def main(arguments: "Sequence[str] | None" = None) -> int:
    if arguments is None:
        return as_own_process(lambda: main(sys.argv[1:]), is_check=sys.argv[1:2] == ["check"])
    try:
        from grader.cli.commands import dispatch
        from grader.cli.exit_status import run_guarded

        return run_guarded(dispatch, arguments)
    except KeyboardInterrupt:
        return 130


def as_own_process(run: "Callable[[], int]", *, is_check: bool) -> int:
    """Run a command with the short cuts that would be out of place in somebody else's program."""
    try:
        # Starting and exiting handle many objects and little garbage, so looking for it only slows a check.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        from contextlib import nullcontext

        from grader.cli.exit_status import fill_closed_descriptors
        from grader.runner.worker_start import early_workers

        fill_closed_descriptors()
        with early_workers() if is_check else nullcontext():
            return run()
    except KeyboardInterrupt:
        return 130
