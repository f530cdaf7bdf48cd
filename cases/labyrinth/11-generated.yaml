# Seeded random labyrinths, for unforeseen mistakes. Written by freeze_generated.py.
cases:
  - id: generated-small-01
    about: Walls scattered at random, in 5 rows of 6 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_9102.txt: |
        202200
        120032
        333030
        312230
        001100
    steps:
      - run: Labyrinth('grid_9102.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has 3 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-02
    about: Random winding corridors, in 5 rows of 6 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_1516.txt: |
        203010
        231330
        112230
        033100
        100110
    steps:
      - run: Labyrinth('grid_1516.txt').display_features()
        prints: |
          The labyrinth has 11 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 5 inaccessible inner points.
          The labyrinth has 6 accessible areas.
          The labyrinth has 5 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-03
    about: Walls scattered at random, in 7 rows of 5 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_5601.txt: |
        00120
        11310
        10332
        03032
        12032
        12320
        10000
    steps:
      - run: Labyrinth('grid_5601.txt').display_features()
        prints: |
          The labyrinth has 15 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 9 accessible areas.
          The labyrinth has 7 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-04
    about: Random winding corridors, in 7 rows of 5 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      data_7011.txt: |
        10220
        30210
        11310
        03320
        13110
        03230
        00000
    steps:
      - run: Labyrinth('data_7011.txt').display_features()
        prints: |
          The labyrinth has 18 gates.
          The labyrinth has 4 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 9 accessible areas.
          The labyrinth has 5 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 7 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-05
    about: Walls scattered at random, in 6 rows of 9 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      data_8032.txt: |
        232301030
        223213220
        013303332
        333323312
        122333132
        010000100
    steps:
      - run: Labyrinth('data_8032.txt').display_features()
        prints: |
          The labyrinth has 14 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 15 inaccessible inner points.
          The labyrinth has 10 accessible areas.
          The labyrinth has 9 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-06
    about: Random winding corridors, in 6 rows of 9 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      plan_9872.txt: |
        032031022
        120333320
        011121310
        133133132
        103322020
        010000000
    steps:
      - run: Labyrinth('plan_9872.txt').display_features()
        prints: |
          The labyrinth has 20 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 8 inaccessible inner points.
          The labyrinth has 13 accessible areas.
          The labyrinth has 10 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 6 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-07
    about: Walls scattered at random, in 9 rows of 8 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_7121.txt: |
        32333032
        10011232
        32032112
        00311302
        20031000
        00112302
        01332332
        12222300
        00101100
    steps:
      - run: Labyrinth('grid_7121.txt').display_features()
        prints: |
          The labyrinth has 13 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has 8 inaccessible inner points.
          The labyrinth has 5 accessible areas.
          The labyrinth has 10 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-08
    about: Random winding corridors, in 9 rows of 8 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      data_4293.txt: |
        20312310
        31223102
        02222130
        22023212
        23121102
        11113132
        03122302
        31020300
        01011000
    steps:
      - run: Labyrinth('data_4293.txt').display_features()
        prints: |
          The labyrinth has 13 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 3 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has 7 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-09
    about: Walls scattered at random, in 8 rows of 13 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_4673.txt: |
        1322231123200
        3233003232210
        1012230132132
        0332331120302
        0332133123220
        2333011233210
        1231021031310
        1001100111010
    steps:
      - run: Labyrinth('grid_4673.txt').display_features()
        prints: |
          The labyrinth has 21 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has 30 inaccessible inner points.
          The labyrinth has 11 accessible areas.
          The labyrinth has 14 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-10
    about: Random winding corridors, in 8 rows of 13 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      grid_2803.txt: |
        1300222011212
        0203021312300
        3311331323122
        2310222122312
        0233103122222
        1022031120222
        0301111211030
        1111001010100
    steps:
      - run: Labyrinth('grid_2803.txt').display_features()
        prints: |
          The labyrinth has 19 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 26 inaccessible inner points.
          The labyrinth has 11 accessible areas.
          The labyrinth has 11 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 7 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-11
    about: Walls scattered at random, in 14 rows of 10 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      plan_6995.txt: |
        2302022022
        2032313330
        3103233300
        2333330110
        2130332120
        2333330310
        2130233310
        1212331300
        0333022110
        3123332310
        1320011300
        0110323132
        2113133320
        1110011100
    steps:
      - run: Labyrinth('plan_6995.txt').display_features()
        prints: |
          The labyrinth has 26 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 51 inaccessible inner points.
          The labyrinth has 15 accessible areas.
          The labyrinth has 14 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 11 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-12
    about: Random winding corridors, in 14 rows of 10 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      maze_9125.txt: |
        2311113120
        2310320212
        2231211302
        2022202110
        1122231130
        1222223020
        0122102310
        1003111300
        1130313030
        2223022302
        0310312210
        3220220232
        2011121100
        1001111110
    steps:
      - run: Labyrinth('maze_9125.txt').display_features()
        prints: |
          The labyrinth has 19 gates.
          The labyrinth has 5 sets of walls that are all connected.
          The labyrinth has 7 inaccessible inner points.
          The labyrinth has 10 accessible areas.
          The labyrinth has 13 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-13
    about: Walls scattered at random, in 20 rows of 15 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      data_2161.txt: |
        003102212332020
        230313203011210
        223100232002100
        001233011132102
        233033112110032
        113123323233300
        011130200223102
        103203232312332
        122223111130332
        313311112132100
        332013112213030
        023213211303322
        030131010113002
        010300130333312
        331030333321112
        331323312223132
        102011232020002
        030320122233320
        020022313010030
        011111010010100
    steps:
      - run: Labyrinth('data_2161.txt').display_features()
        prints: |
          The labyrinth has 35 gates.
          The labyrinth has 10 sets of walls that are all connected.
          The labyrinth has 112 inaccessible inner points.
          The labyrinth has 15 accessible areas.
          The labyrinth has 31 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: generated-small-14
    about: Random winding corridors, in 20 rows of 15 digits.
    topic: a random grid below the full size
    hidden: true
    files:
      data_8368.txt: |
        313111031113102
        222132303303122
        121002031212300
        023231112322122
        230223130221022
        203102220131112
        312312113023322
        212321212122222
        231230321202200
        022320023111312
        030011302130220
        213312003023100
        303021110123112
        211111131122300
        311123123020202
        212302202331222
        321030312122212
        233111221022102
        202111031101302
        100011111111010
    steps:
      - run: Labyrinth('data_8368.txt').display_features()
        prints: |
          The labyrinth has 15 gates.
          The labyrinth has 3 sets of walls that are all connected.
          The labyrinth has 57 inaccessible inner points.
          The labyrinth has 9 accessible areas.
          The labyrinth has 17 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
