"""Walks the route depth first, and walls up everything else. The header gives the width first."""


class PerfectMaze:
    def __init__(self, s=""):
        self.data = list(map(list, s.split("\n")))

    def __repr__(self):
        return "\n".join([f"{len(self.data[0])} x {len(self.data)} maze:", *map("".join, self.data)])

    def getCell(self, t):
        y, x = t
        return self.data[y][x]

    def setCell(self, t, c):
        y, x = t
        self.data[y][x] = c

    def numberWalls(self, t):
        return sum(self.getCell(n) == "#" for n in around(t))

    def firstThreeWalls(self):
        return min((t for t in self.spaces() if self.inside(t) and self.numberWalls(t) == 3), default=None)

    def findRoute(self):
        spaces = self.spaces()
        start, goal = (t for t in spaces if not self.inside(t))

        def walk(t, previous):
            if t == goal:
                return {t}
            for n in around(t):
                if n in spaces and n != previous and (rest := walk(n, t)):
                    return rest | {t}
            return set()

        for t in spaces - walk(start, None):
            self.setCell(t, "#")

    def spaces(self):
        return {(y, x) for y, row in enumerate(self.data) for x, char in enumerate(row) if char == " "}

    def inside(self, t):
        return 0 < t[0] < len(self.data) - 1 and 0 < t[1] < len(self.data[0]) - 1


def around(t):
    y, x = t
    return (y - 1, x), (y, x + 1), (y + 1, x), (y, x - 1)
