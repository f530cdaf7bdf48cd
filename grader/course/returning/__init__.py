"""Returning feedback to a class through its platform, as `grader export --feedback` does.

`plan` decides who gets what, and `platforms` knows the names and forms that each platform takes.
"""
