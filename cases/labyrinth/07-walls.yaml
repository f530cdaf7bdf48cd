# Sets of walls: connected groups of wall segments, of which pillars are none.
cases:
  - id: walls-join-late
    about: Three walls that are joined only by the bottom row.
    why: The comb is one set, and each short wall on the right is another. Pillars do not count.
    explains: walls
    hint: "Walls that touch are one set, wherever they meet: also at a point whose own digit is 0."
    #   + + + + + +
    #   | | |     |
    #   + + + +-+ +
    #   | | |
    #   +-+-+ + +-+
    files:
      walls_join_late.txt: |
        222002
        222100
        110010
    steps:
      - run: Labyrinth('walls_join_late.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 3 accessible areas.
          The labyrinth has 2 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: walls-01
    about: Walls that meet only at a point whose digit is 0.
    why: Such a point draws no wall, but walls from above and from the left end there.
    explains: walls
    topic: walls that wind, nest or only just meet
    hidden: true
    files:
      castle_29.txt: |
        02020202
        10101010
        00000000
        02002020
        10011100
    steps:
      - run: Labyrinth('castle_29.txt').display_features()
        prints: |
          The labyrinth has 17 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 2 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: walls-02
    about: Combs that join at the bottom, at the right and at the left.
    topic: walls that wind, nest or only just meet
    hidden: true
    #   + + + + + +-+-+ +-+-+
    #   | | | | |     | |
    #   + + + + + +-+-+ +-+-+
    #   | | | | |     | |
    #   + +-+ +-+ +-+-+ +-+-+
    #   | |     |
    #   +-+-+-+-+ +-+ +-+ +-+
    #             | | | | | |
    #   +-+ +-+ + +-+ +-+ +-+
    files:
      grid-c.txt: |
        22222112310
        22222112310
        23012110110
        11110323232
        10100101010
    steps:
      - run: Labyrinth('grid-c.txt').display_features()
        prints: |
          The labyrinth has 15 gates.
          The labyrinth has 8 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: walls-03
    about: A spiral, whose wall must be followed up and to the left.
    topic: walls that wind, nest or only just meet
    hidden: true
    #   +-+-+-+-+-+-+-+
    #             |   |
    #   +-+-+-+-+ +-+-+
    #   |       | | | |
    #   + +-+-+ + +-+-+
    #   | |     | |
    #   + +-+-+-+ +-+ +
    #   |         | | |
    #   +-+-+-+-+-+ + +
    files:
      tower-f.txt: |
        11111312
        31112332
        23102310
        21110322
        11111000
    steps:
      - run: Labyrinth('tower-f.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 4 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: walls-04
    about: Rings inside rings, with a lone wall at the centre.
    why: Walls count whether or not a gate leads to them.
    explains: walls
    topic: walls that wind, nest or only just meet
    hidden: true
    #   +-+-+-+-+-+-+ +
    #   |           |
    #   + +-+-+-+-+ +-+
    #   | |       | |
    #   + + +-+-+ + + +
    #   | |       | | |
    #   + +-+-+-+-+ +-+
    #   |           |
    #   +-+-+-+-+-+-+ +
    files:
      site_h3.txt: |
        31111120
        23111230
        22110222
        21111030
        11111100
    steps:
      - run: Labyrinth('site_h3.txt').display_features()
        prints: |
          The labyrinth has 5 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 24 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: walls-05
    about: Staircases in both directions, where one step's label must reach the next.
    topic: walls that wind, nest or only just meet
    hidden: true
    #   + + + +-+ +-+ + + +
    #         |     |
    #   + + +-+ +-+ +-+ + +
    #       |   | |   |
    #   + +-+ +-+-+-+ +-+ +
    #     |   |     |   |
    #   +-+ +-+-+ +-+-+ +-+
    files:
      site_east.txt: |
        0003012000
        0030321200
        0303112120
        1011011010
    steps:
      - run: Labyrinth('site_east.txt').display_features()
        prints: |
          The labyrinth has 16 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has a unique inaccessible inner point.
          The labyrinth has 4 accessible areas.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
