class LabyrinthError(Exception):
    pass


class Labyrinth:
    def __init__(self, filename):
        self.rows = []
        for line in open(filename):
            if line.split():
                self.rows.append(''.join(line.split()))
        if len(self.rows) < 2:
            raise LabyrinthError('Incorrect input.')

    def display_features(self):
        top, bottom = self.rows[0][:-1], self.rows[-1][:-1]
        gates = top.count('0') + top.count('2') + bottom.count('0')
        for row in self.rows[:-1]:
            gates += (row[0] in '01') + (row[-1] == '0')
        print(f'The labyrinth has {gates} gates.')


name = input('Which file do you want to use? ')
Labyrinth(name).display_features()
