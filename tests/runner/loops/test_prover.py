"""The prover by itself: what it proves, and above all what it never does."""

import json
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from interpreters import other_pythons

HARNESS = Path(__file__).with_name("harness.py")


def parse(table):
    """Each program starts at a line `== its name`."""
    return dict(entry.split("\n", 1) for entry in textwrap.dedent(table).split("\n== ")[1:])


ENDLESS = parse("""
    == a counter that is never raised
    i = 0
    look()
    while i < 3:
        i += i
    == a branch that would print, and is never taken
    def find(items):
        i = 0
        look()
        while i < len(items):
            if items[i] > 5:
                print(i)
                i += 1
    find([1, 2])
    == a list that is changed and changed back
    items = [1, 3, 2]
    look()
    while items:
        largest = max(items)
        items.remove(largest)
        items.append(largest)
    == two states in turn
    a, b = 0, 1
    look()
    while a != b:
        a, b = b, a
    == one line
    n = 5
    look()
    while n: n *= 1
    == continue before the step
    i = 0
    look()
    while True:
        if i % 2 == 0:
            continue
        i += 1
    == an inner for, a comprehension and a fresh list
    rows = [[1, 2], [3]]
    look()
    while rows:
        for i, row in enumerate(rows):
            rows = [list(each) for each in rows]
    == inside a for
    def scan():
        for start in range(3):
            at = start
            look()
            while at < 2:
                at = abs(at)
    scan()
    == methods of an object that also holds a file
    import math, sys
    class Walker:
        def __init__(self):
            self.at, self.log, self.seen = 0, sys.stderr, {0}
        def step(self):
            self.seen.add(self.at)
            return math.floor(self.at)
        def walk(self):
            look()
            while self.at < 9:
                self.step()
    Walker().walk()
    == a queue beside a set
    from collections import deque
    queue, seen = deque([1]), {1}
    look()
    while queue:
        cell = queue.popleft()
        if cell in seen:
            queue.append(cell)
    == an error that is caught
    text = "x"
    look()
    while True:
        try:
            n = int(text)
            break
        except ValueError:
            pass
    == a ring of nodes
    class Node:
        __slots__ = ("next",)
    a, b, outside = Node(), Node(), Node()
    a.next, b.next = b, a
    node = a
    look()
    while node is not outside:
        node = node.next
""")

# Each ends after more passes than the prover watches, though its own variables never change.
ONLY_LOOK_ENDLESS = parse("""
    == a global that a helper counts
    n = 0
    def done():
        global n
        n += 1
        return n > 700
    def main():
        look()
        while not done():
            pass
    main()
    == a closure
    def counter():
        n = 0
        def tick():
            nonlocal n
            n += 1
            return n
        return tick
    tick = counter()
    look()
    while tick() < 700:
        pass
    == a function that each pass defines and deletes
    def main():
        n = 0
        look()
        while True:
            def tick():
                nonlocal n
                n += 1
                return n
            if tick() > 700:
                break
            del tick
    main()
    == a default argument
    def size(seen=[]):
        seen.append(0)
        return len(seen)
    look()
    while size() < 700:
        pass
    == an attribute of a function
    def tick():
        tick.n += 1
        return tick.n
    tick.n = 0
    look()
    while tick() < 700:
        pass
    == a private attribute behind __bool__
    class Fuse:
        __left = 700
        def __bool__(self):
            self.__left -= 1
            return self.__left > 0
    fuse = Fuse()
    look()
    while fuse:
        pass
    == a class attribute behind a property
    class Fuse:
        left = 700
        @property
        def burns(self):
            type(self).left -= 1
            return self.left
    fuse = Fuse()
    look()
    while fuse.burns:
        pass
    == a slot
    class Fuse:
        __slots__ = ("left",)
    fuse = Fuse()
    fuse.left = 700
    look()
    while fuse.left:
        fuse.left -= 1
    == an attribute of a module
    import math
    math.left = 700
    look()
    while math.left:
        math.left -= 1
    == an iterator
    ones = iter([1] * 700)
    look()
    while next(ones, 0):
        pass
    == a generator
    def ones():
        yield from [1] * 700
    source = ones()
    look()
    while next(source, 0):
        pass
    == a bound method of an iterator
    more = iter([1] * 700 + [0]).__next__
    look()
    while more():
        pass
    == the for around it
    look()
    for _ in [0] * 700:
        n = 1
        while n:
            n = 0
    == the caller's for
    def once():
        n = 1
        while n:
            n = 0
    look()
    for _ in [0] * 700:
        once()
    == a for in a comprehension on its line
    n = 1
    look()
    while n: n = not [0 for _ in [0] * 3000]
    == a generator that its caller leaves
    def ones():
        look()
        while True:
            yield 1
    for _ in zip(range(700), ones()):
        pass
    == chance
    import random
    random.seed(3)
    look()
    while random.random() < 0.999:
        pass
    == chance in a default factory
    import collections, random
    random.seed(3)
    table = collections.defaultdict(random.random)
    look()
    while table[0] < 0.999:
        del table[0]
    == an import in the loop
    def draw():
        import random
        return random.random()
    import random as other
    other.seed(3)
    look()
    while draw() < 0.999:
        pass
    == a name that is looked up as text
    n = 700
    look()
    while globals()["n"]:
        globals()["n"] -= 1
    == a name that is reached through a function
    n = 700
    def f(): pass
    look()
    while f.__globals__["n"]:
        f.__globals__["n"] -= 1
    == input
    import io, sys
    sys.stdin = io.StringIO("y\\n" * 700 + "n\\n")
    look()
    while input() == "y":
        pass
    == a file
    open("count", "w").close()
    look()
    while True:
        with open("count", "a") as file:
            if file.write("x") and file.tell() > 700:
                break
    == the place at which a set is next popped
    cells = set(range(200))
    look()
    while (cell := cells.pop()) != 199:
        cells.add(cell)
        cell = 0
    == an array
    import array
    left = array.array("i", [700])
    look()
    while left[0]:
        left[0] -= 1
    == a subclass of list
    class Stack(list):
        pass
    left = Stack(range(700))
    look()
    while left:
        left.pop()
    == a cache
    import functools
    n = 0
    @functools.lru_cache(0)
    def tick():
        global n
        n += 1
        return n
    look()
    while tick() < 700:
        pass
    == a pattern that reads an attribute
    class Fuse:
        def __init__(self):
            self.n = 700
        @property
        def left(self):
            self.n -= 1
            return self.n
    fuse = Fuse()
    look()
    while True:
        match fuse:
            case Fuse(left=0):
                break
    == lists within lists
    ring = None
    for _ in range(700):
        ring = [ring]
    look()
    while ring:
        ring = ring[0]
    == equal numbers that are not the same
    same = [int("1000") for _ in range(700)]
    last = same[-1]
    look()
    while same[0] is not last:
        same.append(same.pop(0))
    == a finalizer of earlier garbage
    import gc
    going = True
    class Bomb:
        def __del__(self):
            global going
            going = False
    gc.collect()
    bomb = Bomb()
    bomb.own = bomb
    del bomb
    look()
    while going:
        ring = []
        ring.append(ring)
        ring = None
    == a source that it has rewritten
    n = 700
    def main():
        global n
        look()
        while n:
            n -= 1
    open("lab.py", "w").write("\\n" + "def main():\\n\\n\\n    while m:\\n        m -= 0\\n")
    main()
    == a file that is closed by being dropped
    def main():
        file, n = open("kept", "w"), 700
        file.write("all there")
        look()
        while n:
            n -= 1
        file = None
        print(open("kept").read())
    main()
    == calls close to the recursion limit
    def dive(n):
        try:
            return dive(n + 1)
        except RecursionError:
            return 0
    n = 2
    look()
    while n:
        n -= 1 + dive(0)
""")

# Only time ends these, so the harness takes them for endless. They must not be proved.
OUT_OF_SIGHT = parse("""
    == the clock
    import time
    end = time.time() + 60
    look()
    while time.time() < end:
        pass
    == output
    look()
    while True:
        print("again")
    == addresses
    class Coin:
        pass
    look()
    while str(Coin()) != "":
        pass
    == a list that grows
    items = [0]
    look()
    while items:
        items.append(0)
    == a state that is too large
    items = list(range(5000))
    look()
    while items:
        pass
    == a thread
    import threading
    gate = threading.Event()
    thread = threading.Thread(target=gate.wait)
    thread.start()
    going = True
    try:
        look()
        while going:
            pass
    finally:
        gate.set()
        thread.join()
    == a signal handler
    import signal
    before = signal.signal(signal.SIGTERM, print)
    try:
        look()
        while before is not None:
            pass
    finally:
        signal.signal(signal.SIGTERM, before)
    == an alarm
    import signal
    signal.alarm(60)
    going = True
    try:
        look()
        while going:
            pass
    finally:
        signal.alarm(0)
""")

STATE = """\
import itertools
class Box:
    n = 0
    def step(self, by):
        self.n += by
def counter():
    n = 0
    def tick(by):
        nonlocal n
        n += by
        return n
    return tick
def bump(by):
    global total
    total += by
total, box, tick, count = 0, Box(), counter(), itertools.count()
items, table, cells = [1, 2, 3], {"n": 0}, {1, 2, 3}
alias = items
"""
# What a pass can change, each with the expression that reads it.
CHANGES = [
    ("i += {by}", "i"),
    ("i = (i + {by}) % 7", "i"),
    ("bump({by})", "total"),
    ("box.step({by})", "box.n"),
    ("Box.n += {by}", "Box.n"),
    ("tick({by})", "tick(0)"),
    ("alias[0] += {by}", "items[0]"),
    ("items.append(items.pop(0))", "items[0]"),
    ("table['n'] += {by}", "sum(table.values())"),
    ("cells.add(cells.pop() + {by})", "max(cells)"),
    ("j = j * {by}", "j"),
    ("for each in items: j = each", "j"),
    ("pass", "next(count)"),
    ("pass", "i"),
]


def generate(seed):
    rng = random.Random(seed)
    chosen = rng.sample(CHANGES, rng.randint(1, 3))
    body = [change.format(by=rng.choice([0, 0, 1])) for change, _ in chosen]
    test = f"{rng.choice(chosen)[1]} < {rng.choice([2, 300, 300])}"
    if rng.random() < 0.3:
        body = [f"if j != {rng.randint(0, 1)}:", *(f"    {line}" for line in body)]
    if rng.random() < 0.4:
        test, body = "True", [*body, f"if not {test}:", "    break"]
    code = "\n".join(["i, j = 0, 1", "look()", f"while {test}:", *(f"    {line}" for line in body)])
    code += "\nprint(i, j, total, box.n, items, table)\n"
    if rng.random() < 0.5:
        code = "def main():\n" + textwrap.indent(code, "    ") + "main()\n"
    return STATE + code


def run(sources, python=sys.executable):
    done = subprocess.run([python, HARNESS], input=json.dumps(list(sources)), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def results():
    programs = ENDLESS | ONLY_LOOK_ENDLESS | OUT_OF_SIGHT
    return dict(zip(programs, run(programs.values()), strict=True))


@pytest.mark.parametrize("name", ENDLESS)
def test_a_loop_that_comes_round_unchanged_is_proved_endless(results, name):
    assert results[name]["plain"] is None
    assert results[name]["proof"]


@pytest.mark.parametrize("name", ONLY_LOOK_ENDLESS)
def test_a_loop_that_only_looks_endless_ends_as_it_would_have(results, name):
    assert results[name]["plain"] is not None and "Error" not in results[name]["plain"]
    assert results[name] == {
        "plain": results[name]["plain"],
        "watched": results[name]["plain"],
        "proof": None,
    }


@pytest.mark.parametrize("name", OUT_OF_SIGHT)
def test_it_gives_up_at_what_it_cannot_see_into(results, name):
    assert results[name] == {"plain": None, "watched": None, "proof": None}


def test_the_proof_names_the_loop_and_its_variables(results):
    assert results["a counter that is never raised"]["proof"] == {
        "passes": 1,
        "variables": {"i": "0"},
        "frames": [{"file": "lab.py", "line": 3, "function": "<module>", "repeats": 1}],
    }
    assert results["two states in turn"]["proof"]["passes"] == 2
    assert results["methods of an object that also holds a file"]["proof"]["variables"] == {"self.at": "0"}


@pytest.mark.parametrize("python", other_pythons())
def test_other_pythons_prove_the_same(results, python):
    programs = ENDLESS | ONLY_LOOK_ENDLESS | OUT_OF_SIGHT
    assert dict(zip(programs, run(programs.values(), python), strict=True)) == results


def test_generated_programs_do_the_same_with_and_without_the_prover():
    programs = [generate(seed) for seed in range(250)]
    results = run(programs)
    for program, result in zip(programs, results, strict=True):
        assert result["watched"] == result["plain"], program
    endless = [result for result in results if result["plain"] is None]
    assert 50 < len(endless) < 200
    assert sum(bool(result["proof"]) for result in endless) > len(endless) / 3
