# Valid files that a strict or careless reader refuses or misreads, and the valid side of each size limit.
cases:
  - id: crlf-and-no-final-newline
    about: CRLF line ends, and none after the last row.
    hint: Lines may end in CRLF, and the last one needs no line end.
    files:
      crlf_and_no_final_newline.txt: "31100\r\n13132\r\n23300\r\n10100"
    steps:
      - run: Labyrinth('crlf_and_no_final_newline.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 4 accessible areas.
          The labyrinth has 5 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: most-rows
    about: 41 rows are allowed, and a line of spaces is not one of them.
    hint: A grid may have 41 rows. Blank lines are not rows.
    files:
      most_rows.txt: "\
        \  \n20\n30\n02\n22\n22\n22\n32\n00\n02\n22\n12\n02\n22\n12\n00\n10\n10\n22\n32\n00\n22\n\
        32\n00\n10\n10\n22\n32\n20\n02\n12\n22\n22\n20\n32\n20\n22\n02\n30\n10\n22\n10\n"
    steps:
      - run: Labyrinth('most_rows.txt').display_features()
        prints: |
          The labyrinth has 33 gates.
          The labyrinth has 14 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 16 accessible areas.
          The labyrinth has 13 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 13 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: most-digits
    about: 31 digits are allowed, and spaces are not among them.
    hint: A row may have 31 digits. Spaces do not count.
    files:
      most_digits.txt: |
        3 0 1 1 1 1 2 2 2 1 1 1 1 0 1 2 1 1 1 1 1 1 3 1 1 3 0 1 1 2 2
        0 1 1 1 1 1 0 0 1 1 0 1 1 1 1 1 0 1 1 1 1 1 1 0 1 1 1 1 1 0 0
    steps:
      - run: Labyrinth('most_digits.txt').display_features()
        prints: |
          The labyrinth has 15 gates.
          The labyrinth has 8 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 8 accessible areas.
          The labyrinth has 5 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-34
    about: "Spaces anywhere but in the first row: before, after and between some digits but not others."
    topic: spaces, blank lines and line ends
    hidden: true
    files:
      castle_v4.txt: "2122032\n02   1   3   222 \n   33123 22  \n 0   3   3   2   02 0 \n00 00 0   1 0  \n"
    steps:
      - run: Labyrinth('castle_v4.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 8 accessible areas.
          The labyrinth has 9 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 4 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-35
    about: Blank lines and lines of spaces before, between and after the rows.
    topic: spaces, blank lines and line ends
    hidden: true
    files:
      data890.txt: "\n  \n31102\n\n\n32320\n     \n23302\n21310\n \n00100\n\n   "
    steps:
      - run: Labyrinth('data890.txt').display_features()
        prints: |
          The labyrinth has 6 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 3 accessible areas.
          The labyrinth has 4 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 3 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-36
    about: CRLF line ends, with spaces and blank lines.
    topic: spaces, blank lines and line ends
    hidden: true
    files:
      site_v2.txt: "\
        3 0 2 2 0 \r\n1 3 3 2 2 \r\n\r\n1 2 1 3 0 \r\n3 1 2 3 0 \r\n2 1 3 2 0 \r\n\r\n\
        0 0 0 0 0 \r\n"
    steps:
      - run: Labyrinth('site_v2.txt').display_features()
        prints: |
          The labyrinth has 13 gates.
          The labyrinth has walls that are all connected.
          The labyrinth has 5 inaccessible inner points.
          The labyrinth has 9 accessible areas.
          The labyrinth has 8 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 2 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-37
    about: No final newline.
    topic: spaces, blank lines and line ends
    hidden: true
    files:
      sample_30.txt: "020300\n113302\n133112\n111120\n111000"
    steps:
      - run: Labyrinth('sample_30.txt').display_features()
        prints: |
          The labyrinth has 12 gates.
          The labyrinth has 2 sets of walls that are all connected.
          The labyrinth has 2 inaccessible inner points.
          The labyrinth has 7 accessible areas.
          The labyrinth has 5 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 5 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-38
    about: 41 rows of 2 digits, with a blank line after each.
    topic: as many rows or digits as are allowed
    hidden: true
    files:
      vault_east.txt: "\
        30\n\n20\n\n10\n\n32\n\n22\n\n02\n\n22\n\n30\n\n20\n\n22\n\n22\n\n22\n\n22\n\n10\n\n32\n\n\
        22\n\n22\n\n22\n\n22\n\n00\n\n22\n\n22\n\n10\n\n32\n\n22\n\n20\n\n20\n\n22\n\n32\n\n22\n\n\
        20\n\n22\n\n22\n\n22\n\n22\n\n12\n\n20\n\n22\n\n32\n\n20\n\n10\n\n"
    steps:
      - run: Labyrinth('vault_east.txt').display_features()
        prints: |
          The labyrinth has 19 gates.
          The labyrinth has 6 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 11 accessible areas.
          The labyrinth has 9 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 8 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]

  - id: input-39
    about: 2 rows of 31 digits, with spaces between them.
    topic: as many rows or digits as are allowed
    hidden: true
    files:
      castle500.txt: |
        3 1 2 3 1 2 3 1 1 1 3 1 3 0 0 3 1 0 2 2 1 0 1 3 0 2 3 1 0 2 0
        1 0 0 0 0 0 1 1 0 1 0 1 1 1 1 1 0 1 0 1 1 1 1 0 1 0 1 0 1 0 0
    steps:
      - run: Labyrinth('castle500.txt').display_features()
        prints: |
          The labyrinth has 26 gates.
          The labyrinth has 9 sets of walls that are all connected.
          The labyrinth has no inaccessible inner point.
          The labyrinth has 14 accessible areas.
          The labyrinth has 7 sets of accessible cul-de-sacs that are all connected.
          The labyrinth has 10 entry-exit paths with no intersections not to cul-de-sacs.
        marks: [gates, walls, inaccessible, areas, cul-de-sacs, paths]
