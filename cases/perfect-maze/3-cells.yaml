# getCell and setCell. A setCell check is earned if either `data` or getCell shows the right maze.
# A cell has only two values, so most getCell checks ask about several at once.
cases:
  - id: get-wall-and-open
    about: getCell returns the character at (row, column).
    hint: A position is (row, column), counted from 0.
    given:
      s: |-
        # ###
        #   #
        ### #
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.getCell((2, 1))
        returns: "'#'"
        marks: cells
      - run: maze.getCell((1, 2))
        returns: "' '"
        marks: cells

  - id: get-wide
    about: Columns go further than rows do.
    hint: A position is (row, column), counted from 0.
    given:
      s: |-
        ### #####
        #   #   #
        # ### ###
        #       #
        ### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(0, 1), (1, 7), (3, 5), (3, 0), (2, 3), (1, 5)]]"
        returns: "['#', ' ', ' ', '#', '#', ' ']"
        marks: cells

  - id: set-fill
    about: setCell changes one cell and nothing else.
    hint: setCell changes the one cell of data at (row, column), counted from 0.
    given:
      s: |-
        # ###
        #   #
        ### #
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((1, 2), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-1 |-
              ['# ###',
               '# # #',
               '### #',
               '#   #',
               '# ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(5)]
            returns: *rows-1
        marks: cells

  - id: set-open
    about: setCell writes the character it is given, a space too.
    given:
      s: |-
        # #####
        #     #
        ##### #
        ##### #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((2, 1), ' ')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-2 |-
              ['# #####',
               '#     #',
               '# ### #',
               '##### #',
               '##### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-2
        marks: cells

  - id: cells-hidden-01
    about: Cells that differ from their mirror image in the diagonal.
    topic: getCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        #### ##
        #     #
        # ### #
        #   # #
        # ### #
        #   # #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(3, 2), (6, 5), (2, 3), (4, 5), (4, 0), (5, 4)]]"
        returns: "[' ', ' ', '#', ' ', '#', '#']"
        marks: cells
      - run: "[maze.getCell(t) for t in [(3, 2), (5, 4), (2, 3), (4, 0), (0, 4), (4, 5)]]"
        returns: "[' ', '#', '#', '#', ' ', ' ']"
        marks: cells

  - id: cells-hidden-02
    about: Rows go further than columns do.
    topic: getCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        ### #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(4, 1), (6, 3), (1, 2), (8, 3), (3, 4), (3, 2)]]"
        returns: "[' ', ' ', '#', ' ', '#', '#']"
        marks: cells
      - run: "[maze.getCell(t) for t in [(8, 1), (1, 2), (6, 1), (4, 1), (3, 0), (1, 4)]]"
        returns: "[' ', '#', ' ', ' ', '#', '#']"
        marks: cells

  - id: cells-hidden-03
    about: The corners and the entryways are cells like any other.
    topic: getCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        # #######
        # #     #
        # ### # #
        # #   # #
        # # ### #
        #   #   #
        ### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(0, 0), (0, 1), (0, 8), (6, 0), (6, 3), (6, 8)]]"
        returns: "['#', ' ', '#', '#', ' ', '#']"
        marks: cells

  - id: cells-hidden-04
    about: The first and last cell of a row.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: "\
         #######\n\
         #      \n\
         # #####\n\
         #     #\n\
        \  # ###\n\
         # #   #\n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(1, 6), (0, 6), (6, 0), (4, 0), (2, 2)]]"
        returns: "[' ', '#', '#', ' ', '#']"
        marks: cells

  - id: cells-hidden-05
    about: Rows and columns with two digits.
    topic: getCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        # #############
        # #       #   #
        # # # # # # # #
        #   # # # # # #
        ### # # # # ###
        #   # # # #   #
        ##### ### ### #
        # #     #   # #
        # # # ####### #
        #   # #     # #
        # ##### # # # #
        #       # #   #
        #### ##########
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(11, 10), (12, 10), (11, 12), (10, 13), (11, 13), (12, 11)]]"
        returns: "['#', '#', ' ', ' ', ' ', '#']"
        marks: cells

  - id: cells-hidden-06
    about: An even number of rows and of columns.
    topic: getCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        ##### ##
        #  #  ##
        # ###  #
        # ## # #
        #      #
        ## #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.getCell(t) for t in [(2, 6), (5, 4), (2, 4), (3, 1), (5, 0), (4, 6)]]"
        returns: "[' ', '#', '#', ' ', '#', ' ']"
        marks: cells

  - id: cells-hidden-07
    about: getCell sees a cell that was filled after it was asked about.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: reading or setting a cell more than once
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        #   # #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: |-
              before = maze.getCell((3, 2))
              maze.setCell((3, 2), '#')
              [before, maze.getCell((3, 2))]
            returns: "[' ', '#']"
          - run: |-
              maze = PerfectMaze(s)
              before = maze.getCell((3, 2))
              maze.data[3][2] = '#'
              [before, maze.getCell((3, 2))]
            returns: "[' ', '#']"
        marks: cells

  - id: cells-hidden-08
    about: getCell sees a wall that was opened after it was asked about.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: reading or setting a cell more than once
    hidden: true
    given:
      s: |-
        ### ###
        #     #
        # #####
        # #####
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: |-
              before = maze.getCell((2, 5))
              maze.setCell((2, 5), ' ')
              [before, maze.getCell((2, 5))]
            returns: "['#', ' ']"
          - run: |-
              maze = PerfectMaze(s)
              before = maze.getCell((2, 5))
              maze.data[2][5] = ' '
              [before, maze.getCell((2, 5))]
            returns: "['#', ' ']"
        marks: cells

  - id: cells-hidden-09
    about: getCell reads this maze, not the last one built.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        #   # #
        ### ###
      s2: |-
        #### ##
        #     #
        # # # #
        # # # #
        ### ###
        #     #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - any_of:
          - run: "[maze.getCell(t) for t in [(3, 2), (0, 1), (2, 3), (0, 4)]]"
            returns: "[' ', ' ', '#', '#']"
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'##### #'"
        marks: cells

  - id: cells-hidden-10
    about: A column beyond the number of rows.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        #### ######
        # #     # #
        # ### # # #
        #     #   #
        ## ########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((1, 9), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-4 |-
              ['#### ######',
               '# #     ###',
               '# ### # # #',
               '#     #   #',
               '## ########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(5)]
            returns: *rows-4
        marks: cells

  - id: cells-hidden-11
    about: A row beyond the number of columns.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        # ###
        #   #
        # ###
        # # #
        # # #
        #   #
        ### #
        # # #
        # # #
        #   #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((7, 1), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-5 |-
              ['# ###',
               '#   #',
               '# ###',
               '# # #',
               '# # #',
               '#   #',
               '### #',
               '### #',
               '# # #',
               '#   #',
               '### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(11)]
            returns: *rows-5
        marks: cells

  - id: cells-hidden-12
    about: A cell can be set twice.
    topic: reading or setting a cell more than once
    hidden: true
    given:
      s: |-
        ### ###
        #     #
        # #####
        #     #
        # #####
        #     #
        #### ##
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((1, 5), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-6 |-
              ['### ###',
               '#    ##',
               '# #####',
               '#     #',
               '# #####',
               '#     #',
               '#### ##']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(7)]
            returns: *rows-6
        marks: cells
      - run: maze.setCell((1, 5), ' ')
      - run: maze.setCell((2, 4), ' ')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-7 |-
              ['### ###',
               '#     #',
               '# ## ##',
               '#     #',
               '# #####',
               '#     #',
               '#### ##']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(7)]
            returns: *rows-7
        marks: cells

  - id: cells-hidden-13
    about: Setting a cell to what it holds leaves it so.
    hint: After setCell, the cell holds the character that was given.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        # ###
        #   #
        # ###
        #   #
        # # #
        # # #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((2, 2), '#')
      - run: maze.setCell((3, 1), ' ')
      - run: maze.setCell((1, 3), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-8 |-
              ['# ###',
               '#  ##',
               '# ###',
               '#   #',
               '# # #',
               '# # #',
               '### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(7)]
            returns: *rows-8
        marks: cells

  - id: cells-hidden-14
    about: Cells of the border can be set.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        ##### #
        #     #
        # # ###
        # #   #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((0, 5), '#')
      - run: maze.setCell((3, 6), ' ')
      - run: maze.setCell((1, 0), ' ')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-9 |-
              ['#######',
               '      #',
               '# # ###',
               '# #    ',
               '##### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-9
        marks: cells

  - id: cells-hidden-15
    about: Rows that look the same are still separate rows.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        # ###
        #   #
        # # #
        # # #
        # # #
        # # #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((5, 3), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-10 |-
              ['# ###',
               '#   #',
               '# # #',
               '# # #',
               '# # #',
               '# ###',
               '# ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(7)]
            returns: *rows-10
        marks: cells

  - id: cells-hidden-16
    about: Each of several changes stays.
    topic: setCell anywhere in a maze of any shape
    hidden: true
    given:
      s: |-
        ######### ###
        #   #       #
        # # ##### # #
        # #     # # #
        ### ##### # #
        # #       # #
        # # ### # # #
        #   #   # # #
        ####### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.setCell((1, 5), '#')
      - run: maze.setCell((3, 1), '#')
      - run: maze.setCell((3, 7), '#')
      - run: maze.setCell((5, 1), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-11 |-
              ['######### ###',
               '#   ##      #',
               '# # ##### # #',
               '###    ## # #',
               '### ##### # #',
               '###       # #',
               '# # ### # # #',
               '#   #   # # #',
               '####### #####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(13)) for r in range(9)]
            returns: *rows-11
        marks: cells

  - id: cells-hidden-17
    about: setCell changes this maze, not the last one built.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        ####### #
        #       #
        # #######
        #       #
        ##### ###
      s2: |-
        ### #####
        # #   # #
        # # # # #
        # # #   #
        # ##### #
        #       #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - run: maze.setCell((3, 7), '#')
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-12 |-
              ['####### #',
               '#       #',
               '# #######',
               '#      ##',
               '##### ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(5)]
            returns: *rows-12
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'# #######'"
        marks: cells
