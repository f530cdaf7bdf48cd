class LabyrinthError(Exception):
    pass


class Labyrinth:
    def __init__(self, filename):
        with open(filename) as f:
            self.rows = f.read().replace(' ', '').split()
        if len(self.rows) < 2 or len(self.rows) > 41
            raise LabyrinthError('Incorrect input.')

    def display_features(self):
        print('The labyrinth has no gate.')
