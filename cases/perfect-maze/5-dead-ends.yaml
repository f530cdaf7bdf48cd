# firstThreeWalls. An empty method returns None too, so None earns marks only beside a position.
# A change is made with setCell or, failing that, in `data`: a broken setCell is paid for under `cells`.
cases:
  - id: dead-end-single
    about: The only dead end, as a tuple (row, column).
    given:
      s: |-
        # ###
        #   #
        # # #
        # ###
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (2, 3)
          - {prints: "(2, 3)", original_only: true}
        marks: dead-ends

  - id: dead-end-row-by-row
    about: Of several dead ends, the one in the highest row comes first.
    hint: The first dead end is the highest one, and of those in one row the leftmost.
    given:
      s: |-
        ### ###
        #     #
        # # ###
        # # # #
        ###   #
        ### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 5)
          - {prints: "(1, 5)", original_only: true}
        marks: dead-ends

  - id: dead-end-not-a-wall
    about: A wall with three walls around it is no dead end.
    hint: A dead end is itself an open cell.
    given:
      s: |-
        # #####
        # #####
        # #####
        #   # #
        ###   #
        ### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 5)
          - {prints: "(3, 5)", original_only: true}
        marks: dead-ends

  - id: dead-end-not-an-entryway
    about: An entryway is never a dead end.
    hint: A cell of the border is never a dead end.
    given:
      s: |-
        ### ###
        #   ###
        # #####
        #   # #
        # #   #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 5)
          - {prints: "(3, 5)", original_only: true}
        marks: dead-ends

  - id: dead-end-then-none
    about: Once the last dead end is filled, the answer is None.
    hint: Where there is no dead end, the answer is None.
    given:
      s: |-
        # #####
        # #####
        #  ####
        # #####
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-1 |-
              before = maze.firstThreeWalls()
              maze.setCell((2, 2), '#')
              [before, maze.firstThreeWalls()]
            returns: "[(2, 2), None]"
          - run: *by-setCell-1
            prints: "(2, 2)\nNone"
            original_only: true
          - run: *by-setCell-1
            prints: "(2, 2)"
            original_only: true
          - run: &by-data-1 |-
              maze = PerfectMaze(s)
              before = maze.firstThreeWalls()
              maze.data[2][2] = '#'
              [before, maze.firstThreeWalls()]
            returns: "[(2, 2), None]"
          - run: *by-data-1
            prints: "(2, 2)\nNone"
            original_only: true
          - run: *by-data-1
            prints: "(2, 2)"
            original_only: true
        marks: dead-ends

  - id: dead-end-after-fill
    about: Filling a dead end makes its neighbour one.
    hint: Every method works on the maze as it is now, with all changes so far.
    given:
      s: |-
        # #######
        #       #
        # ##### #
        #     # #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-2 |-
              maze.setCell((3, 5), '#')
              maze.firstThreeWalls()
            returns: (3, 4)
          - run: *by-setCell-2
            prints: "(3, 4)"
            original_only: true
          - run: &by-data-2 |-
              maze = PerfectMaze(s)
              maze.data[3][5] = '#'
              maze.firstThreeWalls()
            returns: (3, 4)
          - run: *by-data-2
            prints: "(3, 4)"
            original_only: true
        marks: dead-ends

  - id: dead-end-none
    about: A maze that is all route has no dead end.
    why: Unscored, since an empty method passes it.
    given:
      s: |-
        # ###
        #   #
        ### #
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: None
          - {prints: "None", original_only: true}

  - id: dead-end-bottom-right
    about: The very last cell off the border.
    hint: The last row and column off the border can hold a dead end too.
    given:
      s: |-
        ### #
        #   #
        # ###
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 3)
          - {prints: "(3, 3)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-01
    about: The very first cell off the border.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        ##### ###
        #   #   #
        ### # # #
        #   # # #
        # ##### #
        #       #
        ## ######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 1)
          - {prints: "(1, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-02
    about: The last column off the border.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        #### ####
        #       #
        # ### ###
        #   #   #
        ### #####
        #       #
        ####### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 7)
          - {prints: "(1, 7)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-03
    about: The last row off the border.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        # #####
        # #   #
        # # # #
        #   # #
        ##### #
        #     #
        ### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (5, 1)
          - {prints: "(5, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-04
    about: The first dead end points up.
    topic: dead ends that face each way
    hidden: true
    given:
      s: |-
        # #######
        #       #
        ####### #
        #     # #
        # ### # #
        # # #   #
        # # # ###
        # #     #
        #### ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (5, 3)
          - {prints: "(5, 3)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-05
    about: The first dead end points down.
    topic: dead ends that face each way
    hidden: true
    given:
      s: |-
        # #######
        #       #
        # ### # #
        # #   # #
        ##### # #
        #     # #
        # ### # #
        # #   # #
        ##### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 1)
          - {prints: "(3, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-06
    about: The first dead end points left.
    topic: dead ends that face each way
    hidden: true
    given:
      s: |-
        # #######
        # #   # #
        # ### # #
        #     # #
        # # ### #
        # # #   #
        # ##### #
        #       #
        ## ######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 3)
          - {prints: "(1, 3)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-07
    about: The first dead end points right.
    topic: dead ends that face each way
    hidden: true
    given:
      s: |-
        ####### #
        #       #
        # # # ###
        # # #   #
        # # # ###
        # # #   #
        ### # # #
        #   # # #
        ## ######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 7)
          - {prints: "(3, 7)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-08
    about: Of several dead ends in one row, the leftmost comes first.
    topic: which dead end comes first
    hidden: true
    given:
      s: |-
        # ###########
        #         # #
        # ######### #
        #       #   #
        ### ####### #
        #           #
        ########### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 9)
          - {prints: "(1, 9)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-09
    about: A dead end further left but lower down comes later.
    topic: which dead end comes first
    hidden: true
    given:
      s: |-
        ######### #
        #         #
        # ##### ###
        #     #   #
        # ### #####
        #   #     #
        ### # # ###
        #   # #   #
        ## ########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (3, 9)
          - {prints: "(3, 9)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-10
    about: A column beyond the number of rows.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        ############## ##
        #     #     #   #
        # ### # # ##### #
        #   #   #       #
        ############# ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 11)
          - {prints: "(1, 11)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-11
    about: A row beyond the number of columns.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        # ###
        #   #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        # # #
        ### #
        #   #
        ### #
        #   #
        ## ##
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (9, 1)
          - {prints: "(9, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-12
    about: An even row and column, in a maze with thick walls.
    topic: which dead end comes first
    hidden: true
    given:
      s: |-
        ####### ##
        #        #
        # ## # # #
        #   # #  #
        # #   ####
        # # #    #
        # #  # # #
        #### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (2, 4)
          - {prints: "(2, 4)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-13
    about: A single row inside the border.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        # # #######
        #        ##
        ###########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (1, 8)
          - {prints: "(1, 8)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-14
    about: A single column inside the border.
    topic: a dead end in the furthest rows and columns
    hidden: true
    given:
      s: |-
        # #
        # #
          #
        # #
        # #
        # #
        # #
        ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (6, 1)
          - {prints: "(6, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-15
    about: Entryways on the left come before the first dead end.
    hint: A cell of the border is never a dead end.
    topic: cells that only look like dead ends
    hidden: true
    given:
      s: |-
        #######
        #     #
        # # # #
          # # #
        ### # #
            # #
        ### # #
        #   # #
        #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (7, 1)
          - {prints: "(7, 1)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-16
    about: Entryways on the right come before the first dead end.
    hint: A cell of the border is never a dead end.
    topic: cells that only look like dead ends
    hidden: true
    given:
      s: "\
         #########\n\
         #        \n\
         # #######\n\
         #       #\n\
         # ##### #\n\
         #     # #\n\
         # # # ###\n\
         # # #    \n\
         #########"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (5, 7)
          - {prints: "(5, 7)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-17
    about: Both entryways are at the top.
    hint: A cell of the border is never a dead end.
    topic: cells that only look like dead ends
    hidden: true
    given:
      s: |-
        # ##### ###
        #         #
        ######### #
        #         #
        # #########
        #         #
        ###########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (5, 9)
          - {prints: "(5, 9)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-18
    about: A larger maze, whose first dead end comes late.
    topic: which dead end comes first
    hidden: true
    given:
      s: |-
        ## ##################
        ##  #####   #########
        ### ##### # #########
        #   #     # #########
        # ### ##### #########
        # #   #####         #
        # # ############### #
        # # ############### #
        # # ############### #
        #   ############### #
        ################### #
        ###########   ###   #
        ########### # ### ###
        #       ### # #   # #
        # ##### ### # # ### #
        #  ####     #       #
        ## ##################
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (13, 19)
          - {prints: "(13, 19)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-19
    about: Asking changes nothing, so the answer stays the same.
    hint: firstThreeWalls leaves the maze as it is.
    topic: firstThreeWalls asked again, or after a change
    hidden: true
    given:
      s: |-
        ### ###
        #     #
        # # # #
        # # # #
        # # # #
        # # # #
        # # # #
        # # # #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: "[maze.firstThreeWalls(), maze.firstThreeWalls()]"
        any_of:
          - returns: "[(7, 3), (7, 3)]"
          - {prints: "(7, 3)\n(7, 3)", original_only: true}
        marks: dead-ends

  - id: dead-ends-hidden-20
    about: The next dead end can lie before the one just filled.
    topic: firstThreeWalls asked again, or after a change
    hidden: true
    given:
      s: |-
        ######### #
        #       # #
        # ##### # #
        #     # # #
        ### # ### #
        #   # #   #
        # ##### ###
        #         #
        ### #######
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-3 |-
              before = maze.firstThreeWalls()
              maze.setCell((3, 7), '#')
              [before, maze.firstThreeWalls()]
            returns: "[(3, 7), (2, 7)]"
          - run: *by-setCell-3
            prints: "(3, 7)\n(2, 7)"
            original_only: true
          - run: &by-data-3 |-
              maze = PerfectMaze(s)
              before = maze.firstThreeWalls()
              maze.data[3][7] = '#'
              [before, maze.firstThreeWalls()]
            returns: "[(3, 7), (2, 7)]"
          - run: *by-data-3
            prints: "(3, 7)\n(2, 7)"
            original_only: true
        marks: dead-ends

  - id: dead-ends-hidden-21
    about: There is none until a wall is opened.
    topic: firstThreeWalls asked again, or after a change
    hidden: true
    given:
      s: |-
        # #######
        # #######
        #       #
        ####### #
        ####### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-4 |-
              before = maze.firstThreeWalls()
              maze.setCell((3, 4), ' ')
              [before, maze.firstThreeWalls()]
            returns: "[None, (3, 4)]"
          - run: *by-setCell-4
            prints: "None\n(3, 4)"
            original_only: true
          - run: *by-setCell-4
            prints: "(3, 4)"
            original_only: true
          - run: &by-data-4 |-
              maze = PerfectMaze(s)
              before = maze.firstThreeWalls()
              maze.data[3][4] = ' '
              [before, maze.firstThreeWalls()]
            returns: "[None, (3, 4)]"
          - run: *by-data-4
            prints: "None\n(3, 4)"
            original_only: true
          - run: *by-data-4
            prints: "(3, 4)"
            original_only: true
        marks: dead-ends

  - id: dead-ends-hidden-22
    about: None is left in a maze entered from the sides.
    hint: A cell of the border is never a dead end.
    topic: cells that only look like dead ends
    hidden: true
    given:
      s: "\
         #######\n\
        \    ###\n\
         ### ###\n\
         ###    \n\
         #### ##\n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-5 |-
              before = maze.firstThreeWalls()
              maze.setCell((4, 4), '#')
              [before, maze.firstThreeWalls()]
            returns: "[(4, 4), None]"
          - run: *by-setCell-5
            prints: "(4, 4)\nNone"
            original_only: true
          - run: *by-setCell-5
            prints: "(4, 4)"
            original_only: true
          - run: &by-data-5 |-
              maze = PerfectMaze(s)
              before = maze.firstThreeWalls()
              maze.data[4][4] = '#'
              [before, maze.firstThreeWalls()]
            returns: "[(4, 4), None]"
          - run: *by-data-5
            prints: "(4, 4)\nNone"
            original_only: true
          - run: *by-data-5
            prints: "(4, 4)"
            original_only: true
        marks: dead-ends

  - id: dead-ends-hidden-23
    about: An open cell with four walls around it is no dead end.
    why: Filling (2, 5) walls in (1, 5), which leaves it four walls and not exactly three.
    topic: cells that only look like dead ends
    hidden: true
    given:
      s: |-
        # #######
        # ### ###
        # ### ###
        #       #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-6 |-
              maze.setCell((2, 5), '#')
              maze.firstThreeWalls()
            returns: (3, 7)
          - run: *by-setCell-6
            prints: "(3, 7)"
            original_only: true
          - run: &by-data-6 |-
              maze = PerfectMaze(s)
              maze.data[2][5] = '#'
              maze.firstThreeWalls()
            returns: (3, 7)
          - run: *by-data-6
            prints: "(3, 7)"
            original_only: true
        marks: dead-ends

  - id: dead-ends-hidden-24
    about: A wall opened far above and left of the last answer gives the next one.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: firstThreeWalls asked again, or after a change
    hidden: true
    given:
      s: |-
        ### #####
        ### #####
        ### #####
        ### #####
        ###     #
        ### ### #
        ### ### #
        ### #####
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-47 |-
              before = maze.firstThreeWalls()
              maze.setCell((1, 2), ' ')
              [before, maze.firstThreeWalls()]
            returns: "[(6, 7), (1, 2)]"
          - run: *by-setCell-47
            prints: "(6, 7)\n(1, 2)"
            original_only: true
          - run: &by-data-47 |-
              maze = PerfectMaze(s)
              before = maze.firstThreeWalls()
              maze.data[1][2] = ' '
              [before, maze.firstThreeWalls()]
            returns: "[(6, 7), (1, 2)]"
          - run: *by-data-47
            prints: "(6, 7)\n(1, 2)"
            original_only: true
        marks: dead-ends

  - id: dead-ends-hidden-25
    about: The search is of this maze, not of the last one built.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        # #######
        #   #   #
        ### # # #
        #   # # #
        # ### # #
        #     # #
        ##### ###
      s2: |-
        ## ######
        #       #
        # ### ###
        #   #   #
        # # ### #
        # #   # #
        ####### #
        #       #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - any_of:
          - run: &ask-7 maze.firstThreeWalls()
            returns: (5, 7)
          - run: *ask-7
            prints: "(5, 7)"
            original_only: true
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'# #######'"
        marks: dead-ends
