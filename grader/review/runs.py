"""Running edited copies in the background, so that each can be watched and stopped and blocks nothing."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic

from grader.course.decisions.actions import new_id
from grader.feedback.report import Report
from grader.model.errors import GraderError
from grader.pipeline.graded_cohort import GradedCohort
from grader.runner.scheduler import Progress

PATIENCE = 90  # seconds without a look, after which a run stops. A tab in the background looks once a minute.


class _Stopped(Exception):
    pass


@dataclass
class Run:
    cases: int
    done: int = 0
    report: Report | None = None
    fault: str = ""
    is_stopped: bool = False
    looked_at: float = field(default_factory=monotonic)


class Runs:
    def __init__(self, cohort: GradedCohort) -> None:
        self._cohort = cohort
        self._runs: dict[str, Run] = {}

    def start(self, student: str, files: Mapping[str, bytes]) -> str:
        name, run = new_id(), Run(len(self._cohort.assignment.cases))
        self._runs[name] = run
        threading.Thread(target=self._run, args=(name, run, student, files), daemon=True).start()
        return name

    def look(self, name: str) -> Run:
        """One that has ended is handed over once."""
        run = self._runs.get(name)
        if run is None:
            raise GraderError("That run was stopped. Run the copy again.")
        run.looked_at = monotonic()
        if run.report or run.fault:
            self._runs.pop(name, None)
        if run.fault:
            raise GraderError(run.fault)
        return run

    def stop(self, name: str) -> None:
        if run := self._runs.pop(name, None):
            run.is_stopped = True

    def _run(self, name: str, run: Run, student: str, files: Mapping[str, bytes]) -> None:
        def on_progress(progress: Progress) -> None:
            run.done = progress.cases_done
            if run.is_stopped or monotonic() - run.looked_at > PATIENCE:
                raise _Stopped

        try:
            run.report = self._cohort.try_copy(student, files, on_progress)
        except _Stopped:
            self._runs.pop(name, None)
        except Exception as error:  # or the page would wait for ever
            run.fault = str(error) or repr(error)
