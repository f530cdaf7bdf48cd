# Well-formed grids with a wall that leaves them, to the right or downwards.
cases:
  - id: row-ends-in-1
    about: A 1 at the end of a row draws a wall out of the grid.
    hint: 1 and 3 draw a wall to the right, so no row may end in either, the last included.
    files:
      row_ends_in_1.txt: |
        00
        00
        01
    steps:
      - run: Labyrinth('row_ends_in_1.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: row-ends-in-3
    about: A 3 at the end of a row, with a space after it.
    hint: The last digit of a row may not be 1 or 3, whatever spaces follow it.
    files:
      row_ends_in_3.txt: "0 0 3 \n0 0 0 \n"
    steps:
      - run: Labyrinth('row_ends_in_3.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: last-row-holds-2
    about: A 2 in the last row draws a wall out of the grid.
    hint: 2 and 3 draw a wall downwards, so the last row may hold neither.
    files:
      last_row_holds_2.txt: |
        000
        002
    steps:
      - run: Labyrinth('last_row_holds_2.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: last-row-holds-3
    about: A 3 in the last row, with a blank line after it.
    hint: No digit of the last row may be 2 or 3. The last row is the last line that has digits.
    files:
      last_row_holds_3.txt: "00\n30\n\n"
    steps:
      - run: Labyrinth('last_row_holds_3.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-22
    about: The first row ends in 3.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      crypt_v6.txt: |
        313
        202
        110
    steps:
      - run: Labyrinth('crypt_v6.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-23
    about: Two middle rows end in 1, followed by spaces.
    why: Two faults do not cancel out.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      sample_south.txt: "3 1 2  \n2 0 1  \n2 0 1  \n1 1 0  \n"
    steps:
      - run: Labyrinth('sample_south.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-24
    about: The last row but one of a tall grid ends in 3.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      data-f.txt: |
        32
        22
        20
        22
        23
        10
    steps:
      - run: Labyrinth('data-f.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-25
    about: The very last digit is 1.
    why: The last row may hold a 1, but not at its end.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      court_p3.txt: |
        3112
        2002
        1111
    steps:
      - run: Labyrinth('court_p3.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-26
    about: The very last digit is 2, with no final newline.
    why: A row may end in 2, but not the last row.
    topic: a wall that leaves the grid at the bottom
    hidden: true
    files:
      plan582.txt: "3112\n2002\n1112"
    steps:
      - run: Labyrinth('plan582.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-27
    about: The last row starts with 2, and is the same as the first.
    why: A 2 is allowed in the first row. Looking a row up by its digits finds only that one.
    topic: a wall that leaves the grid at the bottom
    hidden: true
    files:
      sample-d.txt: |
        210
        202
        210
    steps:
      - run: Labyrinth('sample-d.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-28
    about: A 3 near the end of the last row of a wide grid.
    topic: a wall that leaves the grid at the bottom
    hidden: true
    files:
      puzzle-b.txt: |
        3111112
        1110130
    steps:
      - run: Labyrinth('puzzle-b.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-29
    about: Two 2s in the last row, with lines of spaces after it.
    topic: a wall that leaves the grid at the bottom
    hidden: true
    files:
      sample942.txt: "3112\n2002\n1220\n   \n\n"
    steps:
      - run: Labyrinth('sample942.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-30
    about: The first row ends in 1, with CRLF line ends.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      garden_m2.txt: "311\r\n202\r\n110\r\n"
    steps:
      - run: Labyrinth('garden_m2.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-31
    about: The smallest size, breaking both rules.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      hedge_66.txt: |
        33
        33
    steps:
      - run: Labyrinth('hedge_66.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-32
    about: The most rows, of which the 40th ends in 1.
    topic: a wall that leaves the grid on the right
    hidden: true
    files:
      cave_23.txt: "\
        312\n230\n222\n222\n222\n212\n322\n222\n222\n202\n232\n222\n220\n020\n012\n122\n302\n312\n\
        212\n222\n302\n222\n012\n232\n202\n300\n012\n122\n302\n132\n020\n302\n230\n212\n222\n212\n\
        302\n212\n302\n011\n110\n"
    steps:
      - run: Labyrinth('cave_23.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth

  - id: input-33
    about: The longest rows, with a 3 as the 30th digit of the last.
    topic: a wall that leaves the grid at the bottom
    hidden: true
    files:
      plan-b.txt: |
        3313110211331331012311111323110
        0012111112002021111031311210122
        1011111111111111111100010111130
    steps:
      - run: Labyrinth('plan-b.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth
