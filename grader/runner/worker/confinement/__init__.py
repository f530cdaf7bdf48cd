"""Locking a forked case in, and explaining to its program what was refused.

If any step of that fails, the case is a fault of the grader and none of its code runs.
"""
