"""The Python code of one test -> steps.

`walker` follows the test statement by statement. `scope` works out at once whatever does not depend on the
student's code, and keeps the rest for the steps. `conditions` parts each assertion into code to run and an
answer to hold it to, as `raising` does for a block that must raise. `folding` writes known values into
the code.
"""
