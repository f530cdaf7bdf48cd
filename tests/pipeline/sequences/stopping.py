"""Runs a command in a process of its own, and steps in before a chosen change to a folder."""

import contextlib
import io
import itertools
import multiprocessing
import os
import shutil
import signal
import sys

_PRELOADED = ["grader.cli.grade", "grader.cli.review", "grader.reports.pages.student"]


def run_stopped(arguments, folder, how, changes):
    """Send the signal `how` after that many changes to `folder`. Returns whether the run got so far."""
    status = _apart(arguments, folder, (how, changes), None)
    assert status in (0, 130, -signal.SIGKILL)
    return status != 0


def every_moment(arguments, folder, copies):
    """Run it to its end. Returns a copy of `folder` as a kill before each change would have left it."""
    assert _apart(arguments, folder, None, copies) == 0
    return sorted(copies.iterdir())


def _apart(*arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    process = context.Process(target=_run, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def _run(arguments, folder, stop, copies):
    from grader.cli import main

    count = itertools.count()

    def before(event, details):
        # Every file is written under another name and then renamed, so nothing else shows.
        if event in ("os.rename", "os.remove") and _is_shown(details[event == "os.rename"], folder, event):
            number = next(count)
            if copies:
                shutil.copytree(folder, copies / f"{number:03}")
            elif number == stop[1]:
                signal.raise_signal(stop[0])

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(before)
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        sys.exit(main([str(each) for each in arguments]))


def _is_shown(path, folder, event):
    path = os.fsdecode(path)
    is_change = event == "os.rename" or os.path.exists(path)
    return is_change and path.startswith(f"{folder}{os.sep}") and ".draft-" not in path
