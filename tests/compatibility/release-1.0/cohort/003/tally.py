class Tally:
    def __init__(self, text):
        try:
            self.numbers = [int(word) for word in text.split()]
        except ValueError:
            raise ValueError("Bad.") from None

    def total(self):
        return sum(self.numbers)

    def report(self):
        print("count:", self.numbers[3])
        print("total:", self.total())
