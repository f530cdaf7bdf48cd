"""Perfect doolhof. Een positie is een tuple (rij, kolom), met (0, 0) linksboven."""


class PerfectDoolhof:
    def __init__(self, s=""):
        """Bewaar de regels van s in self.data, als een lijst van lijsten van losse karakters."""

    def __str__(self):
        """Geef een kop zoals '13 x 13 doolhof:' en de rijen van self.data terug, zonder newline achteraan."""

    def getCel(self, t):
        """Geef het karakter op positie t terug."""

    def setCel(self, t, c):
        """Vervang het karakter op positie t door c."""

    def aantalMuren(self, t):
        """Geef terug hoeveel van de vier buren van t, een cel die niet op de rand ligt, muren zijn."""

    def eersteDrieMuren(self):
        """Geef de eerste open cel, rij per rij, met precies drie muren eromheen terug, of None."""

    def vindRoute(self):
        """Vul zulke cellen met '#' tot er geen meer zijn. Geef niets terug en schrijf niets uit."""
