from math import dist


def distance(points):
    return round(sum(map(dist, points, points[1:])), 2)


def highest(heights, k):
    return sorted(heights)[-k:]


def stages(lengths, total):
    chosen = []
    for length in lengths:
        if sum(chosen) + length <= total:
            chosen.append(length)
    return chosen
