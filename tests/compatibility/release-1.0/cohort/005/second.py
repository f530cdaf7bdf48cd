class Tally:
    def __init__(self, text):
        try:
            self.numbers = [int(word) for word in text.split()]
        except ValueError:
            raise ValueError("Not a number.") from None

    def total(self):
        return 0

    def report(self):
        print("count:", len(self.numbers))
        print("total:", self.total())
