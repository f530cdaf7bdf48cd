class Tally:
    def __init__(self, text):
        try:
            self.numbers = [int(word) for word in text.split()]
        except ValueError:
            raise ValueError("Not a number.") from None

    def total(self):
        return sum(abs(number) for number in self.numbers[1:])

    def report(self):
        print("count:", len(self.numbers))
        print("total:", self.total())
