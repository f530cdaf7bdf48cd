# Assignment 2. I blow the grid up to twice its size, so that walls and inner points are all just pixels.
from collections import deque

STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


class LabyrinthError(Exception):
    pass


def blobs(pixels):
    todo = set(pixels)
    result = []
    while todo:
        blob = {todo.pop()}
        queue = deque(blob)
        while queue:
            i, j = queue.popleft()
            near = {(i + di, j + dj) for di, dj in STEPS} & todo
            todo -= near
            blob |= near
            queue.extend(near)
        result.append(blob)
    return result


def say(n, zero, one, many):
    print("The labyrinth has " + (zero if n == 0 else one if n == 1 else f"{n} {many}") + ".")


class Labyrinth:
    def __init__(self, filename):
        with open(filename) as f:
            rows = ["".join(line.split()) for line in f if line.strip()]
        if not 2 <= len(rows) <= 41 or not 2 <= len(rows[0]) <= 31:
            raise LabyrinthError("Incorrect input.")
        if any(len(row) != len(rows[0]) or set(row) - set("0123") for row in rows):
            raise LabyrinthError("Incorrect input.")
        if set(rows[-1]) & set("23") or {row[-1] for row in rows} & set("13"):
            raise LabyrinthError("Input does not represent a labyrinth.")

        self.bottom, self.right = 2 * len(rows) - 2, 2 * len(rows[0]) - 2
        self.wall = set()
        for i, row in enumerate(rows):
            for j, digit in enumerate(row):
                if int(digit) & 1:
                    self.wall.update((2 * i, 2 * j + k) for k in range(3))
                if int(digit) & 2:
                    self.wall.update((2 * i + k, 2 * j) for k in range(3))

    def display_features(self):
        pixels = {(i, j) for i in range(self.bottom + 1) for j in range(self.right + 1) if i % 2 or j % 2}
        floor = pixels - self.wall
        inner = {(i, j) for i, j in floor if i % 2 and j % 2}
        gates = {(i, j) for i, j in floor if i in (0, self.bottom) or j in (0, self.right)}
        areas = [blob for blob in blobs(floor) if blob & gates]
        reached = set().union(*areas)
        left = set(reached)

        def exits(i, j):
            return [(i + di, j + dj) for di, dj in STEPS if (i + di, j + dj) in left]

        todo = list(reached - gates)
        while todo:
            pixel = todo.pop()
            if pixel in left and pixel not in gates and len(exits(*pixel)) <= 1:
                left.remove(pixel)
                todo += exits(*pixel)
        through = [blob & inner for blob in blobs(left) if blob & inner]
        paths = [points for points in through if all(len(exits(*p)) == 2 for p in points)]

        say(len(gates), "no gate", "a single gate", "gates")
        walls = "walls that are all connected"
        say(len(blobs(self.wall)), "no wall", walls, "sets of " + walls)
        point = "inaccessible inner point"
        say(len(inner - reached), "no " + point, "a unique " + point, point + "s")
        say(len(areas), "no accessible area", "a unique accessible area", "accessible areas")
        dead = "accessible cul-de-sacs that are all connected"
        say(len(blobs(reached - left)), "no accessible cul-de-sac", dead, "sets of " + dead)
        path = "entry-exit path with no intersection not to cul-de-sacs"
        many = "entry-exit paths with no intersections not to cul-de-sacs"
        say(len(paths), "no " + path, "a unique " + path, many)
