# Inaccessible inner points, which count one by one, and accessible areas, which count once each.
cases:
  - id: sealed-rooms
    about: Sealed rooms of two squares and of four.
    why: Each of their inner points counts. No gate leads to them, so they hold no cul-de-sac and no path.
    explains: inaccessible
    hint: Line 3 counts points, not rooms. Lines 4 to 6 count only what a gate leads to.
    #   +-+-+-+-+-+
    #     | |   | |
    #   +-+ + + + +
    #     | |   |
    #   +-+-+-+-+-+
    files:
      sealed_rooms.txt: |
        133132
        122020
        111110
    steps:
      - run: Labyrinth('sealed_rooms.txt').display_features()
        prints: |
          The labyrinth has 3 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 6 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: areas-back-to-back
    about: Areas on opposite borders, one of them with several gates.
    why: Areas are not joined by the outside, nor by touching at a corner.
    explains: areas
    hint: An area counts once, however many gates it has. Opposite borders are not neighbours.
    #   + + +-+
    #       |
    #   +-+-+-+
    #   | |   |
    #   +-+ +-+
    #     | | |
    #   +-+ +-+
    files:
      areas_back_to_back.txt: |
        0030
        3312
        1232
        1010
    steps:
      - run: Labyrinth('areas_back_to_back.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: areas-01
    about: Gates that face each other across the grid, each with an area of its own.
    why: A step out through a gate does not come back in on the far side.
    explains: areas
    topic: which gates share an area
    hidden: true
    #   +-+ +-+ +-+
    #   | | | | | |
    #   +-+-+-+-+-+
    #     |     |
    #   +-+-+-+-+-+
    #   | | | | | |
    #   +-+ +-+ +-+
    files:
      crypt800.txt: |
        323232
        131130
        333332
        101010
    steps:
      - run: Labyrinth('crypt800.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 9 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 6 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: areas-02
    about: A sealed ring, with another sealed room inside it.
    why: Every square of the ring has two ways out, but no gate leads to it, so it is no path.
    explains: paths
    topic: sealed rooms
    hidden: true
    #   +-+-+-+ +-+-+
    #   |     | |
    #   + +-+ + + +-+
    #   | | | | | | |
    #   + +-+ + + +-+
    #   |     | |
    #   +-+-+-+ +-+-+
    files:
      tower_v6.txt: |
        3112310
        2322232
        2102210
        1110110
    steps:
      - run: Labyrinth('tower_v6.txt').display_features()
        prints: |
          The labyrinth has 4 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 10 inaccessible inner points.
          The labyrinth has 2 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: areas-03
    about: Sealed rooms with dead ends in them, inside an open area.
    topic: sealed rooms
    hidden: true
    #   + +-+-+-+-+-+-+
    #   |             |
    #   + +-+-+-+ +-+ +
    #   | |     | | | |
    #   + +-+ +-+ + + +
    #   |   | |   | | |
    #   + +-+-+ +-+-+ +
    #   |             |
    #   +-+-+-+-+-+-+-+
    files:
      data_v5.txt: |
        21111112
        23112322
        21230222
        21101102
        11111110
    steps:
      - run: Labyrinth('data_v5.txt').display_features()
        prints: |
          The labyrinth has a single gate.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 6 inaccessible inner points.
          The labyrinth has a unique accessible area.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: areas-04
    about: Corridors from several gates that turn out to be one area in the last row.
    topic: which gates share an area
    hidden: true
    #   + + + + +-+ + +
    #   | | | | | | | |
    #   + + + + +-+ + +
    #   | | | | | |   |
    #   + + + + +-+-+-+
    #   |       | |
    #   +-+-+-+-+-+-+-+
    files:
      maze856.txt: |
        22223222
        22223202
        20003310
        11111110
    steps:
      - run: Labyrinth('maze856.txt').display_features()
        prints: |
          The labyrinth has 7 gates.
          The labyrinth has 5 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
