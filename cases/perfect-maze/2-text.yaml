# __str__. The header may give rows or columns first, since the exercise's only example is square.
# A change is made with setCell or, failing that, in `data`: a broken setCell is paid for under `cells`.
cases:
  - id: text-square
    about: The header, then the rows, with no final newline.
    hint: __str__ returns the text and prints nothing. Newlines go between the lines only.
    given:
      s: |-
        # ###
        #   #
        ### #
        #   #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        returns: |-
          ('5 x 5 maze:\n'
           '# ###\n'
           '#   #\n'
           '### #\n'
           '#   #\n'
           '# ###')
        marks: text

  - id: text-wide
    about: The header of a maze that is not square gives both sizes.
    why: Either order is accepted, since the exercise's only example is square.
    given:
      s: |-
        # #####
        #     #
        ##### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: "'3 x 7 maze:\\n# #####\\n#     #\\n##### #'"
          - returns: "'7 x 3 maze:\\n# #####\\n#     #\\n##### #'"
        marks: text

  - id: text-after-change
    about: The text shows the maze as it is now.
    hint: Every method works on the maze as it is now, with all changes so far.
    given:
      s: |-
        ### ###
        #     #
        # ### #
        #   # #
        ### ###
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-1 |-
              maze.setCell((3, 5), '#')
              maze.__str__()
            returns: &rows-1 |-
              ('5 x 7 maze:\n'
               '### ###\n'
               '#     #\n'
               '# ### #\n'
               '#   ###\n'
               '### ###')
          - run: *by-setCell-1
            returns: &turned-1 |-
              ('7 x 5 maze:\n'
               '### ###\n'
               '#     #\n'
               '# ### #\n'
               '#   ###\n'
               '### ###')
          - run: &by-data-1 |-
              maze = PerfectMaze(s)
              maze.data[3][5] = '#'
              maze.__str__()
            returns: *rows-1
          - run: *by-data-1
            returns: *turned-1
        marks: text

  - id: text-asked-twice
    about: Asking changes nothing, so the text stays the same.
    hint: Asking for the text leaves the maze as it is.
    given:
      s: |-
        # ###
        #   #
        # # #
        # # #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: |-
          maze.__str__()
          maze.__str__()
        returns: |-
          ('5 x 5 maze:\n'
           '# ###\n'
           '#   #\n'
           '# # #\n'
           '# # #\n'
           '### #')
        marks: text

  - id: text-hidden-01
    about: The smallest maze there is.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        # #
        # #
        # #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        returns: "'3 x 3 maze:\\n# #\\n# #\\n# #'"
        marks: text

  - id: text-hidden-02
    about: More rows than columns.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        ## ##
        #   #
        # # #
        # # #
        # # #
        # # #
        ### #
        #   #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: |-
              ('9 x 5 maze:\n'
               '## ##\n'
               '#   #\n'
               '# # #\n'
               '# # #\n'
               '# # #\n'
               '# # #\n'
               '### #\n'
               '#   #\n'
               '### #')
          - returns: |-
              ('5 x 9 maze:\n'
               '## ##\n'
               '#   #\n'
               '# # #\n'
               '# # #\n'
               '# # #\n'
               '# # #\n'
               '### #\n'
               '#   #\n'
               '### #')
        marks: text

  - id: text-hidden-03
    about: A single row inside the border.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        ### #######
        #         #
        ####### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: |-
              ('3 x 11 maze:\n'
               '### #######\n'
               '#         #\n'
               '####### ###')
          - returns: |-
              ('11 x 3 maze:\n'
               '### #######\n'
               '#         #\n'
               '####### ###')
        marks: text

  - id: text-hidden-04
    about: An even number of rows and of columns.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        ### ######
        # #      #
        #   ## # #
        # # # ## #
        #  #     #
        ###### ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: |-
              ('6 x 10 maze:\n'
               '### ######\n'
               '# #      #\n'
               '#   ## # #\n'
               '# # # ## #\n'
               '#  #     #\n'
               '###### ###')
          - returns: |-
              ('10 x 6 maze:\n'
               '### ######\n'
               '# #      #\n'
               '#   ## # #\n'
               '# # # ## #\n'
               '#  #     #\n'
               '###### ###')
        marks: text

  - id: text-hidden-05
    about: Both sizes have two digits.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        ####### #######
        #     #       #
        # # ######### #
        # #   #       #
        # # ### ### # #
        # #     #   # #
        # # ### # # # #
        # #   # # # # #
        # ##### ##### #
        #     #   #   #
        ############# #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: |-
              ('11 x 15 maze:\n'
               '####### #######\n'
               '#     #       #\n'
               '# # ######### #\n'
               '# #   #       #\n'
               '# # ### ### # #\n'
               '# #     #   # #\n'
               '# # ### # # # #\n'
               '# #   # # # # #\n'
               '# ##### ##### #\n'
               '#     #   #   #\n'
               '############# #')
          - returns: |-
              ('15 x 11 maze:\n'
               '####### #######\n'
               '#     #       #\n'
               '# # ######### #\n'
               '# #   #       #\n'
               '# # ### ### # #\n'
               '# #     #   # #\n'
               '# # ### # # # #\n'
               '# #   # # # # #\n'
               '# ##### ##### #\n'
               '#     #   #   #\n'
               '############# #')
        marks: text

  - id: text-hidden-06
    about: A square maze of another size than the example.
    topic: the text of mazes of other sizes
    hidden: true
    given:
      s: |-
        ## ######
        #       #
        ##### # #
        #   # # #
        # # ### #
        # #     #
        # # #####
        # #     #
        ### #####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        returns: |-
          ('9 x 9 maze:\n'
           '## ######\n'
           '#       #\n'
           '##### # #\n'
           '#   # # #\n'
           '# # ### #\n'
           '# #     #\n'
           '# # #####\n'
           '# #     #\n'
           '### #####')
        marks: text

  - id: text-hidden-07
    about: Rows that start or end with a space keep it.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: "\
         #######\n\
         #   # #\n\
         # ### #\n\
        \       \n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.__str__()
        any_of:
          - returns: |-
              ('5 x 7 maze:\n'
               '#######\n'
               '#   # #\n'
               '# ### #\n'
               '       \n'
               '#######')
          - returns: |-
              ('7 x 5 maze:\n'
               '#######\n'
               '#   # #\n'
               '# ### #\n'
               '       \n'
               '#######')
        marks: text

  - id: text-hidden-08
    about: Asking for the text before a change neither freezes it nor stops the change.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: the text after a change
    hidden: true
    given:
      s: |-
        # ###
        # # #
        # # #
        #   #
        # # #
        # # #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-41 |-
              maze.__str__()
              maze.setCell((5, 3), '#')
              maze.__str__()
            returns: &rows-41 |-
              ('7 x 5 maze:\n'
               '# ###\n'
               '# # #\n'
               '# # #\n'
               '#   #\n'
               '# # #\n'
               '# ###\n'
               '# ###')
          - run: *by-setCell-41
            returns: &turned-41 |-
              ('5 x 7 maze:\n'
               '# ###\n'
               '# # #\n'
               '# # #\n'
               '#   #\n'
               '# # #\n'
               '# ###\n'
               '# ###')
          - run: &by-data-41 |-
              maze = PerfectMaze(s)
              maze.__str__()
              maze.data[5][3] = '#'
              maze.__str__()
            returns: *rows-41
          - run: *by-data-41
            returns: *turned-41
        marks: text

  - id: text-hidden-09
    about: A wall that was opened shows as a space.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: the text after a change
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
          - run: &by-setCell-3 |-
              maze.setCell((2, 1), ' ')
              maze.__str__()
            returns: &rows-3 |-
              ('5 x 7 maze:\n'
               '# #####\n'
               '#     #\n'
               '# ### #\n'
               '##### #\n'
               '##### #')
          - run: *by-setCell-3
            returns: &turned-3 |-
              ('7 x 5 maze:\n'
               '# #####\n'
               '#     #\n'
               '# ### #\n'
               '##### #\n'
               '##### #')
          - run: &by-data-3 |-
              maze = PerfectMaze(s)
              maze.data[2][1] = ' '
              maze.__str__()
            returns: *rows-3
          - run: *by-data-3
            returns: *turned-3
        marks: text

  - id: text-hidden-10
    about: A change to the last row shows too.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: the text after a change
    hidden: true
    given:
      s: |-
        ### #
        #   #
        # # #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-4 |-
              maze.setCell((3, 1), '#')
              maze.__str__()
            returns: &rows-4 |-
              ('4 x 5 maze:\n'
               '### #\n'
               '#   #\n'
               '# # #\n'
               '#####')
          - run: *by-setCell-4
            returns: &turned-4 |-
              ('5 x 4 maze:\n'
               '### #\n'
               '#   #\n'
               '# # #\n'
               '#####')
          - run: &by-data-4 |-
              maze = PerfectMaze(s)
              maze.data[3][1] = '#'
              maze.__str__()
            returns: *rows-4
          - run: *by-data-4
            returns: *turned-4
        marks: text

  - id: text-hidden-11
    about: A change far along a row shows too.
    hint: Every method works on the maze as it is now, with all changes so far.
    topic: the text after a change
    hidden: true
    given:
      s: |-
        # #########
        #         #
        # ##### # #
        # #     # #
        # #########
    steps:
      - run: maze = PerfectMaze(s)
      - any_of:
          - run: &by-setCell-5 |-
              maze.setCell((3, 9), '#')
              maze.__str__()
            returns: &rows-5 |-
              ('5 x 11 maze:\n'
               '# #########\n'
               '#         #\n'
               '# ##### # #\n'
               '# #     ###\n'
               '# #########')
          - run: *by-setCell-5
            returns: &turned-5 |-
              ('11 x 5 maze:\n'
               '# #########\n'
               '#         #\n'
               '# ##### # #\n'
               '# #     ###\n'
               '# #########')
          - run: &by-data-5 |-
              maze = PerfectMaze(s)
              maze.data[3][9] = '#'
              maze.__str__()
            returns: *rows-5
          - run: *by-data-5
            returns: *turned-5
        marks: text

  - id: text-hidden-12
    about: A wide and a tall maze give their sizes in the same order.
    why: Rows or columns may come first, but the same one in every maze.
    hint: The header gives the two sizes in the same order for every maze.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        ### ###
        #     #
        # ### #
        # #####
      s2: |-
        # ###
        #   #
        ### #
        #   #
        # ###
        #   #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - any_of:
          - run: &ask-42 f'{other.__str__()}\n{maze.__str__()}'
            returns: |-
              ('7 x 5 maze:\n'
               '# ###\n'
               '#   #\n'
               '### #\n'
               '#   #\n'
               '# ###\n'
               '#   #\n'
               '### #\n'
               '4 x 7 maze:\n'
               '### ###\n'
               '#     #\n'
               '# ### #\n'
               '# #####')
          - run: *ask-42
            returns: |-
              ('5 x 7 maze:\n'
               '# ###\n'
               '#   #\n'
               '### #\n'
               '#   #\n'
               '# ###\n'
               '#   #\n'
               '### #\n'
               '7 x 4 maze:\n'
               '### ###\n'
               '#     #\n'
               '# ### #\n'
               '# #####')
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'### #'"
        marks: text

  - id: text-hidden-13
    about: The header gives this maze's size, not that of the last one built.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        # #####
        #     #
        # #####
        #     #
        # #####
      s2: |-
        ### ###
        #     #
        # # # #
        # # # #
        ##### #
        # #   #
        # # # #
        #   # #
        ## ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - any_of:
          - run: &ask-6 maze.__str__()
            returns: |-
              ('5 x 7 maze:\n'
               '# #####\n'
               '#     #\n'
               '# #####\n'
               '#     #\n'
               '# #####')
          - run: *ask-6
            returns: |-
              ('7 x 5 maze:\n'
               '# #####\n'
               '#     #\n'
               '# #####\n'
               '#     #\n'
               '# #####')
          # Mazes that share one list lose marks for it under `data` alone.
          - run: |-
              assert maze.data is other.data
              ''.join(maze.data[-1])
            returns: "'## ####'"
        marks: text
