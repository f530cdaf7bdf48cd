class TallyError(Exception):
    pass


class Tally:
    def __init__(self, name):
        with open(name) as file:
            self.rows = file.read().split()
        if not self.rows:
            raise TallyError("Nothing there.")
        if set("".join(self.rows)) - set("*."):
            raise TallyError("Bad character.")

    def report(self):
        stars = "".join(self.rows).count("*")
        phrase = {0: "no star", 1: "a single star"}.get(stars, f"{stars} stars")
        print(f"The sky has {phrase}.")
        print(f"Rows counted: {len(self.rows)}")

    def first_star(self):
        for r, row in enumerate(self.rows):
            if "*" in row:
                return (r, row.index("*"))
        return None

    def size(self):
        return sum(map(len, self.rows))
