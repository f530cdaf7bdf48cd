"""A cohort with its roster, its policy and the decisions of staff, and its marks back into the gradebook.

    policy.py, tutor_sheets.py --> decisions/versions.py --+
                                                           +--> decisions/agreement.py --+
    the review app --------------> decisions/ledger.py ----+                             +--> final_mark.py
    marked work, lateness.py ------------------------------------------------------------+

`enrolment.py` reads those files, and `assessment.py` takes one student along that way. `cohort_store.py`
stores what it needs, so that decisions can be made without the download.
"""

from grader.course.enrolment import Course, open_course

__all__ = ["Course", "open_course"]
