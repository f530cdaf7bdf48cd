"""Clues and source -> proposed edits. It parses what students wrote, so it runs only in the sandbox.

`proposals.py` sends this folder and parso there, as a program of their own. So it imports only
the standard library, parso and itself. It never runs the source that it reads.
"""
