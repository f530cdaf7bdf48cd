# numberWalls, which is never asked about the border. Between them the cases show all 16 ways to place walls
# around a cell. The English text says "print" and the Dutch "return", so printing is right in English only.
cases:
  - id: walls-open-cells
    about: A dead end, a corridor, a fork and a crossing.
    hint: The neighbours of a cell are the four above, below, left and right of it.
    given:
      s: |-
        # #######
        # # #   #
        # # # ###
        #       #
        # # ### #
        # #   # #
        ####### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((1, 3))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 4))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 3))
        any_of:
          - returns: "0"
          - {prints: "0", original_only: true}
        marks: walls

  - id: walls-of-a-wall
    about: The cell itself is not counted, even if it is a wall.
    hint: The neighbours of a cell are the four above, below, left and right of it.
    given:
      s: |-
        # #####
        #   ###
        # # ###
        # #####
        # #####
        #   # #
        # #   #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((2, 2))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 4))
        any_of:
          - returns: "4"
          - {prints: "4", original_only: true}
        marks: walls

  - id: walls-by-entryway
    about: An entryway is no wall, though it lies in the border.
    given:
      s: |-
        ### ###
        #     #
        # ### #
        #   # #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((1, 3))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls

  - id: walls-hidden-01
    about: Dead ends that face each of the four ways.
    topic: numberWalls for every kind of cell
    hidden: true
    given:
      s: |-
        #### ######
        #       # #
        # ### ### #
        #   # # # #
        # ##### # #
        #         #
        # ####### #
        # #       #
        ###### ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 9))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 7))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((7, 3))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls

  - id: walls-hidden-02
    about: Forks that face each of the four ways.
    topic: numberWalls for every kind of cell
    hidden: true
    given:
      s: |-
        ## ######
        #     # #
        # ### # #
        #   #   #
        # # ### #
        # # #   #
        # ##### #
        #     # #
        # # # ###
        # # #   #
        ###### ##
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((3, 7))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 1))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 2))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((7, 3))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls

  - id: walls-hidden-03
    about: Both straight corridors and all four bends.
    topic: numberWalls for every kind of cell
    hidden: true
    given:
      s: |-
        ####### #
        #   #   #
        ### # ###
        #   #   #
        # ##### #
        #     # #
        ##### # #
        #       #
        ##### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((2, 3))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 7))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 3))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 5))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 2))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls

  - id: walls-hidden-04
    about: Crossings, whose only walls are diagonal.
    topic: numberWalls for every kind of cell
    hidden: true
    given:
      s: |-
        ### #########
        # # #     # #
        # # # ##### #
        #       #   #
        # # # # # ###
        # # # #     #
        # # ### # ###
        # # #   #   #
        # ###########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((3, 3))
        any_of:
          - returns: "0"
          - {prints: "0", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "0"
          - {prints: "0", original_only: true}
        marks: walls
      - run: maze.numberWalls((5, 9))
        any_of:
          - returns: "0"
          - {prints: "0", original_only: true}
        marks: walls

  - id: walls-hidden-05
    about: Cells that are walls themselves, in a maze with thick walls.
    topic: numberWalls for every kind of cell
    hidden: true
    given:
      s: |-
        ## #####
        #   ####
        # # ####
        # ######
        # ######
        #    # #
        ####   #
        #  # ###
        ##   ###
        #### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((3, 6))
        any_of:
          - returns: "4"
          - {prints: "4", original_only: true}
        marks: walls
      - run: maze.numberWalls((7, 5))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 4))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((7, 3))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls

  - id: walls-hidden-06
    about: The four corners inside the border.
    topic: numberWalls in the furthest rows and columns
    hidden: true
    given:
      s: |-
        ###### ####
        #   #     #
        ### ##### #
        # # #     #
        # # # ### #
        #     #   #
        # #########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((1, 1))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((1, 9))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls
      - run: maze.numberWalls((5, 1))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((5, 9))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls

  - id: walls-hidden-07
    about: Cells next to an entryway on the left and on the right.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: "\
         #######\n\
         # #   #\n\
        \  # ###\n\
         #      \n\
         # ### #\n\
         # #   #\n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((2, 1))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 5))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls

  - id: walls-hidden-08
    about: Columns beyond the number of rows.
    topic: numberWalls in the furthest rows and columns
    hidden: true
    given:
      s: |-
        ##### #########
        #     # #     #
        # ##### # ### #
        #           # #
        ############# #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((3, 11))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((3, 9))
        any_of:
          - returns: "1"
          - {prints: "1", original_only: true}
        marks: walls

  - id: walls-hidden-09
    about: Rows beyond the number of columns.
    topic: numberWalls in the furthest rows and columns
    hidden: true
    given:
      s: |-
        ### #
        # # #
        # # #
        #   #
        # # #
        # # #
        # # #
        # # #
        # ###
        #   #
        # ###
        #   #
        ### #
        #   #
        ## ##
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((13, 1))
        any_of:
          - returns: "3"
          - {prints: "3", original_only: true}
        marks: walls
      - run: maze.numberWalls((8, 1))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls

  - id: walls-hidden-10
    about: The one cell inside the smallest maze.
    topic: numberWalls in the furthest rows and columns
    hidden: true
    given:
      s: |-
        # #
        # #
        # #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.numberWalls((1, 1))
        any_of:
          - returns: "2"
          - {prints: "2", original_only: true}
        marks: walls

  - id: walls-hidden-11
    about: A cell that was filled counts as a wall.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: numberWalls after a change
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        # #   #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-45 |-
              before = maze.numberWalls((3, 4))
              maze.setCell((3, 3), '#')
              [before, maze.numberWalls((3, 4))]
            returns: "[2, 3]"
          - run: *by-setCell-45
            prints: "2\n3"
            original_only: true
          - run: &by-data-45 |-
              maze = PerfectMaze(s)
              before = maze.numberWalls((3, 4))
              maze.data[3][3] = '#'
              [before, maze.numberWalls((3, 4))]
            returns: "[2, 3]"
          - run: *by-data-45
            prints: "2\n3"
            original_only: true
        marks: walls

  - id: walls-hidden-12
    about: A wall that was opened no longer counts.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: numberWalls after a change
    hidden: true
    given:
      s: |-
        # #####
        #     #
        ##### #
        ##### #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-46 |-
              before = maze.numberWalls((1, 3))
              maze.setCell((2, 3), ' ')
              [before, maze.numberWalls((1, 3))]
            returns: "[2, 1]"
          - run: *by-setCell-46
            prints: "2\n1"
            original_only: true
          - run: &by-data-46 |-
              maze = PerfectMaze(s)
              before = maze.numberWalls((1, 3))
              maze.data[2][3] = ' '
              [before, maze.numberWalls((1, 3))]
            returns: "[2, 1]"
          - run: *by-data-46
            prints: "2\n1"
            original_only: true
        marks: walls

  - id: walls-hidden-13
    about: An open cell that has been walled in.
    topic: numberWalls after a change
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        # #   #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-2 |-
              maze.setCell((3, 4), '#')
              maze.numberWalls((3, 3))
            returns: "4"
          - run: *by-setCell-2
            prints: "4"
            original_only: true
          - run: &by-data-2 |-
              maze = PerfectMaze(s)
              maze.data[3][4] = '#'
              maze.numberWalls((3, 3))
            returns: "4"
          - run: *by-data-2
            prints: "4"
            original_only: true
        marks: walls

  - id: walls-hidden-14
    about: The count is of this maze, not of the last one built.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        #### ##
        # #   #
        # # # #
        #   # #
        ##### #
        #     #
        ##### #
      s2: |-
        ##### #
        #     #
        # # # #
        # # # #
        # #####
        # #   #
        # # # #
        #   # #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - any_of:
          - run: &ask-3 maze.numberWalls((1, 4))
            returns: "1"
          - run: *ask-3
            prints: "1"
            original_only: true
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'##### #'"
        marks: walls
