class PerfectDoolhof:
    def __init__(self, s=""):
        self.data = [[*regel] for regel in s.splitlines()]

    def __str__(self):
        tekst = f"{len(self.data)} x {len(self.data[0])} doolhof:"
        for rij in self.data:
            tekst += "\n" + "".join(rij)
        return tekst

    def getCel(self, t):
        i, j = t
        return self.data[i][j]

    def setCel(self, t, c):
        i, j = t
        self.data[i][j] = c

    def aantalMuren(self, t):
        print(self._muren(*t))

    def eersteDrieMuren(self):
        print(next(self._doodlopend(), None))

    def vindRoute(self):
        while cellen := list(self._doodlopend()):
            for i, j in cellen:
                self.data[i][j] = "#"

    def _muren(self, i, j):
        d = self.data
        return (d[i - 1][j] + d[i + 1][j] + d[i][j - 1] + d[i][j + 1]).count("#")

    def _doodlopend(self):
        for i, rij in enumerate(self.data[1:-1], start=1):
            for j, teken in enumerate(rij[1:-1], start=1):
                if teken == " " and self._muren(i, j) == 3:
                    yield i, j
