"""Following a run line by line, to say where a value came from. No mark depends on it.

    statements.py   what each statement reads and writes, from its syntax
    tracer.py       notes each write as an event, with the events that it read
    origins.py      follows those back from an output, a returned value or an exception

It runs among the student's code, and calls none of their methods.
"""
