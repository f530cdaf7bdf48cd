"""Runs of one submission that its marks do not rest on.

The commonest is a traced run: a case is run again, slowly, to see which statement printed or returned what.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from queue import SimpleQueue
from typing import TYPE_CHECKING

from grader.model.assignment import Assignment, Case
from grader.model.observation import Assertion, Observation, Outcome, Span, Tested
from grader.model.submission import Submission
from grader.runner.actions import setup_of, steps_of
from grader.runner.batches import Inputs, make_batch, program_key
from grader.runner.pool import Pool, Replies
from grader.runner.replies import read_reply
from grader.runner.suites import run_with
from grader.runner.threads import waiting

if TYPE_CHECKING:
    from grader.runner.store import Store


def observe_each(
    assignment: Assignment,
    submission: Submission,
    runs: Sequence[Inputs],
    pool: Pool,
    store: "Store | None" = None,
    until_timeout: bool = False,
) -> list[Observation]:
    """Each run has a process of its own, under the assignment's limits, unless `store` already has it."""
    if not runs:
        return []
    key, seconds = program_key(assignment, submission, pool.fingerprint), assignment.limits.seconds
    replies = store.load(key, seconds) if store else {}
    answers: SimpleQueue[tuple[list[Inputs], Replies]] = SimpleQueue()

    def answer(batch: list[Inputs], answered: Replies) -> None:
        answers.put((batch, answered))

    # A batch may come back unfinished, and what is left of it then goes out again.
    while missing := list({run.key: run for run in runs if run.key not in replies}.values()):
        done = runs[: runs.index(missing[0])]
        if until_timeout and any(replies[run.key]["end"] == "timeout" for run in done):
            return [read_reply(replies[run.key]) for run in done]
        workers = 1 if missing[0].shares_a_process else min(pool.jobs, len(missing))
        batches = [missing[worker::workers] for worker in range(workers)]
        for batch in batches:
            pool.submit(make_batch(assignment, submission, batch), partial(answer, batch))
        for _ in batches:
            with waiting():
                batch, answered = answers.get()
            new = {run.key: reply for run, reply in zip(batch, answered, strict=False)}
            if store:
                store.save(key, seconds, new)
            replies |= new
    return [read_reply(replies[run.key]) for run in runs]


def second_run(assignment: Assignment, case: Case, observation: Observation | None = None) -> Inputs:
    """The inputs of a traced run of that case. For the trial of the set-up, the case is `actions.TRIAL`."""
    if case.test:
        return Inputs.of_test(replace(run_with(assignment, case.test), traced=True), case.test)
    steps = steps_of(assignment, case)
    if observation and observation.end == "timeout":
        steps = steps[: len(observation.outcomes) - 1]  # no timeout is waited for twice
    return Inputs(
        setup_of(assignment, case), steps, case.files, case.stdin, traced=True, seconds=case.seconds
    )


def with_trace(first: Observation, again: Observation) -> Observation:
    """The first run, with the evidence of the second wherever they did the same.

    It gains `Outcome.spans`, `trace` and `images`, and the stack and exception of an `os._exit`.
    """
    outcomes = list(first.outcomes)
    for position, (outcome, repeated) in enumerate(zip(first.outcomes, again.outcomes, strict=False)):
        outcomes[position] = _with_evidence(outcome, repeated)
    return replace(first, setup=_with_evidence(first.setup, again.setup), outcomes=tuple(outcomes))


def _with_evidence(first: Outcome, again: Outcome) -> Outcome:
    first = replace(first, images=again.images)
    if (first.printed, first.exit_status) != (again.printed, again.exit_status):
        return first
    if (first.returned, str(first.raised)) == (again.returned, str(again.raised)):
        first = replace(first, trace=again.trace)
    if first.tested and again.tested:
        return _with_handovers(first, first.tested, again.tested.assertion)
    if _exited_suddenly(first) and _exited_suddenly(again):
        return replace(first, spans=again.spans, samples=again.samples, handling=again.handling)
    returned_at = again.returned_at if first.returned == again.returned else ()
    return replace(first, spans=again.spans, returned_at=returned_at)


def _with_handovers(first: Outcome, tested: Tested, again: Assertion) -> Outcome:
    if tested.assertion != replace(again, handovers=tested.assertion.handovers):
        return first
    spans, end = [], 0
    for each in again.handovers:
        if each.how == "printed" and (start := first.printed.find(each.text, end)) >= 0:
            end = start + len(each.text)
            spans.append(Span(start, end, each.stack))
    return replace(first, tested=replace(tested, assertion=again), spans=tuple(spans))


def _exited_suddenly(outcome: Outcome) -> bool:
    return outcome.interrupted and outcome.exit_status is not None
