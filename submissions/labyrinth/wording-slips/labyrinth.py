from collections import defaultdict


class LabyrinthError(Exception):
    pass


def colour(graph, vertices):
    """Returns a dictionary from each vertex to its colour."""
    colours = {}
    for start in vertices:
        stack = [start]
        while stack:
            v = stack.pop()
            if v in vertices and v not in colours:
                colours[v] = start
                stack.extend(graph[v])
    return colours


class Labyrinth:
    def __init__(self, file_name):
        grid = []
        with open(file_name) as file:
            for line in file:
                if not line.isspace():
                    grid.append([c for c in line if not c.isspace()])
        correct = 2 <= len(grid) <= 41
        for row in grid:
            correct = correct and 2 <= len(row) <= 31 and len(row) == len(grid[0])
            correct = correct and all(c in '0123' for c in row)
        if not correct:
            raise LabyrinthError('Incorrect input.')
        if {'1', '3'} & {row[-1] for row in grid} or {'2', '3'} & set(grid[-1]):
            raise LabyrinthError('Input does not represent a labyrinth')

        self.walls, self.moves, self.points = defaultdict(list), defaultdict(list), set()
        for i in range(len(grid)):
            for j in range(len(grid[i])):
                if grid[i][j] in '13':
                    self.walls[i, j].append((i, j + 1))
                    self.walls[i, j + 1].append((i, j))
                if grid[i][j] in '23':
                    self.walls[i, j].append((i + 1, j))
                    self.walls[i + 1, j].append((i, j))
                if i and j:
                    self.points.add((i, j))
                    for to, is_open in [((i - 1, j), grid[i - 1][j - 1] in '02'), ((i + 1, j), grid[i][j - 1] in '02'),
                                        ((i, j - 1), grid[i - 1][j - 1] in '01'), ((i, j + 1), grid[i - 1][j] in '01')]:
                        if is_open:
                            self.moves[i, j].append(to)

    def display_features(self):
        entries = [p for p in self.points for q in self.moves[p] if q not in self.points]
        colours = colour(self.moves, self.points)
        areas = {colours[p] for p in entries}
        degree = {p: len(self.moves[p]) for p in self.points if colours[p] in areas}
        leaves = [p for p in degree if degree[p] == 1]
        for p in leaves:
            for q in self.moves[p]:
                if degree.get(q, 0) > 1:
                    degree[q] -= 1
                    if degree[q] == 1:
                        leaves.append(q)
        paths = len({colours[p] for p in degree if degree[p] == 2} - {colours[p] for p in degree if degree[p] > 2})
        walls = len(set(colour(self.walls, set(self.walls)).values()))
        sacs = len(set(colour(self.moves, set(leaves)).values()))

        if len(entries) > 1:
            print('The labyrinth has', len(entries), 'gates.')
        else:
            print('The labyrinth has', 'a single' if entries else 'no', 'gate.')
        if walls > 1:
            print('The labyrinth has', walls, 'sets of walls that are all connected.')
        else:
            print('The labyrinth has', 'walls that are all connected. ' if walls else 'no wall.')
        if len(degree) < len(self.points):
            print('The labyrinth has', len(self.points) - len(degree), 'inaccessible inner points.')
        else:
            print('The labyrinth has no inaccessible inner point.')
        if len(areas) > 1:
            print('The labyrinth has', len(areas), 'accessible areas.')
        else:
            print('The labyrinth has', 'a unique' if areas else 'no', 'accessible area.')
        if sacs > 1:
            print('The labyrinth has', sacs, 'sets of accessible cul-de-sacs that are all connected.')
        else:
            print('The labyrinth has', 'accessible cul-de-sacs that are all connected.' if sacs else 'no accessible cul-de-sac.')
        if paths > 1:
            print('The labyrinth has', paths, 'entry-exit paths with no intersection not to cul-de-sacs.')
        else:
            print('The labyrinth has', 'a unique' if paths else 'no', 'entry-exit path with no intersection not to cul-de-sacs.')
