# Squares are (row, column). Everything outside the grid is one more square, called OUT.
import sys

OUT = 'out'


class LabyrinthError(Exception):
    pass


def groups(nodes, links):
    found, seen = [], set()
    for start in nodes:
        if start in seen:
            continue
        group = [start]
        seen.add(start)
        for node in group:
            for other in links[node]:
                if other in nodes and other not in seen:
                    seen.add(other)
                    group.append(other)
        found.append(group)
    return found


class Labyrinth:
    def __init__(self, filename):
        with open(filename) as file:
            rows = [''.join(line.split()) for line in file if not line.isspace()]
        try:
            if not 2 <= len(rows) <= 41 or not 2 <= len(rows[0]) <= 31:
                raise LabyrinthError('Incorrect input.')
            for row in rows:
                if len(row) != len(rows[0]) or row.strip('0123'):
                    raise LabyrinthError('Incorrect input.')
            if rows[-1].strip('01') or any(row[-1] in '13' for row in rows):
                raise LabyrinthError('Input does not represent a labyrinth.')
        except LabyrinthError as error:
            print(error)
            sys.exit()
        self.rows = rows

    def count_walls(self):
        joined = {}
        for r, row in enumerate(self.rows):
            for c, digit in enumerate(row):
                for end, digits in (((r, c + 1), '13'), ((r + 1, c), '23')):
                    if digit in digits:
                        joined.setdefault((r, c), []).append(end)
                        joined.setdefault(end, []).append((r, c))
        return len(groups(joined, joined))

    def ways_out(self):
        rows = self.rows
        ways = {(r, c): [] for r in range(len(rows) - 1) for c in range(len(rows[0]) - 1)}
        for r, c in ways:
            sides = [
                ((r - 1, c), rows[r][c] in '13'),
                ((r + 1, c), rows[r + 1][c] in '13'),
                ((r, c - 1), rows[r][c] in '23'),
                ((r, c + 1), rows[r][c + 1] in '23'),
            ]
            for square, walled in sides:
                if not walled:
                    ways[r, c].append(square if square in ways else OUT)
        return ways

    def display_features(self):
        ways = self.ways_out()
        gates = sum(each.count(OUT) for each in ways.values())
        areas = [group for group in groups(ways, ways) if any(OUT in ways[s] for s in group)]
        left = {square for area in areas for square in area}
        shut_in = len(ways) - len(left)
        dead, todo = set(), list(left)
        while todo:
            square = todo.pop()
            if square in left and sum(way not in dead for way in ways[square]) <= 1:
                left.remove(square)
                dead.add(square)
                todo += ways[square]
        print('dead ends:', len(dead))
        paths = 0
        for group in groups(left, ways):
            if all(sum(way not in dead for way in ways[square]) == 2 for square in group):
                paths += 1

        self.tell(gates, 'no gate', 'a single gate', 'gates')
        self.tell(self.count_walls(), 'no wall', 'walls that are all connected',
                  'sets of walls that are all connected')
        self.tell(shut_in, 'no inaccessible inner point', 'a unique inaccessible inner point',
                  'inaccessible inner points')
        self.tell(len(areas), 'no accessible area', 'a unique accessible area', 'accessible areas')
        self.tell(len(groups(dead, ways)), 'no accessible cul-de-sac',
                  'accessible cul-de-sacs that are all connected',
                  'sets of accessible cul-de-sacs that are all connected')
        self.tell(paths, 'no entry-exit path with no intersection not to cul-de-sacs',
                  'a unique entry-exit path with no intersection not to cul-de-sacs',
                  'entry-exit paths with no intersections not to cul-de-sacs')

    def tell(self, count, none, one, many):
        words = none if count == 0 else one if count == 1 else f'{count} {many}'
        print(f'The labyrinth has {words}.')


lab = Labyrinth('my_test.txt')
lab.display_features()
