"""Perfect maze. A position is a tuple (row, column), from (0, 0) at the top left."""


class PerfectMaze:
    def __init__(self, s=""):
        """Store the lines of s in self.data, as a list of lists of single characters."""

    def __str__(self):
        """Return a header such as '13 x 13 maze:', then the rows of self.data, with no final newline."""

    def getCell(self, t):
        """Return the character at position t."""

    def setCell(self, t, c):
        """Replace the character at position t with c."""

    def numberWalls(self, t):
        """Return how many of the four neighbours of t, a cell off the border, are walls."""

    def firstThreeWalls(self):
        """Return the first open cell, row by row, with exactly three walls around it, or None."""

    def findRoute(self):
        """Fill such cells with '#' until none is left. Return and print nothing."""
