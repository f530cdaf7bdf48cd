"""A cohort with its class list, its policy and the decisions of staff, and its marks back into the gradebook.

    policy.py, tutor_sheets.py --> versions.py --+
                                                 +--> Decision --> agreement.py --+
    the review app --> decision_files.py --------+                                +--> final.py
    marked work, terms.py --------------------------------------------------------+

`assessment.py` takes one student along that way. `cohort_store.py` keeps what it needs, so that decisions can
be made without the download.
"""

from grader.course.enrolment import Course, open_course

__all__ = ["Course", "open_course"]
