"""Whatever stops a command becomes a message and an exit status, and lost output stops nothing."""

import errno
import io
import os
import sys
from collections.abc import Callable
from typing import Any, TextIO, TypeVar

from grader.model.errors import GraderError

Arguments = TypeVar("Arguments")


class _Output:
    """A stream that drops what it cannot write, so that marks are still saved after `| head -1`."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.error = error
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


def output_is_lost() -> bool:
    return getattr(sys.stdout, "error", None) is not None


def run_guarded(run: Callable[[Arguments], int], args: Arguments) -> int:
    fill_closed_descriptors()
    streams = sys.stdout, sys.stderr
    output = _Output(_prepared(sys.stdout))
    sys.stdout, sys.stderr = output, _Output(_prepared(sys.stderr))
    try:
        status = _status_of(run, args)
        output.flush()
        # A reader that has left is no fault, but a full disk is. Windows tells of the first as EINVAL.
        if output.error and output.error.errno not in (errno.EPIPE, errno.EINVAL, errno.EBADF):
            return _stop(f"error: the output could not be written: {output.error.strerror}.", 2)
        return status
    finally:
        output.flush()
        sys.stdout, sys.stderr = streams


def fill_closed_descriptors() -> None:
    """Or a worker's channel would be given the number of a standard stream that the caller has closed."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:  # closed by the caller
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if isinstance(stream, io.TextIOWrapper):
        # Windows would give redirected output a code page, which lacks most scripts.
        use_utf8 = os.name == "nt" and "PYTHONIOENCODING" not in os.environ
        stream.reconfigure(encoding="utf-8" if use_utf8 else None, errors="backslashreplace")
    return stream


def _status_of(run: Callable[[Arguments], int], args: Arguments) -> int:
    try:
        return run(args)
    except KeyboardInterrupt:
        return _stop("stopped.", 130)
    except BrokenPipeError:  # of bytes that went straight to the stream's buffer
        return 141
    except GraderError as error:
        return _stop(f"error: {error}", 2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _stop(f"error: {place}{error.strerror or error}.", 2)
    except Exception as error:
        if isinstance(error.__cause__, KeyboardInterrupt):  # Python wraps one that comes as a class is made
            return _stop("stopped.", 130)
        import traceback

        # Python's own exit status for this, 1, would say that a submission had failed.
        return _stop(f"error: this is a fault in the grader.\n{traceback.format_exc()}", 2)


def _stop(message: str, status: int) -> int:
    from grader.reports.terminal import printable

    print("grader:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return status
