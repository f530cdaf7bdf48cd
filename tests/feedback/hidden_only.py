"""Mistakes that pass every public case, as edits to the reference: its text, and the text in its place."""

ROWS = 'line.removesuffix("\\n").replace(" ", "")'
GRID = "grid = [row for row in rows if row]"
DIGITS = "DIGITS.issuperset(row)"
LENGTH = "len(row) == len(grid[0])"
HEIGHT = "MIN_SIZE <= len(grid) <= MAX_ROWS"
WIDTH = "MIN_SIZE <= len(grid[0]) <= MAX_COLUMNS"
LAST_COLUMN = "any(row[-1] in RIGHT for row in grid)"
LAST_ROW = "any(digit in DOWN for digit in grid[-1])"
FORM = "if not is_well_formed(grid):"

LABYRINTH = {
    "takes commas for spaces": (ROWS, ROWS + '.replace(",", "")'),
    "takes bars for spaces": (ROWS, ROWS + '.replace("|", "")'),
    "drops a full stop": (ROWS, ROWS + '.replace(".", "")'),
    "reads a spaced -0 as a number": (ROWS, 'line.replace(" -0", " 0").removesuffix("\\n").replace(" ", "")'),
    "matches only the start of a row": (
        GRID,
        "grid = [__import__('re').sub(r'(?<=[0-3]{2})[^0-9]+$', '', row) for row in rows if row]",
    ),
    "accepts digits above 4": (DIGITS, "row.isdigit() and '4' not in row"),
    "accepts a 9": (DIGITS, "row.isdigit() and not set(row) & set('45678')"),
    "does not look at the very last character": (
        DIGITS,
        "DIGITS.issuperset(row[:-1] if row is grid[-1] else row)",
    ),
    "accepts a last row that is too long": (
        LENGTH,
        f"({LENGTH} or row is grid[-1] and len(grid) > 2 and len(row) > len(grid[0]))",
    ),
    "compares only the total of digits": (LENGTH, "sum(map(len, grid)) == len(grid) * len(grid[0])"),
    "takes blank lines for a grid": (
        "    rows = (line",
        "    lines = list(lines)\n    if lines:\n"
        "        [line for line in lines if line.strip()][0]\n    rows = (line",
    ),
    "looks at the last row before the number of rows": (
        FORM,
        "if len(grid) > 2 and '2' in grid[-1] and len(grid) > MAX_ROWS:\n"
        '        raise LabyrinthError("Input does not represent a labyrinth.")\n    ' + FORM,
    ),
    "looks at the walls before the number of digits": (
        FORM,
        f"if grid and len(grid[0]) > MAX_COLUMNS and ({LAST_COLUMN} or {LAST_ROW}):\n"
        '        raise LabyrinthError("Input does not represent a labyrinth.")\n    ' + FORM,
    ),
    "looks at the ends of 31 rows only": (LAST_COLUMN, LAST_COLUMN.replace("grid", "grid[:MAX_COLUMNS]")),
    "looks at as many row ends as there are columns": (
        LAST_COLUMN,
        LAST_COLUMN.replace("grid", "grid[: len(grid[0]) + 1]"),
    ),
    "skips the last digit of the last row": (LAST_ROW, LAST_ROW.replace("grid[-1]", "grid[-1][:-1]")),
    "has room for 255 sets of walls": (
        "self.walls = groups(wall_ends, wall_ends)",
        "self.walls = groups(wall_ends, wall_ends)\n        bytes([len(self.walls)])",
    ),
    "has labels for 99 areas": ("if group & at_a_gate]", "if group & at_a_gate][:99]"),
    "tries every walk in a large room with one gate": (
        "        remaining = without",
        """        def walks(trail):
            onward = [each for each in ways.get(trail[-1], ()) if each not in trail and len(trail) < 40]
            return 1 + sum(walks([*trail, each]) for each in onward)

        if len(self.gates) == 1 and len(accessible) > 1000:
            walks([self.gates[0][0]])
        remaining = without""",
    ),
}

SPLIT = "[list(line) for line in s.splitlines()]"
SET = "self.data[row][column] = c"
COUNT = "return sum(self.getCell(neighbour) == WALL for neighbour in _neighbours(t))"
FIRST = "return next(self._dead_ends(), None)"
SUSPECTS = "suspects = list(self._dead_ends())"
TEXT = 'return "\\n".join([header, *("".join(row) for row in self.data)])'
INIT = "self.height = len(self.data)"

PERFECT_MAZE = {
    "drops a row of spaces": (SPLIT, "[list(line) for line in s.splitlines() if line.strip()]"),
    "toggles the cell": (SET, "self.data[row][column] = OPEN if self.data[row][column] == WALL else WALL"),
    "will not set a cell of the border": (SET, f"if 0 < row < self.height - 1:\n            {SET}"),
    "remembers what numberWalls said": (
        COUNT,
        f"return self.__dict__.setdefault(str(t), self.count(t))\n\n    def count(self, t):\n        {COUNT}",
        "self.numberWalls(t) == 3",
        "self.count(t) == 3",
    ),
    "keeps the size in the class": (
        'header = f"{self.height} x {self.width}',
        'header = f"{PerfectMaze.size[0]} x {PerfectMaze.size[1]}',
        "if self.data else 0",
        "if self.data else 0\n        PerfectMaze.size = self.height, self.width",
    ),
    "searches the last maze built": (
        FIRST,
        "return next(PerfectMaze.last._dead_ends(), None)",
        INIT,
        f"PerfectMaze.last = self\n        {INIT}",
    ),
    "strips the rows of the text": (TEXT, TEXT.replace('"".join(row)', '"".join(row).rstrip()')),
    "takes four walls for a dead end": ("self.numberWalls(t) == 3", "self.numberWalls(t) >= 3"),
    "searches on from the last answer": (
        FIRST,
        "found = (cell for cell in self._dead_ends() if cell >= getattr(self, 'last', (0, 0)))\n"
        "        cell = next(found, None)\n        self.last = cell or (0, 0)\n        return cell",
    ),
    "solves a maze only once": (
        SUSPECTS,
        f"if hasattr(self, 'solved'):\n            return\n        self.solved = True\n        {SUSPECTS}",
    ),
}

HIDDEN_ONLY = {"labyrinth": LABYRINTH, "perfect-maze": PERFECT_MAZE}
