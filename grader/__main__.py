import os
import sys

from grader.cli import main

# `python -m` puts the working directory first, where a student's yaml.py or random.py would be imported.
if sys.path[0] == os.getcwd():
    del sys.path[0]

sys.exit(main())
