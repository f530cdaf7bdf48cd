class UnionFind:
    def __init__(self, items=()):
        self.parent = {item: item for item in items}

    def find(self, item):
        while self.parent.setdefault(item, item) != item:
            self.parent[item] = self.parent[self.parent[item]]
            item = self.parent[item]
        return item

    def union(self, a, b):
        self.parent[self.find(a)] = self.find(b)

    def roots(self, items=None):
        return {self.find(item) for item in list(self.parent if items is None else items)}
