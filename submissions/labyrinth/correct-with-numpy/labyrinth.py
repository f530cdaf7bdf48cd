"""Labyrinth with whole-array operations: one boolean array for each side of the squares."""

import numpy as np


class LabyrinthError(ValueError):
    pass


def label(member, across, down):
    """Label the members so that linked ones agree. across[i, j] links to the right, down[i, j] below."""
    labels = np.arange(member.size).reshape(member.shape)
    here = np.concatenate([labels[:, :-1][across], labels[:-1][down]])
    there = np.concatenate([labels[:, 1:][across], labels[1:][down]])
    both = member.flat[here] & member.flat[there]
    here, there, flat = here[both], there[both], labels.ravel()
    while (flat[here] != flat[there]).any():
        low, high = np.minimum(flat[here], flat[there]), np.maximum(flat[here], flat[there])
        np.minimum.at(flat, high, low)
        while (flat[flat] != flat).any():
            flat = flat[flat]
    return flat.reshape(member.shape)


class Labyrinth:
    def __init__(self, filename):
        with open(filename, encoding="utf-8") as source:
            lines = [list(line.replace(" ", "")) for line in source.read().splitlines() if line.strip()]
        try:
            self.grid = np.array([["0", "1", "2", "3"].index(c) for line in lines for c in line])
            (width,) = {len(line) for line in lines}
        except ValueError:
            raise LabyrinthError("Incorrect input.") from None
        if not (1 < len(lines) < 42 and 1 < width < 32):
            raise LabyrinthError("Incorrect input.")
        self.grid = self.grid.reshape(-1, width)
        if (self.grid[:, -1] % 2).any() or (self.grid[-1] > 1).any():
            raise LabyrinthError("Input does not represent a labyrinth.")

    def counts(self):
        h, v = (self.grid % 2 == 1)[:, :-1], (self.grid > 1)[:-1]
        touched = self.grid > 0
        touched[:, 1:] |= h
        touched[1:] |= v
        links = ~v[:, 1:-1], ~h[1:-1]

        def exits(alive):
            around = np.pad(alive, 1, constant_values=True)
            sides = [
                ~h[:-1] & around[:-2, 1:-1],
                ~h[1:] & around[2:, 1:-1],
                ~v[:, :-1] & around[1:-1, :-2],
                ~v[:, 1:] & around[1:-1, 2:],
            ]
            return np.sum(sides, axis=0)

        everything = np.ones((v.shape[0], h.shape[1]), dtype=bool)
        gates = exits(~everything)
        room = label(everything, *links)
        accessible = np.isin(room, room[gates > 0])
        alive = accessible.copy()
        while (dead := alive & (exits(alive) < 2)).any():
            alive &= ~dead
        filled = accessible & ~alive
        return (
            gates.sum(),
            len(set(label(touched, h, v)[touched])),
            (~accessible).sum(),
            len(set(room[accessible])),
            len(set(label(filled, *links)[filled])),
            len(set(room[alive]) - set(room[alive & (exits(alive) > 2)])),
        )

    def display_features(self):
        g, w, i, a, c, p = self.counts()
        joined, rest = "that are all connected", "not to cul-de-sacs"
        for n, *options in [
            (g, "no gate", "a single gate", f"{g} gates"),
            (w, "no wall", f"walls {joined}", f"{w} sets of walls {joined}"),
            (
                i,
                "no inaccessible inner point",
                "a unique inaccessible inner point",
                f"{i} inaccessible inner points",
            ),
            (a, "no accessible area", "a unique accessible area", f"{a} accessible areas"),
            (
                c,
                "no accessible cul-de-sac",
                f"accessible cul-de-sacs {joined}",
                f"{c} sets of accessible cul-de-sacs {joined}",
            ),
            (
                p,
                f"no entry-exit path with no intersection {rest}",
                f"a unique entry-exit path with no intersection {rest}",
                f"{p} entry-exit paths with no intersections {rest}",
            ),
        ]:
            print("The labyrinth has", options[min(n, 2)], end=".\n")
