# findRoute. A check is earned if either `data` or getCell shows the right maze, whatever __str__ does.
# An empty method also returns and prints nothing, so that is scored only together with the route, in the
# `quiet` cases. No maze has so many open cells that one recursive call for each exhausts Python's stack.
cases:
  - id: route-one-cell
    about: One cell to fill.
    given:
      s: |-
        # ###
        #  ##
        # ###
        # ###
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-1 |-
              ['# ###',
               '# ###',
               '# ###',
               '# ###',
               '# ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(5)]
            returns: *rows-1
        marks: route

  - id: route-long-dead-end
    about: A dead end is filled all the way back to the route.
    hint: If dead ends are left, go on until there is none. Filling one can make another, also in a row already passed.
    given:
      s: |-
        # #####
        #     #
        # ### #
        # #   #
        # #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-2 |-
              ['# #####',
               '# #####',
               '# #####',
               '# #####',
               '# #####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-2
        marks: route

  - id: route-forked-dead-end
    about: A fork becomes a dead end once its branches are filled.
    hint: If dead ends are left, go on until there is none. Filling one can make another, also in a row already passed.
    given:
      s: |-
        # #######
        # # # # #
        # # # # #
        #       #
        # # ### #
        # #   # #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-3 |-
              ['# #######',
               '# #######',
               '# #######',
               '# #######',
               '# #######',
               '# #######',
               '# #######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-3
        marks: route

  - id: route-side-entryways
    about: Entryways on the left and right stay open.
    hint: If an entryway is taken for a dead end, look only at cells off the border. Index -1 is the last row or column.
    given:
      s: "\
         #######\n\
        \    # #\n\
         # # # #\n\
         # #    \n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-4 |-
              ['#######',
               '    ###',
               '### ###',
               '###    ',
               '#######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-4
        marks: route

  - id: route-wide
    about: More columns than rows.
    given:
      s: |-
        ######## ########
        #             # #
        # ##### ### ### #
        #     #   #     #
        # # # # ##### # #
        # # # #   #   # #
        ### #############
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-5 |-
              ['######## ########',
               '#        ########',
               '# ###############',
               '#   #############',
               '### #############',
               '### #############',
               '### #############']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(17)) for r in range(7)]
            returns: *rows-5
        marks: route

  - id: route-quiet
    about: findRoute fills the dead ends, returns None and prints nothing.
    given:
      s: |-
        ### #####
        #   #   #
        # # # # #
        # #   # #
        # ##### #
        #   #   #
        ##### ###
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: "[maze.findRoute(), [''.join(row) for row in maze.data]]"
            returns: &rows-6 |-
              [None,
               ['### #####',
                '### #   #',
                '### # # #',
                '###   # #',
                '####### #',
                '#####   #',
                '##### ###']]
          - run: |-
              from builtins import range
              maze = PerfectMaze(s)
              [maze.findRoute(), [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]]
            returns: *rows-6
        marks: route

  - id: route-large
    about: A maze of the largest size that is tested.
    given:
      s: |-
        ############################ ############
        # #         #           # #       #   # #
        # # ##### # # # ##### ### # ####### # # #
        # # #     #   # #               #   # # #
        # # # ### ####### ####### ### # # ##### #
        # # #   # #   # # #       #   # #       #
        # ### ##### # # ### ##### ##### ### #####
        #     #   # # #   # #   # #             #
        # ####### # ##### # ### ### ########### #
        # #       #   # #     #   #   #     # # #
        # ### ### # ### ##### # ### # # # # # # #
        # # # # #     #     # #   # # # # # # # #
        # # # # ####### ### # ### ### # # ### ###
        #     #   #   #   #     # #     #       #
        # ##### # # ##### ####### ### ##### ### #
        # # #   # # #   # #       # # #     #   #
        # # # ### # # ##### # ##### # ####### ###
        #   # # #         # # #   # #       # # #
        # ### # # ####### # # # # # # ##### # # #
        # #   # # #   #     # # #     #   # # # #
        # ### # # ### ### ### # ####### ### # # #
        #   # #   # #   # # # #       # #   # # #
        # # # ### # # ### # # ######### # ##### #
        # #     #   #     #             #       #
        ############################## ##########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-7 |-
              ['############################ ############',
               '#########   #         #####  ############',
               '######### # # ####### ##### #############',
               '#####     #   #######       #############',
               '##### ###################################',
               '##### ###################################',
               '##### ###################################',
               '#     ###################################',
               '# #######################################',
               '# #######################################',
               '# #######################################',
               '# #######################################',
               '# #######################################',
               '# #####   ###############################',
               '# ##### # ###############################',
               '# ###   # #########   ###################',
               '# ### ### ######### # ###################',
               '# ### ###         # # ###################',
               '# ### ########### # # ###################',
               '# ### ###########   # ###################',
               '# ### ############### ###################',
               '#   # ############### ###################',
               '### # ############### ###################',
               '###   ###############          ##########',
               '############################## ##########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(41)) for r in range(25)]
            returns: *rows-7
        marks: route

  - id: route-nothing-to-fill
    about: A maze that is all route stays as it is.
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
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-8 |-
              ['# ###',
               '#   #',
               '### #',
               '#   #',
               '# ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(5)]
            returns: *rows-8

  - id: route-twice
    about: A second call finds nothing to fill, and changes nothing.
    hint: A maze may have no dead end at all.
    hidden: true
    given:
      s: |-
        ### #####
        # # #   #
        # # # # #
        #   # # #
        ### # ###
        #       #
        #### ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-9 |-
              ['### #####',
               '### #####',
               '### #####',
               '### #####',
               '### #####',
               '###  ####',
               '#### ####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-9
        marks: route

  - id: route-quiet-tall
    about: findRoute returns None and prints nothing, in a tall maze.
    hidden: true
    given:
      s: |-
        ### #
        #   #
        # # #
        # # #
        # ###
        #   #
        ### #
        #   #
        # ###
        #   #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: "[maze.findRoute(), [''.join(row) for row in maze.data]]"
            returns: &rows-10 |-
              [None,
               ['### #',
                '#   #',
                '# ###',
                '# ###',
                '# ###',
                '#   #',
                '### #',
                '#   #',
                '# ###',
                '#   #',
                '### #']]
          - run: |-
              from builtins import range
              maze = PerfectMaze(s)
              [maze.findRoute(), [''.join(maze.getCell((r, c)) for c in range(5)) for r in range(11)]]
            returns: *rows-10
        marks: route

  - id: route-quiet-square
    about: findRoute returns None and prints nothing, in a square maze.
    hidden: true
    given:
      s: |-
        ##### ###
        #     # #
        ### # # #
        #   # # #
        # # # # #
        # # # # #
        # ### # #
        #   #   #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: "[maze.findRoute(), [''.join(row) for row in maze.data]]"
            returns: &rows-11 |-
              [None,
               ['##### ###',
                '###   ###',
                '### #####',
                '#   #####',
                '# #######',
                '# #######',
                '# #######',
                '# #######',
                '# #######']]
          - run: |-
              from builtins import range
              maze = PerfectMaze(s)
              [maze.findRoute(), [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(9)]]
            returns: *rows-11
        marks: route

  - id: route-tall
    about: More rows than columns.
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        #   # #
        # #####
        #     #
        # ### #
        #   # #
        ##### #
        #     #
        # # ###
        # # # #
        # ### #
        # #   #
        # ### #
        #   # #
        ### # #
        #     #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-12 |-
              ['# #####',
               '# #####',
               '# #####',
               '# #####',
               '# #####',
               '#     #',
               '##### #',
               '##### #',
               '##### #',
               '#     #',
               '# #####',
               '# #####',
               '# #####',
               '# #####',
               '# #####',
               '#   ###',
               '### ###',
               '###   #',
               '##### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(19)]
            returns: *rows-12
        marks: route

  - id: route-three-rows
    about: A single row inside the border.
    hidden: true
    given:
      s: |-
        ### #######
        #         #
        ##### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-13 |-
              ['### #######',
               '###   #####',
               '##### #####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(3)]
            returns: *rows-13
        marks: route

  - id: route-three-columns
    about: A single column inside the border.
    hidden: true
    given:
      s: "\
         ###\n\
         # #\n\
         #  \n\
         # #\n\
        \  #\n\
         # #\n\
         # #\n\
         # #\n\
         ###"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-14 |-
              ['###',
               '###',
               '#  ',
               '# #',
               '  #',
               '###',
               '###',
               '###',
               '###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(3)) for r in range(9)]
            returns: *rows-14
        marks: route

  - id: route-even-sides
    about: An even number of rows and of columns, and thick walls.
    hidden: true
    given:
      s: |-
        #### #######
        #    #   # #
        # ### ##   #
        #        # #
        ## ## # # ##
        #    ##    #
        # # #   ## #
        #  # # #   #
        ##    #  # #
        ## #########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-15 |-
              ['#### #######',
               '#    #######',
               '# ##########',
               '#  #########',
               '## #########',
               '#  #########',
               '# ##########',
               '#  #########',
               '## #########',
               '## #########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(12)) for r in range(10)]
            returns: *rows-15
        marks: route

  - id: route-even-by-odd
    about: Ragged walls, with cells that touch at a corner only.
    hidden: true
    given:
      s: |-
        # #######
        # # # # #
        #       #
        # # # ###
        #  # #  #
        ##     ##
        #  # #  #
        # ## ## #
        ##     ##
        ## # #  #
        #   #  ##
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-16 |-
              ['# #######',
               '# #######',
               '# #######',
               '# #######',
               '#  ######',
               '##   ####',
               '#### ####',
               '#### ####',
               '##   ####',
               '## ######',
               '#  ######',
               '# #######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(12)]
            returns: *rows-16
        marks: route

  - id: route-top-top
    about: Both entryways are at the top.
    hidden: true
    given:
      s: |-
        # ##### #
        #       #
        # ### # #
        # #   # #
        ### ### #
        #   #   #
        #########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-17 |-
              ['# ##### #',
               '#       #',
               '#########',
               '#########',
               '#########',
               '#########',
               '#########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-17
        marks: route

  - id: route-bottom-bottom
    about: Both entryways are at the bottom.
    hidden: true
    given:
      s: |-
        ###########
        #         #
        ### # ### #
        #   # # # #
        # ### # # #
        #   # # # #
        # ### # # #
        # #     # #
        # #### ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-18 |-
              ['###########',
               '###   #####',
               '### # #####',
               '#   # #####',
               '# ### #####',
               '# ### #####',
               '# ### #####',
               '# ###  ####',
               '# #### ####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(9)]
            returns: *rows-18
        marks: route

  - id: route-left-left
    about: Both entryways are on the left.
    hidden: true
    given:
      s: |-
        ###########
        #         #
          # ##### #
        # #     # #
        # #########
        #         #
        ### # #####
            #     #
        ###########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-19 |-
              ['###########',
               '###########',
               '  #########',
               '# #########',
               '# #########',
               '#   #######',
               '### #######',
               '    #######',
               '###########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(9)]
            returns: *rows-19
        marks: route

  - id: route-right-right
    about: Both entryways are on the right.
    hidden: true
    given:
      s: "\
         #######\n\
         #      \n\
         # ### #\n\
         # #   #\n\
         ### # #\n\
         # # # #\n\
         # # # #\n\
         #   #  \n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-20 |-
              ['#######',
               '#####  ',
               '##### #',
               '##### #',
               '##### #',
               '##### #',
               '##### #',
               '#####  ',
               '#######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(9)]
            returns: *rows-20
        marks: route

  - id: route-top-right
    about: In at the top, out on the right.
    hidden: true
    given:
      s: "\
         # #######\n\
         #   #   #\n\
         ### ### #\n\
         # # #   #\n\
         # # # ###\n\
         #        \n\
         #########"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-21 |-
              ['# #######',
               '#   #####',
               '### #####',
               '### #####',
               '### #####',
               '###      ',
               '#########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-21
        marks: route

  - id: route-left-bottom
    about: In on the left, out at the bottom.
    hidden: true
    given:
      s: |-
        ###########
        # #       #
          # ### # #
        #   #   # #
        # # # ### #
        # # # #   #
        ##### # ###
        #     #   #
        ### #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-22 |-
              ['###########',
               '###     ###',
               '  # ### ###',
               '#   #   ###',
               '##### #####',
               '##### #####',
               '##### #####',
               '###   #####',
               '### #######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(9)]
            returns: *rows-22
        marks: route

  - id: route-round-first-corner
    about: The entryways flank the top left corner, so nearly all is filled.
    hidden: true
    given:
      s: |-
        # #######
                #
        # #######
        #       #
        # # #####
        # #     #
        #########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-23 |-
              ['# #######',
               '  #######',
               '#########',
               '#########',
               '#########',
               '#########',
               '#########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-23
        marks: route

  - id: route-round-last-corner
    about: The entryways flank the bottom right corner.
    hidden: true
    given:
      s: "\
         #######\n\
         #   # #\n\
         ### # #\n\
         # #   #\n\
         # ### #\n\
         #     #\n\
         # #####\n\
         #      \n\
         ##### #"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-24 |-
              ['#######',
               '#######',
               '#######',
               '#######',
               '#######',
               '#######',
               '#######',
               '#####  ',
               '##### #']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(9)]
            returns: *rows-24
        marks: route

  - id: route-other-corners
    about: The entryways lie next to the top right and bottom left corners.
    hidden: true
    given:
      s: |-
        ######### #
        # # #     #
        # # # ### #
        # #     # #
        # ### ### #
        #   # #   #
        ### ### # #
        #       # #
        # #########
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-25 |-
              ['######### #',
               '######### #',
               '######### #',
               '######### #',
               '######### #',
               '#######   #',
               '####### ###',
               '#       ###',
               '# #########']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(9)]
            returns: *rows-25
        marks: route

  - id: route-straight-through
    about: The route is one straight line, with branches on both sides.
    hidden: true
    given:
      s: |-
        ##### #####
        #         #
        # ### ### #
        # #     # #
        ##### #####
        #         #
        ##### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-26 |-
              ['##### #####',
               '##### #####',
               '##### #####',
               '##### #####',
               '##### #####',
               '##### #####',
               '##### #####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(7)]
            returns: *rows-26
        marks: route

  - id: route-winding-dead-end
    about: One dead end winds through the whole maze, against the order of the rows.
    hint: If dead ends are left, go on until there is none. Filling one can make another, also in a row already passed.
    hidden: true
    given:
      s: |-
        # # #####################
        #                       #
        ####################### #
        #                       #
        # #######################
        #                       #
        ####################### #
        #                       #
        # #######################
        #                       #
        ####################### #
        #                       #
        # #######################
        #                       #
        ####################### #
        #                       #
        # #######################
        #                       #
        ####################### #
        #                       #
        #########################
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-27 |-
              ['# # #####################',
               '#   #####################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################',
               '#########################']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(25)) for r in range(21)]
            returns: *rows-27
        marks: route

  - id: route-winding-upwards
    about: One long dead end ends at the top.
    hint: If dead ends are left, go on until there is none. Filling one can make another, also in a row already passed.
    hidden: true
    given:
      s: |-
        ###########
        #         #
        # #########
        #         #
        ######### #
        #         #
        # #########
        #         #
        ######### #
        #         #
        # #########
        #         #
        ######### #
        #         #
        # # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-28 |-
              ['###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '###########',
               '#   #######',
               '# # #######']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(11)) for r in range(15)]
            returns: *rows-28
        marks: route

  - id: route-long-way-round
    about: The route itself winds through most of the maze.
    hidden: true
    given:
      s: |-
        ### ###########
        #   #         #
        # ##### ##### #
        #     #   #   #
        ##### # # # ###
        #     # # #   #
        ##### ### ### #
        #     #   #   #
        # ##### ##### #
        #     #   # # #
        ##### ### # # #
        #         #   #
        ########### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-29 |-
              ['### ###########',
               '#   ###       #',
               '# ##### ##### #',
               '#     #   #   #',
               '##### ### # ###',
               '##### ### #   #',
               '##### ### ### #',
               '#     #   ### #',
               '# ##### ##### #',
               '#     #   ### #',
               '##### ### ### #',
               '#####     #   #',
               '########### ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(15)) for r in range(13)]
            returns: *rows-29
        marks: route

  - id: route-many-dead-ends
    about: Many short branches.
    hidden: true
    given:
      s: |-
        ####### ###########
        #   #     #       #
        # ### ####### ### #
        #   # # #     # # #
        # ### # # # ### ###
        #         #   #   #
        # # ##### ### # # #
        # # #   # # # # # #
        # ### ##### ### ###
        #             # # #
        # ####### ### # # #
        #   # # #   # #   #
        # ### # ##### # # #
        #           #   # #
        ###### ############
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-30 |-
              ['####### ###########',
               '#####   ###########',
               '##### #############',
               '##### #############',
               '##### #############',
               '#     #############',
               '# #################',
               '# #################',
               '# #################',
               '# #################',
               '# #################',
               '# #################',
               '# #################',
               '#      ############',
               '###### ############']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(19)) for r in range(15)]
            returns: *rows-30
        marks: route

  - id: route-large-tall
    about: A large maze with more rows than columns.
    hidden: true
    given:
      s: |-
        ################## ##
        #         # # #     #
        # ### ### # # # #####
        # #     # # #       #
        # ### ##### # ##### #
        #   # # # # # #   # #
        ### ### # # # ### ###
        #   #     #         #
        # ### ### ### ##### #
        #   # # # #     #   #
        ### # # ### # # ### #
        #           # #   # #
        # ### ### ### # #####
        #   # # #   # # #   #
        # # ### ### # # ### #
        # # # # #   # #     #
        ### # # # # ####### #
        #     #   #     # # #
        ######### # ### # # #
        # # #     # # # # # #
        # # ##### # # ### # #
        #   # #   #   #   # #
        # ### ### ##### # # #
        #         #   # # # #
        # ######### ##### ###
        # #     # #       # #
        # # ##### ####### # #
        #         # #       #
        # # ####### ####### #
        # # #   #   # #   # #
        # ##### # # # # # # #
        #         #     #   #
        ############### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-31 |-
              ['################## ##',
               '###############    ##',
               '############### #####',
               '#############   #####',
               '############# #######',
               '############# #######',
               '############# #######',
               '############# #######',
               '############# #######',
               '###########   #######',
               '########### #########',
               '#########   #########',
               '######### ###########',
               '#########   #########',
               '########### #########',
               '#########   #########',
               '######### ###########',
               '######### ###########',
               '######### ###########',
               '######### ###########',
               '######### ###########',
               '######### ###########',
               '######### ###########',
               '#         ###########',
               '# ###################',
               '# ###################',
               '# ###################',
               '# ###################',
               '# ###################',
               '# #######   #########',
               '# ####### # #########',
               '#         #     #####',
               '############### #####']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(21)) for r in range(33)]
            returns: *rows-31
        marks: route

  - id: route-large-ragged
    about: A large maze with thick walls.
    hidden: true
    given:
      s: |-
        ############### ##########
        #    #   #   #           #
        ## ## # # # #  # # # # # #
        #           # # # # # # ##
        # # # ## ##             ##
        #  #   #  # # # ### # #  #
        # # # ## #   #     ##  # #
        #    #    # # # # #  # # #
        # ## # ## #   # #  # ### #
        #   ####   # #   #      ##
        # ## #  # #  # #  # # ## #
        #      ##  #  ## #  #    #
        ## # #   ## ##  ## ## ####
        #   #  #       ## #  ##  #
        ### ### # ## #      #   ##
        #       #   # ### # # ####
        # # ## #  ##     # #    ##
        # #   ###    # #     ##  #
        # # #  #  # #   # ##   # #
        # ########################
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-32 |-
              ['############### ##########',
               '##############  ##########',
               '#############  ###########',
               '#           # ############',
               '# #########   ############',
               '# ########################',
               '# ########################',
               '# ########################',
               '# ########################',
               '# ########################',
               '# ########################',
               '#  #######################',
               '## #######################',
               '##  ######################',
               '### ######################',
               '#   ######################',
               '# ########################',
               '# ########################',
               '# ########################',
               '# ########################']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(26)) for r in range(20)]
            returns: *rows-32
        marks: route

  - id: route-two-mazes
    about: Solving one maze leaves nothing behind that upsets the next.
    hint: If one maze alone is right, look for something kept in the class or in a global, and not on self.
    hidden: true
    given:
      s: |-
        ### #####
        #     # #
        # # ### #
        # # #   #
        ### # # #
        #     # #
        ##### ###
      s2: |-
        # #######
        # #   # #
        # # # # #
        #   #   #
        ####### #
        #   #   #
        ### # ###
        #   #   #
        # ##### #
        #       #
        ### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - run: other.findRoute()
        returns: None
      - run: maze.findRoute()
        returns: None
      - any_of:
          - run: "[''.join(row) for row in maze.data]"
            returns: &rows-33 |-
              ['### #####',
               '### #####',
               '### #####',
               '### #####',
               '### #####',
               '###   ###',
               '##### ###']
          - run: |-
              from builtins import range
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-33
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'### #####'"
        marks: route
