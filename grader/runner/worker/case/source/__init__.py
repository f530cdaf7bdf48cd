"""Reading a student's source for the assignment's rules, without running it.

`scopes` takes one file apart, `program` follows names across files, and `questions` finds what a rule names.
They use the built-in `_ast`, since a student's file can take the name of `ast` or of anything it imports.
"""
