cases:
  - id: three-legs
    about: A walk whose length is no round number.
    steps:
      - run: distance([(0, 0), (0.1, 0.2), (1.3, 0.7), (2, 2)])
        returns: "3.000089103773319"
        marks: distance

  - id: there-and-back
    hidden: true
    topic: walks of other shapes
    steps:
      - run: distance([(1, 1), (4, 5), (1, 1)])
        returns: "10.0"
        marks: distance
      - run: distance([(-1, 0), (0, 1), (1, -1)])
        returns: "3.6502815398728847"
        marks: distance

  - id: two-peaks
    compare: {order: any}
    steps:
      - run: highest([610, 978, 450, 1085], 2)
        returns: "[1085, 978]"
        marks: highest

  - id: equal-peaks
    hidden: true
    topic: heights that are equal
    compare: {order: any}
    steps:
      - run: highest([700, 900, 900, 300], 3)
        returns: "[900, 900, 700]"
        marks: highest

  - id: a-days-walk
    about: The first stages that fit do not lead to the total.
    steps:
      - run: stages([8, 5, 4, 6, 3], 9)
        checker: checkers/stages.py
        with: "[8, 5, 4, 6, 3], 9"
        shown: any stages that add up to 9, such as [5, 4]
        marks: stages

  - id: other-days
    hidden: true
    topic: totals that are hard or impossible to reach
    steps:
      - run: stages([7, 7, 2, 12, 9], 23)
        checker: checkers/stages.py
        with: "[7, 7, 2, 12, 9], 23"
        marks: stages
      - run: stages([4, 6], 8), stages([4, 6], 6)
        returns: (None, [6])
        marks: stages
