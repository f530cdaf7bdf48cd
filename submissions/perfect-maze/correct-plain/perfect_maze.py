class PerfectMaze:
    def __init__(self, s=""):
        self.data = [list(line) for line in s.split("\n")]

    def __str__(self):
        lines = [f"{len(self.data)} x {len(self.data[0])} maze:"]
        for row in self.data:
            lines.append("".join(row))
        return "\n".join(lines)

    def getCell(self, t):
        return self.data[t[0]][t[1]]

    def setCell(self, t, c):
        self.data[t[0]][t[1]] = c

    def numberWalls(self, t):
        r, c = t
        around = [self.data[r - 1][c], self.data[r + 1][c], self.data[r][c - 1], self.data[r][c + 1]]
        return around.count("#")

    def firstThreeWalls(self):
        for r in range(1, len(self.data) - 1):
            for c in range(1, len(self.data[0]) - 1):
                if self.data[r][c] == " " and self.numberWalls((r, c)) == 3:
                    return (r, c)
        return None

    def findRoute(self):
        cell = self.firstThreeWalls()
        while cell is not None:
            self.setCell(cell, "#")
            cell = self.firstThreeWalls()
