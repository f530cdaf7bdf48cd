class PerfectDoolhof:
    def __init__(self, s=""):
        self.data = [list(regel) for regel in s.split("\n")]

    def __str__(self):
        regels = [f"{len(self.data)} x {len(self.data[0])} maze:"]
        for rij in self.data:
            regels.append("".join(rij))
        return "\n".join(regels)

    def getCel(self, t):
        return self.data[t[0]][t[1]]

    def setCel(self, t, c):
        self.data[t[0]][t[1]] = c

    def aantalMuren(self, t):
        r, c = t
        buren = [self.data[r - 1][c], self.data[r + 1][c], self.data[r][c - 1], self.data[r][c + 1]]
        return buren.count("#")

    def eersteDrieMuren(self):
        for r in range(1, len(self.data) - 1):
            for c in range(1, len(self.data[0]) - 1):
                if self.data[r][c] == " " and self.aantalMuren((r, c)) == 3:
                    return (r, c)
        return None

    def vindRoute(self):
        cel = self.eersteDrieMuren()
        while cel is not None:
            self.setCel(cel, "#")
            cel = self.eersteDrieMuren()
