import sys


class LabyrinthError(Exception):
    pass


class Labyrinth:
    def __init__(self, filename):
        try:
            self.grid = [line.replace(' ', '').rstrip('\n') for line in open(filename) if line.strip()]
            if len(self.grid) < 2 or len(self.grid) > 41:
                raise LabyrinthError('Incorrect input.')
            for row in self.grid:
                if len(row) != len(self.grid[0]) or len(row) < 2 or len(row) > 31:
                    raise LabyrinthError('Incorrect input.')
                for digit in row:
                    if digit not in '0123':
                        raise LabyrinthError('Incorrect input.')
        except LabyrinthError as error:
            print(error)
            sys.exit()
        for row in self.grid:
            if row[-1] in '13':
                raise LabyrinthError('Input does not represent a labyrinth.')
        for digit in self.grid[-1]:
            if digit in '23':
                LabyrinthError('Input does not represent a labyrinth.')

    def count_gates(self):
        total = 0
        for j in range(len(self.grid[0]) - 1):
            total += self.grid[0][j] in '02'
            total += self.grid[-1][j] == '0'
        for i in range(len(self.grid) - 1):
            total += self.grid[i][0] in '01'
            total += self.grid[i][-1] == '0'
        return total

    def count_walls(self):
        # a wall starts a new set unless one comes into it from the left or from above
        total = 0
        for i, row in enumerate(self.grid):
            for j, digit in enumerate(row):
                if digit != '0' and row[j - 1] in '02' and self.grid[i - 1][j] in '01':
                    total += 1
        return total

    def display_features(self):
        gates = self.count_gates()
        if gates == 0:
            print('The labyrinth has no gate.')
        elif gates == 1:
            print('The labyrinth has a single gate.')
        else:
            print(f'The labyrinth has {gates} gates.')
        walls = self.count_walls()
        if walls == 0:
            print('The labyrinth has no wall.')
        elif walls == 1:
            print('The labyrinth has walls that are all connected.')
        else:
            print(f'The labyrinth has {walls} sets of walls that are all connected.')
        # TODO the other four


Labyrinth('labyrinth_1.txt').display_features()
