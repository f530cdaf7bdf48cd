"""Labyrinth: read a grid of digits and report six of its features."""


class LabyrinthError(Exception):
    """The file does not hold a labyrinth."""


class Labyrinth:
    def __init__(self, filename: str) -> None:
        """Read the file, and raise LabyrinthError if it does not hold a labyrinth."""

    def display_features(self) -> None:
        """Print six lines: gates, walls, inaccessible points, areas, cul-de-sacs and entry-exit paths."""
