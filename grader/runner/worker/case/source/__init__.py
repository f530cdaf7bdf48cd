"""Finding what the assignment's rules name in a student's program.

`scopes` takes one file apart, `program` follows names across files, and `questions` answers from the text.
`watcher` adds what only a run can show. They use the built-in `_ast`, since a student's file can take the
name of `ast` or of anything it imports.
"""
