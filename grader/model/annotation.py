"""A remark on one line of a student's code. Reports show them all one way, whoever made them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Annotation:
    file: str  # a key of `Submission.files`
    line: int  # from 1; a line that the file has
    text: str  # the remark, which may quote the student
    author: str  # who or what made it, such as "traceback"
