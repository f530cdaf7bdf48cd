"""The task once more, word for word and slowly, with no code in common with the reference or the toolkit."""


def spaces(text):
    return {(r, c) for r, row in enumerate(text.split("\n")) for c, char in enumerate(row) if char == " "}


def size(text):
    return text.count("\n") + 1, text.index("\n")


def off_border(text, cell):
    return all(0 < place < length - 1 for place, length in zip(cell, size(text), strict=True))


def walls(text, cell):
    rows, (r, c) = text.split("\n"), cell
    return (rows[r - 1][c] + rows[r + 1][c] + rows[r][c - 1] + rows[r][c + 1]).count("#")


def first_dead_end(text):
    return next((t for t in sorted(spaces(text)) if off_border(text, t) and walls(text, t) == 3), None)


def edited(text, cell, character):
    index = cell[0] * (size(text)[1] + 1) + cell[1]
    return text[:index] + character + text[index + 1 :]


def solved(text):
    while cell := first_dead_end(text):
        text = edited(text, cell, "#")
    return text


def is_perfect(text):
    """A rectangle whose open cells are connected by one link fewer than their number, with two ways in."""
    cells = spaces(text)
    links = {cell: {(cell[0] + 1, cell[1]), (cell[0], cell[1] + 1)} & cells for cell in cells}
    part = {cell: {cell} for cell in cells}
    for cell, others in links.items():
        for other in others:
            joined = part[cell] | part[other]
            part.update(dict.fromkeys(joined, joined))
    entryways = [cell for cell in cells if not off_border(text, cell)]
    return (
        set(text) == {"#", " ", "\n"}
        and len(set(map(len, text.split("\n")))) == 1
        and len(entryways) == 2
        and part[entryways[0]] == cells
        and sum(map(len, links.values())) == len(cells) - 1
    )
