"""What runs in a case's own process, around the student's code.

Each module that is imported here makes every fork slower, so even `json`, `re` and `typing` are avoided.
"""
