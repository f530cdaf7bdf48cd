"""Checking one submission, and grading a cohort."""
