# Files that are not 2 to 41 rows of 2 to 31 digits from 0 to 3. This error comes before the other one. The
# valid side of each limit is in 05-layout.yaml.
cases:
  - id: missing-file
    about: A file that does not exist. This is reported, and never scored.
    hint: A file that does not exist raises FileNotFoundError, not LabyrinthError.
    steps:
      - run: Labyrinth('no_such_file.txt')
        raises: FileNotFoundError

  - id: empty-file
    about: An empty file has too few rows.
    hint: A grid needs at least 2 rows, and an empty file has none.
    files:
      empty_file.txt: ""
    steps:
      - run: Labyrinth('empty_file.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: digit-above-3
    about: A digit above 3 is refused.
    hint: The only digits allowed are 0, 1, 2 and 3.
    files:
      digit_above_3.txt: |
        04
        00
    steps:
      - run: Labyrinth('digit_above_3.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: not-a-digit
    about: A character that is no digit is refused.
    hint: Any character other than 0, 1, 2, 3 and the space makes the input incorrect.
    files:
      not_a_digit.txt: |
        00
        -0
    steps:
      - run: Labyrinth('not_a_digit.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: ragged-rows
    about: Rows of unequal length are refused.
    hint: Every row has the same number of digits. Spaces do not count.
    files:
      ragged_rows.txt: |
        000
        00
        000
    steps:
      - run: Labyrinth('ragged_rows.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: both-errors
    about: Rows of unequal length, one of which also ends in 1.
    why: Incorrect input comes first when both errors apply.
    hint: Where both errors apply, the one to raise is "Incorrect input."
    files:
      both_errors.txt: |
        01
        000
    steps:
      - run: Labyrinth('both_errors.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: too-many-rows
    about: 42 rows are one too many.
    hint: A grid has 2 to 41 rows, of 2 to 31 digits each.
    files:
      too_many_rows.txt: "\
        00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n\
        00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n00\n"
    steps:
      - run: Labyrinth('too_many_rows.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: too-many-digits
    about: 32 digits in a row are one too many.
    hint: A grid has 2 to 41 rows, of 2 to 31 digits each.
    files:
      too_many_digits.txt: |
        00000000000000000000000000000000
        00000000000000000000000000000000
    steps:
      - run: Labyrinth('too_many_digits.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: one-row
    about: One row is too few, whatever its walls do.
    hint: A grid needs at least 2 rows. Too few rows is incorrect input, whatever the walls do.
    files:
      one_row.txt: "121\n\n"
    steps:
      - run: Labyrinth('one_row.txt')
        raises: "LabyrinthError: Incorrect input."

  - id: one-column
    about: One digit in a row is too few.
    hint: Each row needs at least 2 digits.
    files:
      one_column.txt: |
        2
        2
        0
    steps:
      - run: Labyrinth('one_column.txt')
        raises: "LabyrinthError: Incorrect input."

  - id: line-of-text
    about: A line with no digit, which is not blank either.
    hint: A line is skipped only if it holds nothing but spaces.
    files:
      line_of_text.txt: |
        00
        --
        00
    steps:
      - run: Labyrinth('line_of_text.txt')
        raises: "LabyrinthError: Incorrect input."

  - id: input-01
    about: An empty file.
    topic: a file with no digits
    hidden: true
    files:
      crypt_p8.txt: ""
    steps:
      - run: Labyrinth('crypt_p8.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-02
    about: Only spaces and blank lines.
    topic: a file with no digits
    hidden: true
    files:
      floor_93.txt: "  \n\n    \n"
    steps:
      - run: Labyrinth('floor_93.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-03
    about: One row, between blank lines, which also draws walls out of the grid.
    why: Incorrect input comes first when both errors apply.
    topic: too few or too many rows or digits
    hidden: true
    files:
      hedge_north.txt: "\n3 1 2 0 1\n \n"
    steps:
      - run: Labyrinth('hedge_north.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-04
    about: One column, which spaces make look wider, and whose walls also leave the grid.
    why: Incorrect input comes first when both errors apply.
    topic: too few or too many rows or digits
    hidden: true
    files:
      vault-e.txt: "1 \n 2\n2 \n"
    steps:
      - run: Labyrinth('vault-e.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-05
    about: 42 rows of an otherwise good labyrinth.
    topic: too few or too many rows or digits
    hidden: true
    files:
      hall_n4.txt: |
        3112
        3022
        2320
        2202
        2122
        2212
        3120
        2222
        2102
        3110
        1032
        3122
        2222
        2122
        1222
        3022
        2100
        2310
        2310
        2122
        3222
        2222
        2022
        2122
        3002
        3122
        1212
        3102
        2130
        3020
        2112
        3122
        3222
        2022
        0302
        3022
        0302
        3212
        2122
        2302
        2012
        1010
    steps:
      - run: Labyrinth('hall_n4.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-06
    about: 32 digits in each row, with walls that also leave the grid.
    why: Incorrect input comes first when both errors apply.
    topic: too few or too many rows or digits
    hidden: true
    files:
      input239.txt: |
        11123311110223101211221212102311
        21310231130311231230330323333120
        12121112120211122033021111231100
        11100010011110011000001101011120
    steps:
      - run: Labyrinth('input239.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-07
    about: A last row that is one too long, with no final newline.
    why: With its newline, each other row is as long as the last.
    topic: rows of unequal length
    hidden: true
    files:
      garden-c.txt: "312\n202\n1100"
    steps:
      - run: Labyrinth('garden-c.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-08
    about: Rows of unequal length that spaces make look equal.
    topic: rows of unequal length
    hidden: true
    files:
      input_v8.txt: |
        3 12
        2002
        1 10
    steps:
      - run: Labyrinth('input_v8.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-09
    about: >-
      Unequal rows whose digits would just fill a rectangle, between a row that ends in 1 and a last row with
      a 2.
    why: Incorrect input comes first, wherever in the file each fault is.
    topic: rows of unequal length
    hidden: true
    files:
      data_n3.txt: |
        001
        00
        0000
        020
    steps:
      - run: Labyrinth('data_n3.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-10
    about: A row of one digit follows a blank line.
    why: A blank line is skipped, and does not end the file. A line with a digit is a row, however short.
    topic: rows of unequal length
    hidden: true
    files:
      maze_98.txt: "312\n110\n\n0\n"
    steps:
      - run: Labyrinth('maze_98.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-11
    about: A 4 inside the grid.
    topic: a digit above 3
    hidden: true
    files:
      data_22.txt: |
        3112
        2402
        1110
    steps:
      - run: Labyrinth('data_22.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-12
    about: A 9 as the very last digit.
    why: "It is odd and above 1, but it draws no wall: it is no valid digit at all."
    topic: a digit above 3
    hidden: true
    files:
      vault_v5.txt: |
        312
        202
        119
    steps:
      - run: Labyrinth('vault_v5.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-13
    about: A minus sign before a spaced digit.
    why: int() reads -0 as 0, but the sign is another character.
    topic: a stray character
    hidden: true
    files:
      grid_v7.txt: |
        3 1 2
        2 -0 2
        1 1 0
    steps:
      - run: Labyrinth('grid_v7.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-14
    about: Commas between the digits.
    why: The digits alone would make a labyrinth.
    topic: a stray character
    hidden: true
    files:
      plan_m5.txt: |
        3,1,2
        2,0,2
        1,1,0
    steps:
      - run: Labyrinth('plan_m5.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-15
    about: A line with no digit that is not blank either.
    why: Only lines that hold nothing but spaces are skipped.
    topic: a stray character
    hidden: true
    files:
      grid_q5.txt: |
        312
        202
        110
        # end
    steps:
      - run: Labyrinth('grid_q5.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-16
    about: A stray character after a row that is otherwise complete.
    topic: a stray character
    hidden: true
    files:
      hall_50.txt: |
        3112
        2002X
        1110
    steps:
      - run: Labyrinth('hall_50.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-17
    about: A row ends in 3, and the last holds a 2 and then a letter.
    why: Incorrect input comes first, wherever in the file each fault is.
    topic: a stray character
    hidden: true
    files:
      tower_82.txt: |
        313
        202
        2X0
    steps:
      - run: Labyrinth('tower_82.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-18
    about: A 5 inside the grid.
    topic: a digit above 3
    hidden: true
    files:
      grid660.txt: |
        3112
        2052
        1110
    steps:
      - run: Labyrinth('grid660.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-19
    about: Vertical bars between the digits.
    why: The digits alone would make a labyrinth. In a regular expression, [0|1|2|3] matches the bar too.
    topic: a stray character
    hidden: true
    files:
      hall-b.txt: |
        3|1|2
        2|0|2
        1|1|0
    steps:
      - run: Labyrinth('hall-b.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-20
    about: A full stop after one of the spaced digits.
    why: float() reads 0. as 0, but the full stop is another character.
    topic: a stray character
    hidden: true
    files:
      hedge_v4.txt: |
        3 1 2
        2 0. 2
        1 1 0
    steps:
      - run: Labyrinth('hedge_v4.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input

  - id: input-21
    about: Too many rows, the last of which also holds a 2.
    why: Incorrect input comes first when both errors apply.
    topic: too few or too many rows or digits
    hidden: true
    files:
      site_33.txt: "\
        20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n\
        20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n20\n"
    steps:
      - run: Labyrinth('site_33.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input
