"""What runs in the students' interpreter, which has the standard library and none of our packages.

    grader -> supervisor -> seed -> nursery -> cradle -> case     on Linux, by forking
    grader -> supervisor -> case                                  anywhere, by spawning

The supervisor lays out each case, watches it and reads what it left. It thus holds outputs, so no case
descends from its memory: the seed is forked off before the first request is read, and never sees one.
It is imported as the top-level package `worker`, so it uses relative imports only.
"""

import os

HAS_PROC = os.path.exists("/proc/self/stat")
MAX_OPEN_FILES = 256  # in a case
SLOW_CASE_SECONDS = 1  # on a case that takes this long, a worker gives the rest of its batch back
