"""The web app of `grader review`, which docs/instructors/review.md describes. Start at app.py."""
