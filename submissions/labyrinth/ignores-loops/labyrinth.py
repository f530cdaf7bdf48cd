# I use complex numbers for positions: x + y*1j. Inner points are at the halves.
import itertools

DIRS = (1, -1, 1j, -1j)


class LabyrinthError(Exception):
    pass


class Labyrinth(object):
    def __init__(self, fname):
        L = [l.replace(' ', '').strip() for l in open(fname)]
        L = list(filter(None, L))
        if not (1 < len(L) <= 41 and all(1 < len(l) == len(L[0]) <= 31 and set(l) <= set('0123') for l in L)):
            raise LabyrinthError('Incorrect input.')
        self.X, self.Y = len(L[0]) - 1, len(L) - 1
        self.mid = set()  # midpoints of the walls
        for y, x in itertools.product(range(len(L)), range(len(L[0]))):
            if L[y][x] in '13':
                self.mid.add(complex(x + .5, y))
            if L[y][x] in '23':
                self.mid.add(complex(x, y + .5))
        if any(z.real > self.X or z.imag > self.Y for z in self.mid):
            raise LabyrinthError('Input does not represent a labyrinth.')

    def free(self, z):
        return [z + d for d in DIRS if z + d / 2 not in self.mid]

    def along(self, z):
        return [z + d for d in DIRS if z + d / 2 in self.mid]

    def parts(self, S, step):
        S, out = set(S), []
        while S:
            front = part = {S.pop()}
            while front:
                front = {w for z in front for w in step(z)} & S
                S -= front
                part = part | front
            out.append(part)
        return out

    def display_features(self):
        inner = {complex(x + .5, y + .5) for x in range(self.X) for y in range(self.Y)}
        nb_gates = lambda part: sum(w not in inner for z in part for w in self.free(z))
        corners = [complex(x, y) for x in range(self.X + 1) for y in range(self.Y + 1)]
        areas = [p for p in self.parts(inner, self.free) if nb_gates(p)]
        dead, nb_paths = set(), 0
        for area in areas:
            if nb_gates(area) == 1:  # nowhere to go, so all of it is a cul-de-sac
                dead |= area
                continue
            nb_paths += nb_gates(area) == 2
            front = area
            while front:
                front = {z for z in front if len(set(self.free(z)) - dead) < 2}
                dead |= front
                front = {w for z in front for w in self.free(z) if w in inner and w not in dead}

        n = nb_gates(inner)
        out = [['no gate', 'a single gate'][n] if n < 2 else f'{n} gates']
        n = len(self.parts(filter(self.along, corners), self.along))
        out += [['no wall', 'walls that are all connected'][n] if n < 2 else f'{n} sets of walls that are all connected']
        n = len(inner) - sum(len(a) for a in areas)
        out += [['no', 'a unique'][n] + ' inaccessible inner point' if n < 2 else f'{n} inaccessible inner points']
        n = len(areas)
        out += [['no', 'a unique'][n] + ' accessible area' if n < 2 else f'{n} accessible areas']
        n = len(self.parts(dead, self.free))
        out += [(f'{n} sets of ' if n > 1 else '') + 'accessible cul-de-sacs that are all connected' if n else 'no accessible cul-de-sac']
        n = nb_paths
        out += [['no', 'a unique'][n] + ' entry-exit path with no intersection not to cul-de-sacs' if n < 2
                else f'{n} entry-exit paths with no intersections not to cul-de-sacs']
        for text in out:
            print(f'The labyrinth has {text}.')
