"""What runs in a case's own process, around the student's code."""
