"""The one exception that users are meant to see."""


class GraderError(Exception):
    """Bad usage, bad input or a fault of the machine. The message names the cause and stands alone."""
