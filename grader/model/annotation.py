"""A remark on one line of a student's code. Reports show them all one way, whoever made them.

`grader.feedback.student_code.StudentCode.annotate` makes one, with the line's code filled in.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Annotation:
    file: str  # a key of `Submission.files`
    line: int  # from 1; a line that the file has
    text: str  # the remark, which may quote the student; empty for a call that leads to the next annotation
    author: str  # who or what made it, such as "run"
    code: str = ""  # the line itself, without its indentation; clipped if very long
    function: str = ""  # in which it stands, if that is known
    repeats: int = 1  # how many times running it stands in a stack
