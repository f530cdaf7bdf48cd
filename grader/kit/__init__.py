"""The grader as one file, for machines that do not have it: the students' own, and Gradescope's.

`build` runs where the grader is installed. `run` is what runs inside the files that it makes.
The students' checker is a command line like any other, and starts in `grader.cli.check.zipapp`.
"""
