# Squares are numbered row by row, and -1 stands for the outside.

OUTSIDE = -1


class LabyrinthError(Exception):
    pass


def split_up(members, links):
    pieces, members = [], set(members)
    for first in sorted(members):
        if first in members:
            members.discard(first)
            pieces.append([first])
            for member in pieces[-1]:  # the list grows while I go through it
                fresh = members.intersection(links[member])
                members -= fresh
                pieces[-1] += fresh
    return pieces


class Labyrinth:
    def __init__(self, path):
        with open(path) as handle:
            table = [[ch for ch in line if ch not in " \n"] for line in handle]
        table = [row for row in table if row]
        widths = {len(row) for row in table}
        shape_ok = 2 <= len(table) <= 41 and len(widths) == 1 and widths <= set(range(2, 32))
        if not shape_ok or not all("0" <= ch <= "3" for row in table for ch in row):
            raise LabyrinthError("Incorrect input.")
        self.w, self.d = len(table[0]), [int(ch) for row in table for ch in row]
        if max(self.d[-self.w :]) > 1 or any(n % 2 for n in self.d[self.w - 1 :: self.w]):
            raise LabyrinthError("Input does not represent a labyrinth.")

    def display_features(self):
        d, w = self.d, self.w
        squares = {k for k in range(len(d) - w) if k % w < w - 1}
        moves = {}
        for k in squares:
            blocked = {k - w: d[k] % 2, k + w: d[k + w] % 2, k - 1: d[k] > 1, k + 1: d[k + 1] > 1}
            moves[k] = [to if to in squares else OUTSIDE for to in blocked if not blocked[to]]
        bricks = [[] for _ in d]
        for k, digit in enumerate(d):
            for to in [k + 1] * (digit % 2) + [k + w] * (digit // 2):
                bricks[k].append(to)
                bricks[to].append(k)

        gates = sum(moves[k].count(OUTSIDE) for k in squares)
        walls = sum(len(piece) > 1 for piece in split_up(range(len(d)), bricks))
        areas = [piece for piece in split_up(squares, moves) if any(OUTSIDE in moves[k] for k in piece)]
        sealed = len(squares) - sum(map(len, areas))
        gone, paths = set(), 0
        for area in areas:
            check = list(area)
            for k in check:
                if k != OUTSIDE and k not in gone and sum(to not in gone for to in moves[k]) < 2:
                    gone.add(k)
                    check += moves[k]
            paths += {sum(to not in gone for to in moves[k]) for k in area if k not in gone} == {2}
        sacs = len(split_up(gone, moves))

        def counted(n, one, noun):
            return {0: f"no {noun}", 1: f"{one} {noun}"}.get(n, f"{n} {noun}s")

        def in_sets(n, noun):
            return (f"{n} sets of " * (n > 1) + f"{noun}s that are all connected") if n else f"no {noun}"

        for phrase in (
            counted(gates, "a single", "gate"),
            in_sets(walls, "wall"),
            counted(sealed, "a unique", "inaccessible inner point"),
            counted(len(areas), "a unique", "accessible area"),
            in_sets(sacs, "accessible cul-de-sac"),
            counted(paths, "a unique", "entry-exit path")
            + f" with no intersection{'s' * (paths > 1)} not to cul-de-sacs",
        ):
            print(f"The labyrinth has {phrase}.")
