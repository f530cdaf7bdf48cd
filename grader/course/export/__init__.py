"""`grader export`: the marks into the platform's gradebook, and the feedback back to the students."""
