"""The web app of `grader review`."""
