'''
COMP9021 labyrinth. Each inner point gets a string of its open sides, like "NE".
'''
MOVE = {'N': (-1, 0), 'S': (1, 0), 'W': (0, -1), 'E': (0, 1)}


class LabyrinthError(Exception):
    pass


def go(p, side):
    return p[0] + MOVE[side][0], p[1] + MOVE[side][1]


def regions(sides, among):
    result = []
    left = set(among)
    while len(left) > 0:
        region = [left.pop()]
        k = 0
        while k < len(region):
            for side in sides[region[k]]:
                if go(region[k], side) in left:
                    left.remove(go(region[k], side))
                    region.append(go(region[k], side))
            k += 1
        result.append(region)
    return result


class Labyrinth:
    def __init__(self, filename):
        self.a = []
        for line in open(filename):
            row = [int(c) for c in line.strip() if c != ' ']
            if row == []:
                continue
            if row[-1] == 1 or row[-1] == 3:
                raise LabyrinthError('Input does not represent a labyrinth.')
            self.a.append(row)
        width = len(self.a[0])
        if not 2 <= width <= 31 or not 2 <= len(self.a) <= 41:
            raise LabyrinthError('Incorrect input.')
        for row in self.a:
            if len(row) != width:
                raise LabyrinthError('Incorrect input.')
        if 2 in self.a[-1] or 3 in self.a[-1]:
            raise LabyrinthError('Input does not represent a labyrinth.')

    def display_features(self):
        a = self.a
        open_sides, wall_sides = {}, {}
        for r in range(len(a)):
            for c in range(len(a[r])):
                wall_sides[r, c] = ('E' * (a[r][c] in (1, 3)) + 'S' * (a[r][c] in (2, 3))
                                    + 'W' * (a[r][c - 1] in (1, 3)) + 'N' * (a[r - 1][c] in (2, 3)))
                if r + 1 < len(a) and c + 1 < len(a[r]):
                    open_sides[r, c] = ('N' * (a[r][c] in (0, 2)) + 'W' * (a[r][c] in (0, 1))
                                        + 'S' * (a[r + 1][c] in (0, 2)) + 'E' * (a[r][c + 1] in (0, 1)))
        doors = [p for p in open_sides for side in open_sides[p] if go(p, side) not in open_sides]
        areas = [x for x in regions(open_sides, open_sides) if set(x) & set(doors)]
        ways = {p: {go(p, side) for side in open_sides[p]} for x in areas for p in x}
        closed = len(open_sides) - len(ways)
        blocked = []
        for p in list(ways):
            while p in ways and len(ways[p]) == 1:
                blocked.append(p)
                p = ways.pop(p).pop()
                ways.get(p, set()).discard(blocked[-1])
        numbers = [len(doors), sum(len(x) > 1 for x in regions(wall_sides, wall_sides)), closed, len(areas),
                   len(regions(open_sides, blocked)),
                   sum(max(len(ways[p]) for p in x) == 2 for x in regions(open_sides, ways))]
        none = ['gate', 'wall', 'inaccessible inner point', 'accessible area', 'accessible cul-de-sac',
                'entry-exit path with no intersection not to cul-de-sacs']
        one = ['a single gate', 'walls that are all connected', 'a unique ' + none[2], 'a unique ' + none[3],
               'accessible cul-de-sacs that are all connected', 'a unique ' + none[5]]
        more = ['gates', 'sets of ' + one[1], none[2] + 's', none[3] + 's', 'sets of ' + one[4],
                'entry-exit paths with no intersections not to cul-de-sacs']
        for k in range(6):
            if numbers[k] == 0:
                print('The labyrinth has no ' + none[k] + '.')
            elif numbers[k] == 1:
                print('The labyrinth has ' + one[k] + '.')
            else:
                print('The labyrinth has ' + str(numbers[k]) + ' ' + more[k] + '.')
