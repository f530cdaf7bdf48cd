"""Runs of one submission beyond those that its marks rest on, such as tracing a case or inspecting source."""

from collections.abc import Sequence
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment
from grader.model.observation import Observation
from grader.model.submission import Submission
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.local import Pool, Replies
from grader.runner.replies import read_reply
from grader.runner.turns import waiting

if TYPE_CHECKING:
    from grader.runner.store import Store


def observe_each(
    assignment: Assignment,
    submission: Submission,
    runs: Sequence[Inputs],
    pool: Pool,
    store: "Store | None" = None,
) -> list[Observation]:
    """Each run has a process of its own, under the assignment's limits, unless `store` has kept it."""
    if not runs:
        return []
    key, seconds = program_key(assignment, submission, pool.fingerprint), assignment.limits.seconds
    replies = store.recall(key, seconds) if store else {}
    answers: SimpleQueue[tuple[list[Inputs], Replies]] = SimpleQueue()

    def answer(batch: list[Inputs], answered: Replies) -> None:
        answers.put((batch, answered))

    # A batch may come back unfinished, and what is left of it then goes out again.
    while missing := list({run.key: run for run in runs if run.key not in replies}.values()):
        workers = 1 if missing[0].run else min(pool.jobs, len(missing))  # a suite's tests share a process
        batches = [missing[worker::workers] for worker in range(workers)]
        for batch in batches:
            pool.submit(make_batch(assignment, submission, batch), partial(answer, batch))
        for _ in batches:
            with waiting():
                batch, answered = answers.get()
            new = {run.key: reply for run, reply in zip(batch, answered, strict=False)}
            if store:
                store.keep(key, seconds, new)
            replies |= new
    return [read_reply(replies[run.key]) for run in runs]
