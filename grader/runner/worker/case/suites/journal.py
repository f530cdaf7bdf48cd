"""What the process of a suite tells the supervisor, a line at a time.

{"begin": NAME}                 from here on, time and any sudden end belong to this file or test
{"end": NAME, ...channels}      a test's outcome, or the error that kept a file from loading
{"found": {...}}                a test and its marks, if the suite is only being collected
"""

from __future__ import annotations

from os import _exit, getpid, write

from ..json_text import as_json
from ..tracebacks import describe
from .assertions import MAX_TEXT, HandoverTracer, describe_assertion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..session import Session

EVERYTHING = "."  # the name for what all the tests need, such as a conftest.py


class Skipped(Exception):
    """A test that did not run to its end earns nothing, since student code can raise a skip too."""


class Journal:
    def __init__(self, action: dict[str, Any], session: Session) -> None:
        self._reply, self._folder, self._on_error = session.reply, session.folder, session.on_error
        self.collecting: bool = action["collecting"]
        self.tests = set(action["tests"])  # those to run
        self._wanted = set(action["wanted"])
        self._pid = getpid()
        self._own = set(action["own"])
        self._tracer = HandoverTracer(self._folder, self._own) if action["traced"] else None
        self._assertion: dict[str, Any] = {}

    def begin(self, name: str) -> None:
        self._write({"begin": name})
        self._assertion = {}
        if self._tracer and name in self._wanted:
            self._tracer.start()

    def failed(self, error: BaseException | None, **details: object) -> None:
        """At a test's first failure, before anything changes what it compared."""
        if self._tracer:
            details |= self._tracer.stop()
        self._assertion = details | (describe_assertion(error, self._folder, self._own) if error else {})

    def found(self, test: str, **facts: object) -> None:
        self._write({"found": {"id": test, **facts}})

    def finish(
        self, name: str, error: BaseException | None, printed: str = "", share: str | None = None
    ) -> None:
        """The process ends with the last test that is wanted."""
        tested: dict[str, object] = {"passed": error is None, "share": share}
        if self._tracer:
            self._tracer.stop()
        record: dict[str, object] = {"end": name, "tested": tested, "printed": printed[:MAX_TEXT]}
        if error is None:
            record["returned"] = "None"
        else:
            tested["assertion"] = self._assertion or describe_assertion(error, self._folder, self._own)
            if self._on_error:
                self._on_error(error)
            record["raised"] = describe(error, self._folder)
        self._write(record)
        self._wanted.discard(name)
        if not self._wanted:
            _exit(0)

    def _write(self, record: dict[str, object]) -> None:
        if getpid() != self._pid:  # a fork of the program has come back into the runner
            _exit(0)
        write(self._reply, as_json(record).encode() + b"\n")


def share_of(score: object, weight: object) -> str | None:
    """Partial credit, as an exact fraction of the test's marks."""
    from fractions import Fraction

    if score is None:
        return None
    try:
        return str(Fraction(str(score)) / Fraction(str(weight)))
    except ZeroDivisionError:
        return None
    except ValueError:  # such as NaN
        return "0"
