STAPPEN = [(-1, 0), (1, 0), (0, -1), (0, 1)]


class PerfecteDoolhof:
    def __init__(self, s=""):
        self.data = []
        for regel in s.splitlines():
            self.data.append(list(regel))
        self.rijen = len(self.data)
        self.kolommen = len(self.data[0])

    def __str__(self):
        rooster = "\n".join("".join(rij) for rij in self.data)
        return f"{self.rijen} x {self.kolommen} doolhof:\n{rooster}"

    def getCel(self, positie):
        rij, kolom = positie
        return self.data[rij][kolom]

    def setCel(self, positie, teken):
        rij, kolom = positie
        self.data[rij][kolom] = teken

    def aantalMuren(self, positie):
        muren = 0
        for omlaag, opzij in STAPPEN:
            if self.data[positie[0] + omlaag][positie[1] + opzij] == "#":
                muren += 1
        return muren

    def looptDood(self, rij, kolom):
        return self.data[rij][kolom] == " " and self.aantalMuren((rij, kolom)) == 3

    def eersteDrieMuren(self):
        for rij in range(1, self.rijen - 1):
            for kolom in range(1, self.kolommen - 1):
                if self.looptDood(rij, kolom):
                    return rij, kolom
        return None

    def vindRoute(self):
        gewijzigd = True
        while gewijzigd:
            gewijzigd = False
            for rij in range(1, self.rijen - 1):
                for kolom in range(1, self.kolommen - 1):
                    if self.looptDood(rij, kolom):
                        self.data[rij][kolom] = "#"
                        gewijzigd = True
