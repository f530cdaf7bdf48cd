"""What runs in the students' interpreter, which has the standard library and none of our packages.

    grader -> supervisor -> fork servers -> case     on Linux, confined
    grader -> supervisor -> case                     anywhere, by spawning a new interpreter

The supervisor lays out each case, monitors it and reads what it left. It thus holds inputs and outputs, so no
case descends from its memory: the first fork server is split off before any request is read. That also leaves
the supervisor's code out of each fork, so there is less to copy.

It is imported as the top-level package `worker`, so it uses relative imports only.
"""

import os

HAS_PROC = os.path.exists("/proc/self/stat")
GREETING = b"the worker is ready\n"  # whatever Python printed before this line is no reply
MAX_OPEN_FILES = 256  # in a case
SLOW_CASE_SECONDS = 1  # on a case that takes this long, a worker gives the rest of its batch back
