"""Trying many small edits of logic in one process, which is a thousand times cheaper than a run for each.

    candidates.py   the edits that could be made to some lines
    screen.py       what each edited program does on a few public cases

This is only a sieve. It is given no answer, and an edit counts only after an ordinary run has confirmed it.
Only a worker that is asked to screen imports it.
"""
