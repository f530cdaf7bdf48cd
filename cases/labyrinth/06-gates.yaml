# Gates: unit segments of the border with no wall.
cases:
  - id: gates-01
    about: Two gates at each corner, and no other.
    topic: gates all round the border
    hidden: true
    #   + +-+-+-+ +
    #     |     |
    #   +-+ + + +-+
    #   |         |
    #   +-+ + + +-+
    #     |     |
    #   + +-+-+-+ +
    files:
      input_p4.txt: |
        031120
        300012
        120030
        011100
    steps:
      - run: Labyrinth('input_p4.txt').display_features()
        prints: |
          The labyrinth has 8 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 11 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: gates-02
    about: "Gates at every digit that can have one: 0 and 2 along the top, 0 and 1 down the left."
    topic: gates all round the border
    hidden: true
    files:
      map_q7.txt: |
        230232
        132112
        030320
        312230
        101010
    steps:
      - run: Labyrinth('map_q7.txt').display_features()
        prints: |
          The labyrinth has 9 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has 7 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: gates-03
    about: A strip one square high, where a square has gates on opposite sides.
    topic: gates all round the border
    hidden: true
    #   + +-+ + +-+-+ +-+ +
    #     | | | |   | | |
    #   + +-+ +-+-+-+ + + +
    files:
      castle_m3.txt: |
        0322312320
        0101110000
    steps:
      - run: Labyrinth('castle_m3.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 2 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: gates-04
    about: A strip one square wide, where a square has gates on opposite sides.
    topic: gates all round the border
    hidden: true
    #   +-+
    #   | |
    #   + +
    #
    #   +-+
    #   | |
    #   +-+
    #   | |
    #   + +
    #
    #   +-+
    #
    #   +-+
    #   | |
    #   +-+
    #   |
    #   +-+
    files:
      court_north.txt: |
        32
        00
        32
        32
        00
        10
        32
        30
        10
    steps:
      - run: Labyrinth('court_north.txt').display_features()
        prints: |
          The labyrinth has 7 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
