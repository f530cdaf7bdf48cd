class Stack:
    def __init__(self, items):
        self.items = list(items)

    def __eq__(self, other):
        return isinstance(other, Stack) and self.items == other.items

    def pop(self):
        return self.items.pop()

    def size(self):
        return len(self.items)
