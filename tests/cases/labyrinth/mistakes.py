"""Mistakes that students make, each as an edit to the reference: (its text, the text in its place)."""

import contextlib
import io

ROWS = 'rows = (line.removesuffix("\\n").replace(" ", "") for line in lines)'
GRID = "grid = [row for row in rows if row]"
HEIGHT = "MIN_SIZE <= len(grid) <= MAX_ROWS"
WIDTH = "MIN_SIZE <= len(grid[0]) <= MAX_COLUMNS"
LENGTH = "len(row) == len(grid[0])"
DIGITS = "DIGITS.issuperset(row)"
LAST_COLUMN = "any(row[-1] in RIGHT for row in grid)"
LAST_ROW = "any(digit in DOWN for digit in grid[-1])"
FORM = "if not is_well_formed(grid):"
GATES = "[(square, beyond) for square in ways for beyond in ways[square] if beyond not in ways]"
WALLS = "groups(wall_ends, wall_ends)"
AT_A_GATE = "{square for square, _ in self.gates}"
AREAS = "[group for group in groups(ways, ways) if group & at_a_gate]"
INACCESSIBLE = "ways.keys() - accessible"
REMAINING = "remaining = without_dead_ends(accessible, ways)"
SACS = "groups(accessible.difference(remaining), ways)"
DEAD_ENDS = "[square for square, count in remaining.items() if count == 1]"
NEW_DEAD_END = "if remaining[neighbour] == 1:"
IS_PATH = "all(remaining[square] == 2 for square in group)"
STEP = "if neighbour in unseen:"
GATES_OF = "sum(square in {} for square, _ in self.gates)".format
ADJACENT = "{(y, x): [(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)] for y, x in %s}"
DIAGONAL = "{(y, x): [(y + a, x + b) for a in (-1, 0, 1) for b in (-1, 0, 1)] for y, x in %s}"


def first(wrong_if, message="Input does not represent a labyrinth."):
    return FORM, f"if {wrong_if}:\n        raise LabyrinthError({message!r})\n    {FORM}"


def rows(expression):
    return ROWS, f"rows = {expression}"


READING = {
    "cuts the last character off each line": rows('(line[:-1].replace(" ", "") for line in lines)'),
    "strips only the ends of lines": rows("(line.strip() for line in lines)"),
    "counts blank lines as rows": (GRID, "grid = list(rows)"),
    "stops at a blank line": (GRID, "grid = list(__import__('itertools').takewhile(bool, rows))"),
    "skips only empty lines": (
        GRID,
        'grid = [line.strip().replace(" ", "") for line in lines if line != "\\n"]',
    ),
    "reads rows as numbers": (GRID, "grid = [row.lstrip('0') or '0' for row in rows if row]"),
    "splits spaced rows into words": rows(
        '("".join(w[0] for w in line.split()) if " " in line else line.strip() for line in lines)'
    ),
    "keeps carriage returns": ('errors="replace"', 'newline=""'),
    "drops other characters": rows('("".join(filter(str.isdigit, line)) for line in lines)'),
    "skips lines with no digit": (GRID, "grid = [row for row in rows if any(map(str.isdigit, row))]"),
    "limits lines, not rows": (ROWS, f"lines = list(lines); lines = lines * (len(lines) <= 41); {ROWS}"),
    "limits characters, not digits": (ROWS, f"lines = [line[:32] for line in lines]; {ROWS}"),
    "indexes an empty file": (FORM, "if not grid[0] or not is_well_formed(grid):"),
    "accepts one row": (HEIGHT, "1 <= len(grid) <= MAX_ROWS"),
    "accepts one column": (WIDTH, "1 <= len(grid[0]) <= MAX_COLUMNS"),
    "refuses two rows": (HEIGHT, "2 < len(grid) <= MAX_ROWS"),
    "refuses two columns": (WIDTH, "2 < len(grid[0]) <= MAX_COLUMNS"),
    "refuses 41 rows": ("2, 41, 31", "2, 40, 31"),
    "refuses 31 digits": ("2, 41, 31", "2, 41, 30"),
    "accepts 42 rows": ("2, 41, 31", "2, 42, 31"),
    "accepts 32 digits": ("2, 41, 31", "2, 41, 32"),
    "swaps the limits": ("2, 41, 31", "2, 31, 41"),
    "accepts longer rows": (LENGTH, "len(row) >= len(grid[0])"),
    "accepts shorter rows": (LENGTH, "len(row) <= len(grid[0])"),
    "compares only the first and last rows": (LENGTH, "len(grid[-1]) == len(grid[0])"),
    "does not measure the last row": (LENGTH, f"(row is grid[-1] or {LENGTH})"),
    "accepts any digit": (DIGITS, "row.isdigit()"),
    "accepts 4": ('"0123"', '"01234"'),
    "calls int() on anything": (DIGITS, "all(int(char) < 4 for char in row)"),
    "matches only the start of a row": (DIGITS, "row[0] in DIGITS"),
    "looks at the right edge first": first(LAST_COLUMN),
    "looks at the bottom edge first": first(f"grid and {LAST_ROW}"),
    "looks at the edges before the size": first(f"grid and {LAST_COLUMN} and not ({HEIGHT} and {WIDTH})"),
    "lets a row end in 3": (LAST_COLUMN, 'any(row[-1] == "1" for row in grid)'),
    "lets a row end in 1": (LAST_COLUMN, 'any(row[-1] == "3" for row in grid)'),
    "skips the end of the first row": (LAST_COLUMN, LAST_COLUMN.replace("grid", "grid[1:]")),
    "skips the end of the last row": (LAST_COLUMN, LAST_COLUMN.replace("grid", "grid[:-1]")),
    "checks as many row ends as there are columns": (
        LAST_COLUMN,
        LAST_COLUMN.replace("grid", "grid[: len(grid[0])]"),
    ),
    "lets the last row hold 3": (LAST_ROW, '"2" in grid[-1]'),
    "lets the last row hold 2": (LAST_ROW, '"3" in grid[-1]'),
    "skips the first digit of the last row": (LAST_ROW, LAST_ROW.replace("[-1]", "[-1][1:]")),
    "skips the very last digit": (LAST_ROW, LAST_ROW.replace("[-1]", "[-1][:-1]")),
    "never raises the error it builds": ('raise LabyrinthError("Input', 'LabyrinthError("Input'),
}

COUNTING = {
    "counts a square with two gates once": (GATES, f"list(dict({GATES}).items())"),
    "joins gates that lie side by side": (
        "return [self.gates,",
        f"out = [beyond for _, beyond in self.gates]; return [groups(out, {ADJACENT % 'out'}),",
    ),
    "counts pillars as walls": (
        WALLS,
        f"{WALLS} + [0] * (len(grid) * len(grid[0]) - len(wall_ends))",
    ),
    "takes every 0 for a pillar": (
        WALLS,
        "groups([(y, x) for y, x in wall_ends if grid[y][x] != '0'], wall_ends)",
    ),
    "joins walls that lie side by side": (WALLS, f"groups(wall_ends, {ADJACENT % 'wall_ends'})"),
    "counts walls where they start": (
        WALLS,
        "[point for point in wall_ends if point < min(wall_ends[point])]",
    ),
    "ignores walls off the border": (
        WALLS,
        f"[g for g in {WALLS} if any(0 in p or p not in ways for p in g)]",
    ),
    "ignores a wall of one segment": (WALLS, f"[group for group in {WALLS} if len(group) > 2]"),
    "never searches upwards": (STEP, "if neighbour in unseen and neighbour[0] >= min(group)[0]:"),
    "counts sealed rooms, not points": (INACCESSIBLE, f"groups({INACCESSIBLE}, ways)"),
    "counts only squares with four walls": (INACCESSIBLE, "[square for square in ways if not ways[square]]"),
    "misses gates at the bottom": (AT_A_GATE, "{at for at, to in self.gates if to[0] <= at[0]}"),
    "misses gates on the right": (AT_A_GATE, "{at for at, to in self.gates if to[1] <= at[1]}"),
    "misses gates at the top": (AT_A_GATE, "{at for at, to in self.gates if to[0] >= at[0]}"),
    "misses gates on the left": (AT_A_GATE, "{at for at, to in self.gates if to[1] >= at[1]}"),
    "takes any border square for a gate": (AT_A_GATE, "{square for square in ways if 0 in square}"),
    "lets index -1 wrap round": (
        AREAS,
        AREAS.replace(
            "ways, ways",
            "ways, {at: [(y % (len(grid) - 1), x % (len(grid[0]) - 1)) for y, x in ways[at]] for at in ways}",
        ),
    ),
    "counts sealed rooms as areas": (
        "self.inaccessible = ",
        "self.areas = groups(ways, ways); self.inaccessible = ",
    ),
    "misses an area of one square": (AREAS, AREAS.replace("at_a_gate", "at_a_gate and len(group) > 1")),
    "counts dead ends in sealed rooms": (
        SACS,
        f"{SACS} + [at for at in self.inaccessible if len(ways[at]) == 1]",
    ),
    "counts the tips of dead ends": (SACS, "[square for square in accessible if len(ways[square]) == 1]"),
    "counts the squares of dead ends": (SACS, "accessible.difference(remaining)"),
    "joins dead ends through walls": (SACS, f"groups(accessible.difference(remaining), {ADJACENT % 'ways'})"),
    "joins dead ends at corners": (SACS, f"groups(accessible.difference(remaining), {DIAGONAL % 'ways'})"),
    "counts the squares that dead ends leave from": (
        SACS,
        f"[at for at in remaining if remaining[at] < len(ways[at])] + [g for g in {SACS} if g in self.areas]",
    ),
    "misses an area that is all dead end": (SACS, f"[group for group in {SACS} if group not in self.areas]"),
    "removes only the tips": (NEW_DEAD_END, "if False:"),
    "stops removing at a fork": (NEW_DEAD_END, "if len(ways[neighbour]) == 2:"),
    "removes in one sweep": (NEW_DEAD_END, "if remaining[neighbour] == 1 and neighbour > square:"),
    "gives up after 100 removals in a row": (
        "while dead_ends:",
        "for _ in range(100 * len(dead_ends)):\n        if not dead_ends:\n            break",
    ),
    "spares squares at gates": (
        NEW_DEAD_END,
        "if remaining[neighbour] == 1 and all(to in ways for to in ways[neighbour]):",
    ),
    "spares a lone square with a gate": (
        DEAD_ENDS,
        DEAD_ENDS.replace("== 1", "== 1 and ways[square][0] in ways"),
    ),
    "takes a corner's two gates for one way out": (
        "{square: len(ways[square]) for",
        "{square: len({to if to in ways else None for to in ways[square]}) for",
    ),
    "takes any area with one gate for a dead end": (
        REMAINING,
        REMAINING.replace(
            "accessible", f"[at for area in self.areas if {GATES_OF('area')} > 1 for at in area]"
        ),
    ),
    "takes two gates for a path": (IS_PATH, f"{GATES_OF('group')} == 2"),
    "takes two squares at gates for a path": (IS_PATH, f"{IS_PATH} and len(group & at_a_gate) == 2"),
    "wants a path with no dead end off it": (IS_PATH, "all(len(ways[square]) == 2 for square in group)"),
    "wants no dead end off a gate's square": (
        IS_PATH,
        f"{IS_PATH} and all(len(ways[square]) == 2 for square in group & at_a_gate)",
    ),
    "overlooks crossings": (IS_PATH, "all(remaining[square] != 3 for square in group)"),
    "overlooks forks": (IS_PATH, "all(remaining[square] != 4 for square in group)"),
    "overlooks forks at gates": (IS_PATH, IS_PATH.replace("group", "group - at_a_gate")),
    "overlooks forks at the two gates": (
        IS_PATH,
        f"{GATES_OF('group')} == 2 and " + IS_PATH.replace("group", "group - at_a_gate"),
    ),
    "overlooks forks inside": (IS_PATH, IS_PATH.replace("group", "group & at_a_gate")),
    "does not count a gate as a way out": (
        IS_PATH,
        "all(sum(to in remaining for to in ways[square]) <= 2 for square in group)",
    ),
    "takes one fork for a side corridor": (
        IS_PATH,
        f"{GATES_OF('group')} == 2 and sum(remaining[square] - 2 for square in group) <= 2",
    ),
    "counts each path from both ends": (
        "for group in groups(remaining, ways) if",
        "for group in groups(remaining, ways) * 2 if",
    ),
    "counts a sealed ring as a path": (
        "groups(remaining, ways)",
        "groups(remaining, ways) + [set() for g in groups(self.inaccessible, ways) "
        "if all(len(ways[at]) == 2 for at in g)]",
    ),
    "recurses over squares": (
        "return found",
        "return found if graph and len(graph) != 1200 else too_deep(found)",
    ),
    "recurses over walls": ("return found", "return found if len(graph) == 1200 else too_deep(found)"),
}

# Not worth a public case each.
RARE = {
    "looks at the edges before the characters": first(f"{LAST_COLUMN} and set(''.join(grid)) - DIGITS"),
    "checks only the total of digits": (LENGTH, "len(''.join(grid)) == len(grid) * len(grid[0])"),
    "looks at the bottom edge before the characters": first(
        f"grid and {LAST_ROW} and set(''.join(grid)) - DIGITS"
    ),
    "looks at the bottom edge before the lengths": first(f"len(set(map(len, grid))) > 1 and {LAST_ROW}"),
    "looks at the edges before the least width": first(f"grid and len(grid[0]) == 1 and {LAST_COLUMN}"),
    "skips a row of one digit": (GRID, "grid = [row for row in rows if len(row) > 1]"),
    "accepts 5": ('"0123"', '"01235"'),
    "accepts 9": ('"0123"', '"01239"'),
    "accepts a vertical bar": ('"0123"', '"0|1|2|3"'),
    "drops full stops": rows('(line.strip().replace(" ", "").replace(".", "") for line in lines)'),
    "takes the spacing from the first row": (
        ROWS,
        "lines = [line.strip() for line in lines if line.strip()]; "
        'rows = (line.replace(" ", "") if " " in lines[0] else line for line in lines)',
    ),
    "reads 4,096 characters of a line": (ROWS, f"lines = [line[:4096] for line in lines]; {ROWS}"),
    "reads 128 lines": (ROWS, f"lines = list(lines)[:128]; {ROWS}"),
    "reads 8,192 characters": (ROWS, f"lines = lines.read(8192).splitlines(); {ROWS}"),
    "finds the last row by its digits": (LAST_ROW, f"grid.index(grid[-1]) == len(grid) - 1 and {LAST_ROW}"),
    "adds up the row ends": (LAST_COLUMN, "sum(int(row[-1]) for row in grid) % 2"),
    "wants exactly one fault in the last row": (LAST_ROW, "sum(digit in DOWN for digit in grid[-1]) == 1"),
    "takes a closed border for one set of walls": (WALLS, f"{WALLS} if self.gates else [0]"),
    "joins coordinates into a key": (
        WALLS,
        f"{{min(f'{{y}}{{x}}' for y, x in group) for group in {WALLS}}}",
    ),
    "runs out of labels for walls": (WALLS, f"{WALLS}[:512]"),
    "runs out of labels for areas": (AREAS, f"{AREAS}[:128]"),
    "runs out of labels for dead ends": (SACS, f"{SACS}[:512]"),
    "runs out of labels for paths": ("self.paths]", "self.paths[:32]]"),
    "takes a bare room of four squares for a dead end": (
        SACS,
        f"{SACS} + [g for g in self.areas if len(g) == 4 and g <= set(remaining) and {GATES_OF('g')} == 1]",
    ),
    "overlooks forks at a corner with two gates": (
        IS_PATH,
        f"{GATES_OF('group')} == 2 and "
        "all(remaining[at] == 2 or sum(to not in ways for to in ways[at]) == 2 for at in group)",
    ),
    "goes straight through a ring that crosses the path": (
        IS_PATH,
        f"{GATES_OF('group')} == 2 and [remaining[at] for at in group if remaining[at] > 2] in ([], [4, 4])",
    ),
    "recurses over sealed rooms": (
        "self.cul_de_sacs = ",
        "too_deep(groups(self.inaccessible, ways)); self.cul_de_sacs = ",
    ),
    "recurses over areas with one gate": (
        "self.cul_de_sacs = ",
        f"too_deep([area for area in self.areas if {GATES_OF('area')} == 1]); self.cul_de_sacs = ",
    ),
}
MISTAKES = READING | COUNTING | RARE

TOO_DEEP = """
def too_deep(found):
    if any(len(group) > 1000 for group in found):
        raise RecursionError
    return found
"""


def with_mistake(labyrinth, mistake):
    """The source of the reference, with the mistake of this name."""
    source = labyrinth.reference.read_text(encoding="utf-8")
    old, new = MISTAKES[mistake]
    assert source.count(old) == 1, f"The reference does not hold {old!r} exactly once."
    return source.replace(old, new) + TOO_DEEP


class Program:
    """A solution, run in this process on text held in memory."""

    def __init__(self, source):
        self.names = {}
        exec(source, self.names)

    def passes(self, case, text):
        self.names["open"] = lambda _, newline=None, **__: io.StringIO(text, newline=newline)
        answer, output = case.steps[0].answers[0], io.StringIO()
        try:
            with contextlib.redirect_stdout(output):
                eval(answer.run, self.names)
        except Exception as error:
            return f"{type(error).__name__}: {error}" == str(answer.raises)
        return answer.raises is None and output.getvalue() == answer.prints
