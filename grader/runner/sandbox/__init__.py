"""What student code may do. The grader builds the rules here, and the worker applies them to each case."""
