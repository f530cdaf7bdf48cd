def distance(points):
    total = 0
    for i in range(len(points) - 1, 0, -1):
        (x, y), (u, v) = points[i], points[i - 1]
        total += ((x - u) ** 2 + (y - v) ** 2) ** 0.5
    return total


def highest(heights, k):
    # Not sorted(): throw the lowest away until k are left.
    kept = list(heights)
    while len(kept) > k:
        kept.remove(min(kept))
    return kept


def stages(lengths, total):
    def search(count, left):
        if left == 0:
            return []
        for i in reversed(range(count)):
            found = search(i, left - lengths[i])
            if found is not None:
                return [*found, lengths[i]]
        return None

    return search(len(lengths), total)
