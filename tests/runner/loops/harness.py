"""Runs programs in a process of its own, on any Python, with and without the prover.

Each program calls `look()` where the prover is to start, which makes the result the same in every run.
It reads a JSON list of sources, and writes for each what happened both ways.
"""

import contextlib
import io
import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[3] / "grader" / "runner"))

from worker.case.loops.prover import Look

LOOK_LINES = 600
ENDLESS_LINES = 12_000  # every program here that ends at all does so sooner


class Stopped(BaseException):
    pass


def run(path, look):
    """What it printed, and its last exception. None if it was stopped."""
    output = io.StringIO()
    try:
        with contextlib.redirect_stdout(output):
            exec(compile(path.read_text(), str(path), "exec"), {"__name__": "__main__", "look": look})
    except Stopped:
        return None
    except Exception as error:
        print(type(error).__name__, file=output)
    finally:
        sys.settrace(None)
    return output.getvalue()


def stop_after(lines, frame):
    def count(frame, event, argument):
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise Stopped
        return count

    frame.f_trace = count
    sys.settrace(count)


def both_ways(path):
    plain = run(path, lambda: stop_after(ENDLESS_LINES, sys._getframe(1)))
    proofs = []

    def done(proof, seconds):
        proofs.append(proof)
        if proof or plain is None:
            raise Stopped

    watched = run(path, lambda: Look(str(path.parent) + os.sep, LOOK_LINES, done).start(sys._getframe(1)))
    return {"plain": plain, "watched": watched, "proof": proofs[0] if proofs else None}


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    results = []
    for source in json.load(sys.stdin):
        program = Path(folder, "lab.py")
        program.write_text(source)
        results.append(both_ways(program))
    os.chdir(os.sep)
json.dump(results, sys.stdout)
