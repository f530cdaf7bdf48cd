from feedback.conftest import grade, mistaken, tally  # noqa: F401
