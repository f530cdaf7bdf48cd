# Sets of cul-de-sacs: what goes when accessible points with at most one way out are removed, again and again.
# Most hidden cases put one small pattern in all four corners, turned a quarter further each time, since many
# mistakes show in one direction only. Sealed squares and straight lanes between the copies vary the answers.
cases:
  - id: forked-dead-end
    about: A dead end that forks is one set; two that leave the same square are two.
    why: The square between the two dead ends on the left is not removed, so it does not join them.
    explains: cul-de-sacs
    hint: A set of cul-de-sacs is a connected group of dead-end squares, however many tips it has.
    #   +-+ +-+ +-+-+
    #   |     | | | |
    #   +-+ +-+ +-+ +
    #   | | | |     |
    #   +-+ +-+ +-+ +
    #   | | | | | | |
    #   +-+ +-+ +-+-+
    files:
      forked_dead_end.txt: |
        3012332
        3232102
        3232322
        1010110
    steps:
      - run: Labyrinth('forked_dead_end.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 6 inaccessible inner points.
          The labyrinth has 2 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: loop-behind-one-gate
    about: An area with one gate and a loop.
    why: >-
      Each square of the loop keeps two ways out, and so does each of the corridor. Only the two dead ends go.
    explains: cul-de-sacs
    hint: A loop, and the corridor to it, is no cul-de-sac, even in an area with one gate.
    #   +-+-+-+-+-+
    #           | |
    #   + +-+ + +-+
    #   | | |     |
    #   +-+-+-+-+-+
    files:
      loop_behind_one_gate.txt: |
        111132
        232012
        111110
    steps:
      - run: Labyrinth('loop_behind_one_gate.txt').display_features()
        prints: |
          The labyrinth has a single gate.
          The labyrinth has walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has a unique accessible area.
          The labyrinth has 2 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: tree-behind-one-gate
    about: An area with one gate and no loop is one whole set.
    why: Once its branches are gone, the square at the gate has one way out, and goes too.
    explains: cul-de-sacs
    hint: An area with one gate and no loop is one set of cul-de-sacs, the square at the gate included.
    #   +-+ +-+ +
    #   |     |
    #   + + + +-+
    #   | | | | |
    #   +-+-+-+-+
    files:
      tree_behind_one_gate.txt: |
        30120
        22232
        11110
    steps:
      - run: Labyrinth('tree_behind_one_gate.txt').display_features()
        prints: |
          The labyrinth has 3 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has 2 accessible areas.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-01
    about: Three dead ends that meet at the square of a lone gate.
    why: That square goes last, and joins them into one set.
    explains: cul-de-sacs
    topic: dead ends that fork, wind or lie close together
    hidden: true
    #   +-+ +-+-+-+-+
    #   |     | | | |
    #   +-+ +-+ +-+ +
    #   | | | | |
    #   +-+-+-+ +-+ +
    #   |     | | | |
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #   | | | |     |
    #   + +-+ +-+-+-+
    #       | | | | |
    #   + +-+ +-+ +-+
    #   | | | |     |
    #   +-+-+-+-+ +-+
    files:
      map804.txt: |
        3013332
        3232300
        3112322
        1111110
        1111110
        3333112
        0123332
        2323012
        1111010
    steps:
      - run: Labyrinth('map804.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 20 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-02
    about: A corridor from a lone gate to a loop round a wall.
    why: Nothing here ever has fewer than two ways out.
    explains: cul-de-sacs
    topic: cul-de-sacs and loops
    hidden: true
    #   + +-+-+-+-+-+-+-+
    #   | |     |   |
    #   + + +-+ + + + +-+
    #   |       |   |   |
    #   +-+-+-+-+ + + + +
    #   |       |   | | |
    #   + + + + + + + + +
    #   |       |   |   |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #   |   |   |       |
    #   + + + + + + + + +
    #   | | |   |       |
    #   + + + + +-+-+-+-+
    #   |   |   |       |
    #   +-+ + + + +-+ + +
    #       |   |     | |
    #   +-+-+-+-+-+-+-+ +
    files:
      input_east.txt: |
        231131310
        201020212
        311120222
        200020202
        111111110
        313131112
        222020002
        202031112
        102021022
        111111100
    steps:
      - run: Labyrinth('input_east.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has 32 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-03
    about: A lone gate straight into a room of four squares, with two dead ends.
    why: The room is a loop round a pillar.
    explains: cul-de-sacs
    topic: cul-de-sacs and loops
    hidden: true
    #   + +-+-+-+-+-+
    #   |     | |
    #   + + +-+ + + +
    #   |     | |   |
    #   +-+-+-+ + + +
    #   |     | | | |
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #   | | | |     |
    #   + + + +-+-+-+
    #   |   | |     |
    #   + + + +-+ + +
    #       | |     |
    #   +-+-+-+-+-+ +
    files:
      cave297.txt: |
        2113310
        2012202
        3112222
        1111110
        1111110
        1111110
        3333112
        2023112
        0023002
        1111100
    steps:
      - run: Labyrinth('cave297.txt').display_features()
        prints: |
          The labyrinth has 10 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 12 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-04
    about: Dead ends off a loop, off the corridor to it, and inside it.
    topic: cul-de-sacs and loops
    hidden: true
    #   + +-+-+-+-+-+-+-+
    #   |   | | | | |
    #   + +-+-+ +-+ + + +
    #   |       |     | |
    #   +-+ +-+ + +-+ +-+
    #   |   |   | | | | |
    #   +-+ +-+ + + + +-+
    #   | |     |       |
    #   +-+-+-+-+-+-+-+-+
    #   |       |     | |
    #   +-+ + + + +-+ +-+
    #   | | | | |   |   |
    #   +-+ +-+ + +-+ +-+
    #   | |     |       |
    #   + + + +-+ +-+-+ +
    #       | | | | |   |
    #   +-+-+-+-+-+-+-+ +
    files:
      puzzle691.txt: |
        213333310
        211030022
        303023232
        321020012
        311131132
        322221212
        321021012
        002323302
        111111100
    steps:
      - run: Labyrinth('puzzle691.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has 5 sets of walls that are all connected.
          The labyrinth has 8 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 16 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-05
    about: Dead ends side by side, with a wall between them.
    why: Removed squares are connected only where no wall parts them.
    explains: cul-de-sacs
    topic: dead ends that fork, wind or lie close together
    hidden: true
    #   + +-+ +-+-+-+
    #   |     |
    #   + + + +-+-+ +
    #   | | | |     |
    #   + + + +-+-+ +
    #   | | | |
    #   +-+-+-+-+-+-+
    #         | | | |
    #   + +-+-+ + + +
    #   |     | | | |
    #   + +-+-+ + + +
    #         |     |
    #   +-+-+-+ +-+ +
    files:
      map-e.txt: |
        2103110
        2223102
        2223100
        1113332
        2112222
        0112002
        1110100
    steps:
      - run: Labyrinth('map-e.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has 5 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 4 accessible areas.
          The labyrinth has 12 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-06
    about: Two dead ends off a corner square with two gates.
    why: The two gates keep the corner square, so the dead ends stay apart.
    explains: cul-de-sacs
    topic: dead ends that fork, wind or lie close together
    hidden: true
    #   + +-+-+ +
    #       |
    #   + +-+-+ +
    #   | | | | |
    #   +-+-+-+-+
    #   |       |
    #   +-+-+-+-+
    #   | | | | |
    #   + +-+-+ +
    #       |
    #   + +-+-+ +
    files:
      layout342.txt: |
        01300
        23322
        31112
        33332
        01300
        01100
    steps:
      - run: Labyrinth('layout342.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 8 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-07
    about: A dead end that winds inwards, so that one sweep of the grid cannot remove it.
    topic: dead ends that fork, wind or lie close together
    hidden: true
    #   + + +-+-+-+-+-+-+
    #   |       |     |
    #   +-+-+-+ + +-+ + +
    #   |     | | | | |
    #   + +-+ + + + + + +
    #   | |   | | |   | |
    #   + +-+-+ + +-+-+ +
    #   |       |       |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #   |       |       |
    #   + +-+-+ + +-+-+ +
    #   | |   | | |   | |
    #   + + + + + + +-+ +
    #     | | | | |     |
    #   + + +-+ + +-+-+-+
    #     |     |       |
    #   +-+-+-+-+-+-+ + +
    files:
      maze_v7.txt: |
        201131130
        311223220
        230222022
        211021102
        111111110
        311131112
        231223122
        022222102
        021021112
        111111000
    steps:
      - run: Labyrinth('maze_v7.txt').display_features()
        prints: |
          The labyrinth has 10 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 5 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-08
    about: A dead end that forks twice, with arms of unequal length.
    why: The forks are removed too, so each copy is one set.
    explains: cul-de-sacs
    topic: dead ends that fork, wind or lie close together
    hidden: true
    #   + +-+-+-+-+-+-+ +
    #     |     | | |
    #   + +-+ +-+ + + +-+
    #   |       | |   | |
    #   +-+ +-+ + + + + +
    #   |     | | | |   |
    #   +-+-+-+-+ +-+ + +
    #   |       | |   | |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #   | |   | |       |
    #   + + +-+ +-+-+-+-+
    #   |   | | | |     |
    #   + + + + + +-+ +-+
    #   | |   | |       |
    #   +-+ + + +-+ +-+ +
    #       | | |     |
    #   + +-+-+-+-+-+-+ +
    files:
      maze-a.txt: |
        031133300
        210122032
        301222202
        311123022
        111111110
        111111110
        331331112
        203233112
        220221012
        102230120
        011111100
    steps:
      - run: Labyrinth('maze-a.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 16 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 6 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-09
    about: A lone gate straight into a bare room of four squares.
    why: >-
      The four squares form a loop round a pillar, so none of them is removed. The straight lane between the
      copies is a path.
    explains: cul-de-sacs
    topic: cul-de-sacs and loops
    hidden: true
    #   + +-+-+-+-+
    #   |   | |
    #   + + + + + +
    #   |   | |   |
    #   +-+-+-+-+-+
    #
    #   +-+-+-+-+-+
    #   |   | |   |
    #   + + + + + +
    #       | |   |
    #   +-+-+-+-+ +
    files:
      maze_p7.txt: |
        213310
        202202
        111110
        313312
        002202
        111100
    steps:
      - run: Labyrinth('maze_p7.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 4 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: cul-de-sacs-10
    about: A corridor between two loops, with a dead end on each side.
    topic: cul-de-sacs and loops
    hidden: true
    #   + +-+-+-+-+-+-+-+-+-+
    #   |   | |   |   | |
    #   + + + + + + + + + + +
    #   |         |   | |   |
    #   +-+-+ +-+-+ + +-+ +-+
    #   |   | |   |   |     |
    #   +-+-+-+-+-+ + +-+ +-+
    #   |         |   | |   |
    #   + + + + + + + + + + +
    #   |         |   | |   |
    #   +-+-+-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+-+-+
    #   |   | |   |         |
    #   + + + + + + + + + + +
    #   |   | |   |         |
    #   +-+ +-+ + +-+-+-+-+-+
    #   |     |   |   | |   |
    #   +-+ +-+ + +-+-+ +-+-+
    #   |   | |   |         |
    #   + + + + + + + + + + +
    #       | |   |   | |   |
    #   +-+-+-+-+-+-+-+-+-+ +
    files:
      layout_13.txt: |
        21331313310
        20000202202
        31231203012
        31111203212
        20000202202
        11111111110
        11111111110
        31331311112
        20220200002
        30120313312
        30320310112
        00220202202
        11111111100
    steps:
      - run: Labyrinth('layout_13.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 56 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
