"""Proving that a `while` loop cannot end, so that nobody has to wait for its time limit.

The proof: the same loop in the same call comes round with all that it can reach unchanged, and all of that
is deterministic. It will then do the same again, for ever. A mark rests on this, so the prover gives up at
anything that it cannot see into, and the case runs on as if nobody had looked.

    listener.py    starts a look when the supervisor asks
    prover.py      traces a few passes, and compares the state at the start of each
    footprint.py   what the statements that ran can name, and what they do
    snapshot.py    all that those names reach, as a value that can be compared

It runs among the student's code, so it imports nothing that is not built in, and calls none of their methods.
"""


class Unprovable(Exception):
    """Something might differ next time round."""
