def distance(points):
    """Return the length of the walk through these (x, y) points."""


def highest(heights, k):
    """Return a list of the k greatest heights, in any order."""


def stages(lengths, total):
    """Return a list of some of the lengths that add up to the total, or None."""
