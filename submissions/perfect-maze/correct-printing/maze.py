"""Prints its answers, as the English text of the exercise says."""


class PerfectMaze:
    def __init__(self, s=""):
        self.data = [[*line] for line in s.splitlines()]

    def __str__(self):
        text = f"{len(self.data)} x {len(self.data[0])} maze:"
        for row in self.data:
            text += "\n" + "".join(row)
        return text

    def getCell(self, t):
        i, j = t
        return self.data[i][j]

    def setCell(self, t, c):
        i, j = t
        self.data[i][j] = c

    def numberWalls(self, t):
        print(self._walls(*t))

    def firstThreeWalls(self):
        print(next(self._dead_ends(), None))

    def findRoute(self):
        while cells := list(self._dead_ends()):
            for i, j in cells:
                self.data[i][j] = "#"

    def _walls(self, i, j):
        d = self.data
        return (d[i - 1][j] + d[i + 1][j] + d[i][j - 1] + d[i][j + 1]).count("#")

    def _dead_ends(self):
        for i, row in enumerate(self.data[1:-1], start=1):
            for j, char in enumerate(row[1:-1], start=1):
                if char == " " and self._walls(i, j) == 3:
                    yield i, j
