"""The grader as one file, for machines that do not have it: the students' own, and Gradescope's.

`build` runs where the grader is installed. `run` is what starts inside the files that it makes.
"""
