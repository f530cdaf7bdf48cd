"""Submission and the inputs of a case -> Observation."""
