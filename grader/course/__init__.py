"""A cohort together with its class list and course policy, and its marks back into the gradebook."""

from grader.course.opening import Course, open_course

__all__ = ["Course", "open_course"]
