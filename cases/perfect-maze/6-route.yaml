# findRoute. A check is earned if either `data` or getCell shows the right maze, whatever __str__ does.
# An empty method also returns and prints nothing, so that is scored only together with the route, in three
# cases. No maze has so many open cells that one recursive call for each exhausts Python's stack.
cases:
  # It counts for `text`, but stands here so that an endless findRoute cuts no other criterion short.
  - id: text-hidden-14
    about: The text shows what findRoute fills.
    why: The one dead end is filled in `data` or, failing that, by findRoute, so a broken findRoute costs nothing here.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: the text after a change
    hidden: true
    given:
      s: |-
        ### ###
        ###   #
        ##### #
        ####  #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-data-51 |-
              maze.__str__()
              maze.data[3][4] = '#'
              maze.__str__()
            returns: &rows-51 |-
              ('5 x 7 maze:\n'
               '### ###\n'
               '###   #\n'
               '##### #\n'
               '##### #\n'
               '##### #')
          - run: *by-data-51
            returns: &turned-51 |-
              ('7 x 5 maze:\n'
               '### ###\n'
               '###   #\n'
               '##### #\n'
               '##### #\n'
               '##### #')
          - run: &by-route-51 |-
              maze = PerfectMaze(s)
              maze.__str__()
              maze.findRoute()
              maze.__str__()
            returns: *rows-51
          - run: *by-route-51
            returns: *turned-51
        marks: text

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
    hint: findRoute goes on until no dead end is left. Filling one can make another.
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
    hint: findRoute goes on until no dead end is left. Filling one can make another.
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
    hint: A cell of the border is never a dead end.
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

  - id: route-hidden-01
    about: A second call finds nothing to fill, and changes nothing.
    hint: A maze may have no dead end at all.
    topic: findRoute called again, or after a change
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

  - id: route-hidden-02
    about: findRoute returns None and prints nothing, in a tall maze.
    topic: what findRoute returns and prints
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

  - id: route-hidden-03
    about: findRoute returns None and prints nothing, in a square maze.
    topic: what findRoute returns and prints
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

  - id: route-hidden-04
    about: More rows than columns.
    topic: findRoute in mazes of other shapes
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

  - id: route-hidden-05
    about: A single row inside the border.
    topic: findRoute in mazes of other shapes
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

  - id: route-hidden-06
    about: A single column inside the border.
    topic: findRoute in mazes of other shapes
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

  - id: route-hidden-07
    about: An even number of rows and of columns, and thick walls.
    topic: findRoute in mazes of other shapes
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

  - id: route-hidden-08
    about: Ragged walls, with cells that touch at a corner only.
    topic: findRoute in mazes of other shapes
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

  - id: route-hidden-09
    about: Both entryways are at the top.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-10
    about: Both entryways are at the bottom.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-11
    about: Both entryways are on the left.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-12
    about: Both entryways are on the right.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-13
    about: In at the top, out on the right.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-14
    about: In on the left, out at the bottom.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-15
    about: The entryways flank the top left corner, so nearly all is filled.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-16
    about: The entryways flank the bottom right corner.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-17
    about: The entryways lie next to the top right and bottom left corners.
    topic: findRoute with entryways on any side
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

  - id: route-hidden-18
    about: The route is one straight line, with branches on both sides.
    topic: long corridors and many branches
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

  - id: route-hidden-19
    about: One dead end winds through the whole maze, against the order of the rows.
    hint: findRoute goes on until no dead end is left. Filling one can make another.
    topic: long corridors and many branches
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

  - id: route-hidden-20
    about: One long dead end ends at the top.
    hint: findRoute goes on until no dead end is left. Filling one can make another.
    topic: long corridors and many branches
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

  - id: route-hidden-21
    about: The route itself winds through most of the maze.
    topic: long corridors and many branches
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

  - id: route-hidden-22
    about: Many short branches.
    topic: long corridors and many branches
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

  - id: route-hidden-23
    about: A large maze with more rows than columns.
    topic: findRoute in a large maze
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

  - id: route-hidden-24
    about: A large maze with thick walls.
    topic: findRoute in a large maze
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

  - id: route-hidden-25
    about: Dead ends that were opened after the maze was built are filled too.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: findRoute called again, or after a change
    hidden: true
    given:
      s: |-
        # #######
        #       #
        # ##### #
        # #######
        # #######
        #     ###
        ##### ###
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: |-
              maze.setCell((3, 2), ' ')
              maze.setCell((3, 3), ' ')
              maze.setCell((4, 5), ' ')
              maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: &rows-48 |-
              ['# #######',
               '# #######',
               '# #######',
               '# #######',
               '# #######',
               '#     ###',
               '##### ###']
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.setCell((3, 2), ' ')
              maze.setCell((3, 3), ' ')
              maze.setCell((4, 5), ' ')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-48
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.setCell((3, 2), ' ')
              maze.setCell((3, 3), ' ')
              maze.setCell((4, 5), ' ')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-48
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.data[3][2] = ' '
              maze.data[3][3] = ' '
              maze.data[4][5] = ' '
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-48
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.data[3][2] = ' '
              maze.data[3][3] = ' '
              maze.data[4][5] = ' '
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(9)) for r in range(7)]
            returns: *rows-48
        marks: route

  - id: route-hidden-26
    about: One wall is opened and the old route is closed, so the route takes another way.
    why: After both changes the maze is perfect again, with the same entryways.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: findRoute called again, or after a change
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
              maze.setCell((3, 4), ' ')
              maze.setCell((1, 3), '#')
              maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: &rows-49 |-
              ['# #####',
               '# #####',
               '# #####',
               '#     #',
               '##### #']
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.setCell((3, 4), ' ')
              maze.setCell((1, 3), '#')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-49
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.setCell((3, 4), ' ')
              maze.setCell((1, 3), '#')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-49
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.data[3][4] = ' '
              maze.data[1][3] = '#'
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-49
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              maze.data[3][4] = ' '
              maze.data[1][3] = '#'
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(5)]
            returns: *rows-49
        marks: route

  - id: route-hidden-27
    about: A solved maze can be changed, and solved again.
    why: The changes move a bend of the route and open a dead end, which leaves a perfect maze.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: findRoute called again, or after a change
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # ### #
        # ### #
        # ##  #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: |-
              maze.findRoute()
              maze.setCell((2, 4), ' ')
              maze.setCell((1, 5), '#')
              maze.setCell((3, 4), ' ')
              maze.setCell((2, 5), '#')
              maze.setCell((2, 1), ' ')
              maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: &rows-50 |-
              ['# #####',
               '#    ##',
               '#### ##',
               '####  #',
               '##### #',
               '##### #']
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              maze.setCell((2, 4), ' ')
              maze.setCell((1, 5), '#')
              maze.setCell((3, 4), ' ')
              maze.setCell((2, 5), '#')
              maze.setCell((2, 1), ' ')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-50
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              maze.setCell((2, 4), ' ')
              maze.setCell((1, 5), '#')
              maze.setCell((3, 4), ' ')
              maze.setCell((2, 5), '#')
              maze.setCell((2, 1), ' ')
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(6)]
            returns: *rows-50
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              maze.data[2][4] = ' '
              maze.data[1][5] = '#'
              maze.data[3][4] = ' '
              maze.data[2][5] = '#'
              maze.data[2][1] = ' '
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(row) for row in maze.data]
            returns: *rows-50
          - run: |-
              import contextlib, io
              from builtins import range
              maze = PerfectMaze(s)
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              maze.data[2][4] = ' '
              maze.data[1][5] = '#'
              maze.data[3][4] = ' '
              maze.data[2][5] = '#'
              maze.data[2][1] = ' '
              with contextlib.redirect_stdout(io.StringIO()): maze.findRoute()
              [''.join(maze.getCell((r, c)) for c in range(7)) for r in range(6)]
            returns: *rows-50
        marks: route

  - id: route-hidden-28
    about: Solving one maze leaves nothing behind that upsets the next.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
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
