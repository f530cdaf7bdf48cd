"""The pictures of one page, within a budget that keeps the page small."""

from grader.assignment.toolkit import DrawingFailed, Picture, Toolkit
from grader.feedback.cards import Failure


class Pictures:
    def __init__(self, toolkit: Toolkit, budget: int) -> None:
        self._toolkit = toolkit
        self._room = budget  # in characters; the picture that uses it up is the last

    def draw(self, failure: Failure) -> Picture | None:
        if self._room <= 0:
            return None
        try:
            picture = self._toolkit.draw(failure.case, failure.focus)
        except DrawingFailed as fault:  # a fault in an illustration must not hold up anyone's mark
            if fault.was_stopped:
                self._room = 0
            return Picture("", f"No picture: the assignment's drawing code {fault.cause}.")
        self._room -= len(picture.svg) if picture else 0
        return picture
