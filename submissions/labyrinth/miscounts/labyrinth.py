from dataclasses import dataclass


class LabyrinthError(Exception):
    pass


@dataclass
class Feature:
    count: int
    zero: str
    one: str
    many: str

    def __str__(self):
        match self.count:
            case 0:
                return f"The labyrinth has no {self.zero}."
            case 1:
                return f"The labyrinth has {self.one}."
        return f"The labyrinth has {self.count} {self.many}."


def merge(items, pairs):
    """Every item starts in a set of its own, and each pair joins two sets."""
    home = {item: {item} for item in items}
    for a, b in pairs:
        if a in home and b in home and home[a] is not home[b]:
            small, large = sorted((home[a], home[b]), key=len)
            large |= small
            home.update(dict.fromkeys(small, large))
    return list({id(group): group for group in home.values()}.values())


class Labyrinth:
    def __init__(self, filename):
        with open(filename) as stream:
            rows = stream.read().replace(" ", "").split()
        sizes = sorted({len(row) for row in rows})
        if len(sizes) != 1 or not (2 <= sizes[0] <= 31 and 2 <= len(rows) <= 41) or set("".join(rows)) - set("0123"):
            raise LabyrinthError("Incorrect input.")
        if max(rows[-1]) > "1" or any(int(row[-1]) % 2 for row in rows):
            raise LabyrinthError("Input does not represent a labyrinth.")
        digits = [(y, x, int(d)) for y, row in enumerate(rows) for x, d in enumerate(row)]
        self.squares = {(y - 1, x - 1) for y, x, _ in digits if y and x}
        self.walls = [((y, x), (y, x + 1)) for y, x, d in digits if d & 1]
        self.walls += [((y, x), (y + 1, x)) for y, x, d in digits if d & 2]
        gaps = [((y, x), (y - 1, x)) for y, x, d in digits if not d & 1]
        gaps += [((y, x), (y, x - 1)) for y, x, d in digits if not d & 2]
        self.gaps = [(a, b) for a, b in gaps + [(b, a) for a, b in gaps] if a in self.squares]

    def display_features(self):
        gates = {a for a, b in self.gaps if b not in self.squares}
        rooms = merge(self.squares, self.gaps)
        areas = [room for room in rooms if room & gates]
        exits = {square: [] for area in areas for square in area}
        for a, b in self.gaps:
            exits.get(a, []).append(b)
        ends = [square for square in exits if len(exits[square]) == 1]
        for square in ends:
            back = exits[square][0]
            if back in exits:
                exits[back].remove(square)
                ends += [back] * (len(exits[back]) == 1)
        paths = [area for area in areas if max(len(exits[square]) for square in area) == 2]

        tail = " that are all connected"
        path = "entry-exit path with no intersection not to cul-de-sacs"
        print(Feature(len(gates), "gate", "a single gate", "gates"))
        print(Feature(len(merge({p for wall in self.walls for p in wall}, self.walls)),
                      "wall", "walls" + tail, "sets of walls" + tail))
        print(Feature(len(rooms) - len(areas), "inaccessible inner point",
                      "a unique inaccessible inner point", "inaccessible inner points"))
        print(Feature(len(areas), "accessible area", "a unique accessible area", "accessible areas"))
        print(Feature(len(merge(ends, self.gaps)), "accessible cul-de-sac",
                      "accessible cul-de-sacs" + tail, "sets of accessible cul-de-sacs" + tail))
        print(Feature(len(paths), path, "a unique " + path, "entry-exit paths with no intersections not to cul-de-sacs"))
