class LabyrinthError(Exception):
    pass


class Cell:
    def __init__(self):
        self.next_to = []
        self.gates = 0
        self.dead = False

    def exits(self):
        return self.gates + sum(1 for cell in self.next_to if not cell.dead)


class Point:
    def __init__(self):
        self.next_to = []


def clusters(things):
    waiting = set(things)
    for thing in things:
        if thing in waiting:
            waiting.remove(thing)
            cluster = [thing]
            for member in cluster:
                for other in member.next_to:
                    if other in waiting:
                        waiting.remove(other)
                        cluster.append(other)
            yield cluster


def connect(a, b):
    a.next_to.append(b)
    b.next_to.append(a)


class Labyrinth:
    def __init__(self, name):
        with open(name) as f:
            data = f.read().replace(' ', '').split()
        if len(data) < 2 or len(data) > 41:
            raise LabyrinthError('Incorrect input.')
        for line in data:
            if len(line) != len(data[0]) or len(line) < 2 or len(line) > 31 or line.strip('0123'):
                raise LabyrinthError('Incorrect input.')
        if any(line[-1] in '13' for line in data) or data[-1].strip('01'):
            raise LabyrinthError('Input does not represent a labyrinth.')

        n, m = len(data), len(data[0])
        points = {(i, j): Point() for i in range(n) for j in range(m)}
        cells = {(i, j): Cell() for i in range(n - 1) for j in range(m - 1)}
        for i, j in points:
            for digits, di, dj in ('13', 0, 1), ('23', 1, 0):
                if data[i][j] in digits:
                    connect(points[i, j], points[i + di, j + dj])
                elif (i + di, j + dj) in points:
                    beside = [cells[p] for p in ((i, j), (i - dj, j - di)) if p in cells]
                    if len(beside) == 2:
                        connect(*beside)
                    else:
                        beside[0].gates += 1
        self.points, self.cells = list(points.values()), list(cells.values())

    def line(self, n, *texts):
        print('The labyrinth has {}.'.format(texts[min(n, 2)].format(n)))

    def display_features(self):
        areas = [area for area in clusters(self.cells) if any(cell.gates for cell in area)]
        queue = [cell for area in areas for cell in area]
        shut_in = len(self.cells) - len(queue)
        for cell in queue:
            if not cell.dead and cell.exits() == 1:
                cell.dead = True
                queue += cell.next_to
        # a path needs a way in and a way out
        paths = [area for area in areas if sum(cell.gates for cell in area) == 2]

        self.line(sum(cell.gates for cell in self.cells), 'no gate', 'a single gate', '{} gates')
        self.line(len(list(clusters([p for p in self.points if p.next_to]))), 'no wall',
                  'walls that are all connected', '{} sets of walls that are all connected')
        self.line(shut_in, 'no inaccessible inner point', 'a unique inaccessible inner point',
                  '{} inaccessible inner points')
        self.line(len(areas), 'no accessible area', 'a unique accessible area', '{} accessible areas')
        self.line(len(list(clusters([c for c in self.cells if c.dead]))), 'no accessible cul-de-sac',
                  'accessible cul-de-sacs that are all connected',
                  '{} sets of accessible cul-de-sacs that are all connected')
        self.line(len(paths), 'no entry-exit path with no intersection not to cul-de-sacs',
                  'a unique entry-exit path with no intersection not to cul-de-sacs',
                  '{} entry-exit paths with no intersections not to cul-de-sacs')
