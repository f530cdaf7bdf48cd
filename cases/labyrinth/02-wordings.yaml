# The smallest labyrinths. Between them, the public ones need all 18 wordings.
cases:
  - id: one-open-square
    about: The smallest size, with no wall at all.
    why: Each side of the square is a gate. With four ways out, it is an intersection and no path.
    explains: [gates, paths]
    hint: Each side of a square that lies on the border and has no wall is a gate. One square can have four.
    #   + +
    #
    #   + +
    files:
      one_open_square.txt: |
        00
        00
    steps:
      - run: Labyrinth('one_open_square.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has no wall.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: one-closed-square
    about: No gate, so nothing is accessible.
    why: A square that no gate leads to is inaccessible, and is neither an area nor a cul-de-sac.
    explains: [inaccessible, areas, cul-de-sacs]
    hint: With no gate, every inner point is inaccessible, and all six lines are still printed.
    #   +-+
    #   | |
    #   +-+
    files:
      one_closed_square.txt: |
        32
        10
    steps:
      - run: Labyrinth('one_closed_square.txt').display_features()
        prints: |
          The labyrinth has no gate.
          The labyrinth has walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has no accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: one-gate
    about: The wordings for a single gate and for one set of cul-de-sacs.
    why: The right square's only way out is its gate, so it is a cul-de-sac.
    explains: cul-de-sacs
    hint: Each line has its own wording for exactly one.
    #   +-+-+
    #   | |
    #   +-+-+
    files:
      one_gate.txt: |
        330
        110
    steps:
      - run: Labyrinth('one_gate.txt').display_features()
        prints: |
          The labyrinth has a single gate.
          The labyrinth has walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: corner-path
    about: One square with two gates is a whole entry-exit path.
    why: The square has exactly two ways out, and both are gates.
    explains: [gates, paths]
    hint: A corner square can have two gates, and is then an entry-exit path on its own.
    #   + +
    #     |
    #   +-+
    files:
      corner_path.txt: |
        02
        10
    steps:
      - run: Labyrinth('corner_path.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: several-of-each
    about: The wordings for two or more, on every line.
    hint: For two or more, the last line has an s on both "path" and "intersection".
    #   + +-+-+ +-+
    #   | |   | |
    #   + +-+-+ +-+
    #   |   | |   |
    #   + +-+-+ +-+
    files:
      several_of_each.txt: |
        231230
        213212
        011010
    steps:
      - run: Labyrinth('several_of_each.txt').display_features()
        prints: |
          The labyrinth has 5 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-01
    about: The smallest size, with three gates.
    why: Three ways out make an intersection.
    explains: paths
    topic: the smallest size
    hidden: true
    #   + +
    #   |
    #   + +
    files:
      floor_west.txt: |
        20
        00
    steps:
      - run: Labyrinth('floor_west.txt').display_features()
        prints: |
          The labyrinth has 3 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-02
    about: The smallest size, with gates on opposite sides.
    topic: the smallest size
    hidden: true
    #   +-+
    #
    #   +-+
    files:
      input_54.txt: |
        10
        10
    steps:
      - run: Labyrinth('input_54.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-03
    about: The smallest size, with one gate.
    topic: the smallest size
    hidden: true
    #   + +
    #   | |
    #   +-+
    files:
      court-e.txt: |
        22
        10
    steps:
      - run: Labyrinth('court-e.txt').display_features()
        prints: |
          The labyrinth has a single gate.
          The labyrinth has walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-04
    about: No gate, several rooms, and a wall that stands free in one of them.
    why: A closed border does not make all walls connected.
    explains: walls
    topic: none or just one of a feature
    hidden: true
    #   +-+-+-+-+-+
    #   |   |     |
    #   + +-+ + + +
    #   | | | |   |
    #   + +-+ + + +
    #   |   |     |
    #   +-+-+-+-+-+
    files:
      layout-a.txt: |
        313112
        232202
        212002
        111110
    steps:
      - run: Labyrinth('layout-a.txt').display_features()
        prints: |
          The labyrinth has no gate.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 15 inaccessible inner points.
          The labyrinth has no accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-05
    about: No wall, and more than one square.
    topic: none or just one of a feature
    hidden: true
    #   + + + + +
    #
    #   + + + + +
    #
    #   + + + + +
    files:
      crypt_44.txt: |
        00000
        00000
        00000
    steps:
      - run: Labyrinth('crypt_44.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has no wall.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: wording-06
    about: Exactly one of everything but gates.
    topic: none or just one of a feature
    hidden: true
    #   + +-+-+
    #       | |
    #   +-+-+-+
    files:
      plan_20.txt: |
        0132
        1110
    steps:
      - run: Labyrinth('plan_20.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
