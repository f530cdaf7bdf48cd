# Depth-first search for everything, as in the lecture on recursion.


class LabyrinthError(Exception):
    def __init__(self, message):
        self.message = message


WORDS = {
    "gate": ["no gate", "a single gate", "%d gates"],
    "wall": ["no wall", "walls that are all connected", "%d sets of walls that are all connected"],
    "inner": ["no inaccessible inner point", "a unique inaccessible inner point", "%d inaccessible inner points"],
    "area": ["no accessible area", "a unique accessible area", "%d accessible areas"],
    "sac": ["no accessible cul-de-sac", "accessible cul-de-sacs that are all connected",
            "%d sets of accessible cul-de-sacs that are all connected"],
    "path": ["no entry-exit path with no intersection not to cul-de-sacs",
             "a unique entry-exit path with no intersection not to cul-de-sacs",
             "%d entry-exit paths with no intersections not to cul-de-sacs"],
}


def dfs(node, edges, allowed, seen):
    seen.add(node)
    for other in edges[node]:
        if other in allowed and other not in seen:
            dfs(other, edges, allowed, seen)
    return seen


def components(nodes, edges):
    done, parts = set(), []
    for node in sorted(nodes):
        if node not in done:
            parts.append(dfs(node, edges, nodes, set()))
            done |= parts[-1]
    return parts


class Labyrinth:
    def __init__(self, filename):
        text = open(filename).read().replace(" ", "")
        self.g = g = text.split()
        if len(g) not in range(2, 42) or len(set(map(len, g))) != 1 or len(g[0]) not in range(2, 32):
            raise LabyrinthError("Incorrect input.")
        if "".join(g).strip("0123"):
            raise LabyrinthError("Incorrect input.")
        if "2" in g[-1] or "3" in g[-1] or [r for r in g if r.endswith(("1", "3"))]:
            raise LabyrinthError("Input does not represent a labyrinth.")

    def display_features(self):
        g = self.g
        walls, doors = {}, {}
        for r in range(len(g)):
            for c in range(len(g[0])):
                if g[r][c] in "13":
                    walls.setdefault((r, c), set()).add((r, c + 1))
                    walls.setdefault((r, c + 1), set()).add((r, c))
                elif c < len(g[0]) - 1:
                    doors.setdefault((r, c), set()).add((r - 1, c))
                    doors.setdefault((r - 1, c), set()).add((r, c))
                if g[r][c] in "23":
                    walls.setdefault((r, c), set()).add((r + 1, c))
                    walls.setdefault((r + 1, c), set()).add((r, c))
                elif r < len(g) - 1:
                    doors.setdefault((r, c), set()).add((r, c - 1))
                    doors.setdefault((r, c - 1), set()).add((r, c))
        cells = {(r, c) for r in range(len(g) - 1) for c in range(len(g[0]) - 1)}
        outside = set(doors) - cells
        areas = [part for part in components(set(doors), doors) if part & outside]
        reachable = set().union(*areas) - outside

        dead = set()

        def fill(cell):
            if cell in reachable and cell not in dead and len(doors[cell] - dead) < 2:
                dead.add(cell)
                for other in doors[cell]:
                    fill(other)

        for cell in sorted(reachable):
            fill(cell)
        paths = 0
        for part in components(reachable - dead, doors):
            paths += all(len(doors[cell] - dead) == 2 for cell in part)

        counts = [len(outside), len(components(set(walls), walls)), len(cells - reachable), len(areas),
                  len(components(dead, doors)), paths]
        for n, words in zip(counts, WORDS.values()):
            print("The labyrinth has %s." % (words[n] if n < 2 else words[2] % n))
