STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]


class PerfectMaze:
    def __init__(self, s=""):
        self.data = []
        for line in s.splitlines():
            self.data.append(list(line))
        self.rows = len(self.data)
        self.cols = len(self.data[0])

    def __str__(self):
        body = "\n".join("".join(row) for row in self.data)
        return f"{self.rows} x {self.cols} maze:\n{body}"

    def getCell(self, position):
        row, col = position
        return self.data[row][col]

    def setCell(self, position, char):
        row, col = position
        self.data[row][col] = char

    def numberWalls(self, position):
        walls = 0
        for down, right in STEPS:
            if self.data[position[0] + down][position[1] + right] == "#":
                walls += 1
        return walls

    def isDeadEnd(self, row, col):
        return self.data[row][col] == " " and self.numberWalls((row, col)) == 3

    def firstThreeWalls(self):
        for row in range(1, self.rows - 1):
            for col in range(1, self.cols - 1):
                if self.isDeadEnd(row, col):
                    return row, col
        return None

    def findRoute(self):
        for row in range(1, self.rows - 1):
            for col in range(1, self.cols - 1):
                if self.isDeadEnd(row, col):
                    self.data[row][col] = "#"
