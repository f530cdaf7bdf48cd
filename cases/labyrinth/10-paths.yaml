# Entry-exit paths: groups of remaining points that each have exactly two ways out. Most hidden cases put one
# small pattern in all four corners, turned a quarter further each time, since many mistakes show in one
# direction only. Sealed squares and straight lanes between the copies vary the answers.
cases:
  - id: path-past-dead-ends
    about: A path is still one if cul-de-sacs branch off it.
    hint: A way into a cul-de-sac does not count as a way out, so it makes no intersection.
    #   +-+-+-+-+
    #       | | |
    #   + + + +-+
    #   | |
    #   +-+-+-+-+
    files:
      path_past_dead_ends.txt: |
        11332
        22010
        11110
    steps:
      - run: Labyrinth('path_past_dead_ends.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has 2 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: two-gates-and-a-loop
    about: Two gates do not make a path if there is a choice between them.
    why: The route parts round the pillar, so two squares have three ways out.
    explains: paths
    hint: Every square of a path has exactly two ways out. Two gates in the area are not enough.
    #   +-+-+-+-+-+
    #           | |
    #   +-+ + +-+-+
    #   | |
    #   +-+-+-+-+-+
    files:
      two_gates_and_a_loop.txt: |
        111132
        320110
        111110
    steps:
      - run: Labyrinth('two_gates_and_a_loop.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has a unique accessible area.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: third-gate
    about: A corridor with a third gate beside it is no path.
    why: >-
      The middle square of the top corridor has three ways out. The corner square has two, and is the one
      path.
    explains: paths
    hint: A gate is a way out like any other, so it can make an intersection.
    #   +-+ +-+
    #
    #   +-+-+-+
    #   |   |
    #   +-+-+ +
    files:
      third_gate.txt: |
        1010
        3130
        1100
    steps:
      - run: Labyrinth('third_gate.txt').display_features()
        prints: |
          The labyrinth has 5 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 2 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: gates-side-by-side
    about: A path between neighbouring gates, and a room that is none.
    why: On the right, the two squares at the gates have three ways out each.
    explains: paths
    hint: A path counts once, and each of its squares has exactly two ways out, the first and last included.
    #   + + +-+ + +
    #   |   | |   |
    #   +-+-+-+ + +
    #   |     |   |
    #   +-+-+-+-+-+
    files:
      gates_side_by_side.txt: |
        203202
        311202
        111110
    steps:
      - run: Labyrinth('gates_side_by_side.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 4 inaccessible inner points.
          The labyrinth has 2 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-01
    about: A path of two squares, between neighbouring gates.
    why: The straight lane between the copies is a path.
    explains: paths
    topic: paths that are short, winding or close together
    hidden: true
    #   + + +-+-+
    #   |   | |
    #   +-+-+ + +
    #   |   | |
    #   +-+-+-+-+
    #
    #   +-+-+-+-+
    #     | |   |
    #   + + +-+-+
    #     | |   |
    #   +-+-+ + +
    files:
      vault_97.txt: |
        20330
        31220
        11110
        13312
        02312
        11000
    steps:
      - run: Labyrinth('vault_97.txt').display_features()
        prints: |
          The labyrinth has 10 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 8 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-02
    about: A corner square with two gates, on a loop.
    why: The corner square has four ways out, so its two gates make no path.
    explains: paths
    topic: gates that lead to a loop
    hidden: true
    #   + +-+-+-+ +
    #       | |
    #   + + + + + +
    #   |   | |   |
    #   +-+-+-+-+-+
    #   |   | |   |
    #   +-+-+-+-+-+
    #   |   | |   |
    #   + + + + + +
    #       | |
    #   + +-+-+-+ +
    files:
      grid_14.txt: |
        013300
        202202
        313312
        313312
        002200
        011100
    steps:
      - run: Labyrinth('grid_14.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 9 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-03
    about: A winding path with dead ends at its first, middle and last squares.
    why: The straight lanes between the copies are paths.
    explains: paths
    topic: paths that are short, winding or close together
    hidden: true
    #   +-+ +-+-+-+ +-+-+
    #   |     | | |   | |
    #   +-+-+ + + + +-+ +
    #   | |     | |   |
    #   + + +-+-+ +-+ + +
    #       |   | | |   |
    #   +-+-+-+-+ + + +-+
    #   |       | | |   |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #   |   | | |       |
    #   +-+ + + +-+-+-+-+
    #   |   | | |   |
    #   + + +-+ +-+-+ + +
    #     |   | |     | |
    #   + +-+ + + + +-+-+
    #   | |   | | |     |
    #   +-+-+ +-+-+-+ +-+
    files:
      hedge_k1.txt: |
        301332132
        330022120
        003123202
        311122212
        111111110
        111111110
        313331112
        302231310
        021231022
        230222112
        110111010
    steps:
      - run: Labyrinth('hedge_k1.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 7 sets of walls that are all connected.
          The labyrinth has 24 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 12 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 6 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-04
    about: Two gates, with a loop on the way between them.
    why: >-
      The route parts round the pillar. The lane between the copies crosses a ring twice, so it is no path
      either.
    explains: paths
    topic: gates that lead to a loop
    hidden: true
    #   +-+-+ + +-+-+
    #   | |   |   | |
    #   +-+ + +-+ +-+
    #   |     | |   |
    #   + +-+-+ + + +
    #     |   | |
    #   +-+-+-+-+-+-+
    #   |           |
    #   + +-+-+-+-+ +
    #
    #   + +-+-+-+-+ +
    #   |           |
    #   +-+-+-+-+-+-+
    #       | |   |
    #   + + + +-+-+ +
    #   |   | |     |
    #   +-+ +-+ + +-+
    #   | |   |   | |
    #   +-+-+ + +-+-+
    files:
      layout_v5.txt: |
        3302132
        3003212
        0312200
        3111112
        0111100
        2111102
        1133130
        2023102
        3212032
        1100110
    steps:
      - run: Labyrinth('layout_v5.txt').display_features()
        prints: |
          The labyrinth has 10 gates.
          The labyrinth has 8 sets of walls that are all connected.
          The labyrinth has 12 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-05
    about: Two gates, with a side corridor that ends in a loop.
    why: >-
      There is only one route from gate to gate, but the side corridor is no cul-de-sac, so it makes an
      intersection. The straight lanes between the copies are paths.
    explains: paths
    topic: gates that lead to a loop
    hidden: true
    #   + +-+-+-+-+ +-+-+
    #   | | |   | |
    #   + +-+ + + +-+ +-+
    #   |       | | | | |
    #   + +-+-+-+ + + +-+
    #     |     | | |   |
    #   +-+-+-+-+ + + + +
    #   |       | | |   |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #   |   | | |       |
    #   + + + + +-+-+-+-+
    #   |   | | |     |
    #   +-+ + + +-+-+-+ +
    #   | | | | |       |
    #   +-+ +-+ + + +-+ +
    #         | |   | | |
    #   +-+-+ +-+-+-+-+ +
    files:
      hall_v5.txt: |
        233132110
        210023232
        031122212
        311122202
        111111110
        111111110
        313331112
        202231130
        322231102
        101220322
        110111100
    steps:
      - run: Labyrinth('hall_v5.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 7 sets of walls that are all connected.
          The labyrinth has 32 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-06
    about: A corner square with two gates and a corridor to a loop.
    why: The corner square has three ways out. The straight lanes between the copies are paths.
    explains: paths
    topic: gates that lead to a loop
    hidden: true
    #   + +-+-+-+-+ +
    #         | | |
    #   +-+ + + +-+ +
    #   | |   | |   |
    #   +-+-+-+ + + +
    #   |     | |   |
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #   |   | |     |
    #   + + + +-+-+-+
    #   |   | |   | |
    #   + +-+ + + +-+
    #     | | |
    #   + +-+-+-+-+ +
    files:
      tower673.txt: |
        0113320
        3202302
        3112202
        1111110
        1111110
        1111110
        3133112
        2023132
        0322010
        0111100
    steps:
      - run: Labyrinth('tower673.txt').display_features()
        prints: |
          The labyrinth has 14 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 16 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-07
    about: A corner square with two gates and a corridor to a third.
    why: The corner square has three ways out. The straight lane between the copies is a path.
    explains: paths
    topic: corridors that join three or more gates
    hidden: true
    #   + +-+ +-+-+ +
    #         | | |
    #   +-+-+ + + + +
    #   |   | | | | |
    #   +-+-+-+ +-+ +
    #   |     | |
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #       | |     |
    #   + +-+ +-+-+-+
    #   | | | | |   |
    #   + + + + +-+-+
    #     | | |
    #   + +-+-+ +-+ +
    files:
      cave-c.txt: |
        0103320
        3122222
        3112300
        1111110
        1133112
        2323312
        0222110
        0110100
    steps:
      - run: Labyrinth('cave-c.txt').display_features()
        prints: |
          The labyrinth has 14 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has 20 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-08
    about: Three gates whose corridors meet inside the grid.
    why: The straight lanes between the copies are paths.
    explains: paths
    topic: corridors that join three or more gates
    hidden: true
    #   +-+ +-+ +-+-+ +-+
    #   | | | | |   | | |
    #   +-+ +-+ + + + +-+
    #           |   |
    #   +-+-+-+-+ + + +-+
    #   |       |   | | |
    #   + + + + + + + +-+
    #   |       |   |
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+-+-+
    #       |   |       |
    #   +-+ + + + + + + +
    #   | | |   |       |
    #   +-+ + + +-+-+-+-+
    #       |   |
    #   +-+ + + + +-+ +-+
    #   | | |   | | | | |
    #   +-+ +-+-+ +-+ +-+
    files:
      castle_north.txt: |
        323231232
        101020210
        311120232
        200020210
        111111110
        111111110
        113131112
        322020002
        102031110
        322023232
        101101010
    steps:
      - run: Labyrinth('castle_north.txt').display_features()
        prints: |
          The labyrinth has 16 gates.
          The labyrinth has 11 sets of walls that are all connected.
          The labyrinth has 40 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-09
    about: A corridor that passes a third gate on its way.
    why: The middle square has two neighbours and a gate. The straight lane between the copies is a path.
    explains: paths
    topic: corridors that join three or more gates
    hidden: true
    #   + + + +-+-+-+
    #   |     | |
    #   + +-+-+ +-+ +
    #   | |   | | |
    #   +-+-+-+ + + +
    #   |     | | |
    #   +-+-+-+-+-+-+
    #
    #   +-+-+-+-+-+-+
    #     | | |     |
    #   + + + +-+-+-+
    #     | | |   | |
    #   + +-+ +-+-+ +
    #       | |     |
    #   +-+-+-+ + + +
    files:
      floor_v5.txt: |
        2003310
        2312320
        3112220
        1111110
        1333112
        0223132
        0123102
        1110000
    steps:
      - run: Labyrinth('floor_v5.txt').display_features()
        prints: |
          The labyrinth has 14 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 20 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-10
    about: Two gates that open straight on to a loop.
    why: Every square has two neighbours, but those at the gates have a third way out.
    explains: paths
    topic: gates that lead to a loop
    hidden: true
    #   + +-+ +-+-+-+
    #   |     | |
    #   + +-+ + + + +
    #   |     | | | |
    #   +-+-+-+ + + +
    #   |     | |
    #   +-+-+-+-+-+-+
    #       | |     |
    #   + + + +-+-+-+
    #   | | | |     |
    #   + + + + +-+ +
    #       | |     |
    #   +-+-+-+ +-+ +
    files:
      site-d.txt: |
        2103310
        2102222
        3112200
        1133112
        2223112
        0022102
        1110100
    steps:
      - run: Labyrinth('site-d.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has 9 sets of walls that are all connected.
          The labyrinth has 12 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-11
    about: Paths one inside another, round a corner.
    why: Each is a path of its own, though only a wall lies between them.
    explains: paths
    topic: paths that are short, winding or close together
    hidden: true
    #   + + + + + + +
    #     | | | | |
    #   +-+ + + + +-+
    #       | | |
    #   +-+-+ + +-+-+
    #         |
    #   +-+-+-+-+-+-+
    #         |
    #   +-+-+ + +-+-+
    #       | | |
    #   +-+ + + + +-+
    #     | | | | |
    #   + + + + + + +
    files:
      maze_south.txt: |
        0222220
        1022210
        1102110
        1113110
        1122310
        1222230
        0000000
    steps:
      - run: Labyrinth('maze_south.txt').display_features()
        prints: |
          The labyrinth has 24 gates.
          The labyrinth has 9 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 12 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 12 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: paths-12
    about: Two corridors that cross, beside four paths round the corners.
    why: The centre has four ways out.
    explains: paths
    topic: corridors that join three or more gates
    hidden: true
    #   + +-+ +-+ +
    #     | | | |
    #   +-+-+ +-+-+
    #
    #   +-+-+ +-+-+
    #       | | |
    #   +-+ + +-+ +
    files:
      plan_v7.txt: |
        032320
        110110
        112330
        100100
    steps:
      - run: Labyrinth('plan_v7.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 5 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
