import re
from collections import defaultdict
from itertools import product
from pathlib import Path

from union_find import UnionFind

TEMPLATES = """\
no gate|a single gate|# gates
no wall|walls that are all connected|# sets of walls that are all connected
no inaccessible inner point|a unique inaccessible inner point|# inaccessible inner points
no accessible area|a unique accessible area|# accessible areas
no accessible cul-de-sac|accessible cul-de-sacs that are all connected|\
# sets of accessible cul-de-sacs that are all connected
no entry-exit path with no intersection not to cul-de-sacs|\
a unique entry-exit path with no intersection not to cul-de-sacs|\
# entry-exit paths with no intersections not to cul-de-sacs
""".splitlines()


class LabyrinthError(Exception):
    pass


class Labyrinth:
    def __init__(self, filename):
        self.lines = [line for line in Path(filename).read_text().replace(" ", "").split("\n") if line]
        width = len(self.lines[0]) if self.lines else 0
        if not (
            2 <= width <= 31 and re.fullmatch(f"([0-3]{{{width}}}/){{2,41}}", "/".join(self.lines) + "/")
        ):
            raise LabyrinthError("Incorrect input.")
        if "/" in "".join(self.lines):
            raise LabyrinthError("Incorrect input.")
        if re.search("[13]/|[13]$|[23][^/]*$", "/".join(self.lines)):
            raise LabyrinthError("Input does not represent a labyrinth.")

    def display_features(self):
        height, width = len(self.lines) - 1, len(self.lines[0]) - 1
        cells = set(product(range(height), range(width)))
        walls, rooms, openings = UnionFind(), UnionFind(cells), defaultdict(set)
        for y, x in product(range(height + 1), range(width + 1)):
            # Each segment joins two points if it is a wall, and two cells if it is not.
            segments = [("13", (y, x + 1), (y - 1, x), x < width), ("23", (y + 1, x), (y, x - 1), y < height)]
            for digits, end, cell, exists in segments:
                if self.lines[y][x] in digits:
                    walls.union((y, x), end)
                elif exists:
                    openings[y, x].add(cell)
                    openings[cell].add((y, x))
                    rooms.union((y, x), cell)
        gates = set(openings) - cells
        areas = rooms.roots(gates)
        inside = {cell for cell in cells if rooms.find(cell) in areas}

        filled = UnionFind()
        for cell in inside:
            while cell in inside and cell not in filled.parent:
                onward = [other for other in openings[cell] if other not in filled.parent]
                if len(onward) > 1:
                    break
                for other in [cell, *openings[cell].difference(onward)]:
                    filled.union(cell, other)
                cell = onward[0]
        dead = set(filled.parent)
        junctions = [cell for cell in inside - dead if len(openings[cell] - dead) > 2]
        paths = rooms.roots(inside - dead) - rooms.roots(junctions)

        found = gates, walls.roots(), cells - inside, areas, filled.roots(), paths
        for template, things in zip(TEMPLATES, found, strict=True):
            phrase = template.split("|")[min(len(things), 2)]
            print(f"The labyrinth has {phrase.replace('#', str(len(things)))}.")
