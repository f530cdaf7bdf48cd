# The course's own examples and published answers. Their files are in assignment.yaml.
cases:
  - id: example-1
    about: "Worked example 1: spaced digits, and some of every feature."
    steps:
      - run: Labyrinth('labyrinth_1.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 8 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: example-2
    about: "Worked example 2: many small areas along the border."
    steps:
      - run: Labyrinth('labyrinth_2.txt').display_features()
        prints: |
          The labyrinth has 20 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 4 inaccessible inner points.
          The labyrinth has 13 accessible areas.
          The labyrinth has 11 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: example-3
    about: "Worked example 3: one way through, with eight sets of cul-de-sacs beside it."
    steps:
      - run: Labyrinth('labyrinth_3.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has a unique accessible area.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has a unique entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: example-4
    about: "Worked example 4: open rooms, so no cul-de-sac and no path."
    steps:
      - run: Labyrinth('labyrinth_4.txt').display_features()
        prints: |
          The labyrinth has 11 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 3 accessible areas.
          The labyrinth has no accessible cul-de-sac.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: example-5
    about: "Worked example 5: uneven spaces and a blank line."
    steps:
      - run: Labyrinth('labyrinth_5.txt').display_features()
        prints: |
          The labyrinth has 2 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 2 accessible areas.
          The labyrinth has 2 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has no entry-exit path with no intersection not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: example-6
    about: "Worked example 6: the full size, 41 rows of 31 digits."
    steps:
      - run: Labyrinth('labyrinth_6.txt').display_features()
        prints: |
          The labyrinth has 78 gates.
          The labyrinth has 69 sets of walls that are all connected.
          The labyrinth has 220 inaccessible inner points.
          The labyrinth has 34 accessible areas.
          The labyrinth has 175 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
