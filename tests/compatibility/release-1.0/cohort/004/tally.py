class Tally:
    size = 1 / 0
