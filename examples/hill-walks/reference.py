from itertools import pairwise
from math import dist


def distance(points):
    return sum(dist(start, end) for start, end in pairwise(points))


def highest(heights, k):
    left = list(heights)
    return [left.pop(left.index(max(left))) for _ in range(k)]


def stages(lengths, total):
    if total == 0:
        return []
    if not lengths:
        return None
    first, *others = lengths
    rest = stages(others, total - first)
    return stages(others, total) if rest is None else [first, *rest]
