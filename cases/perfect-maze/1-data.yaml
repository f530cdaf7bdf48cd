# The constructor. Only these cases ask that `data` is a list of lists of characters.
cases:
  - id: data-small
    about: data is a list of rows, and each row is a list of single characters.
    hint: A row is a list such as ['#', ' ', '#'].
    given:
      s: |-
        # ###
        #   #
        ### #
        #   #
        # ###
    steps:
      - run: |-
          maze = PerfectMaze(s)
          maze.data
        returns: |-
          [['#', ' ', '#', '#', '#'],
           ['#', ' ', ' ', ' ', '#'],
           ['#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', '#', '#']]
        marks: data

  - id: data-side-entryways
    about: Spaces at the start and end of a line are cells too.
    hint: A space at the start or the end of a line is a cell like any other.
    given:
      s: "\
         #######\n\
        \    # #\n\
         # # # #\n\
         # #    \n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#'],
           [' ', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', ' '],
           ['#', '#', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-two-mazes
    about: Building a second maze leaves the first as it was.
    hint: Each maze has cells of its own, which no other maze changes.
    given:
      s: |-
        ### ###
        #   # #
        ### # #
        #     #
        ##### #
      s2: |-
        # ###
        #   #
        # # #
        # # #
        # # #
        # # #
        ### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s2)
      - run: maze.data
        returns: |-
          [['#', '#', '#', ' ', '#', '#', '#'],
           ['#', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', '#', '#', ' ', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', '#', '#', '#', '#', ' ', '#']]
        marks: data

  - id: data-hidden-01
    about: The smallest maze there is.
    topic: data for mazes of other sizes
    hidden: true
    given:
      s: |-
        # #
        # #
        # #
    steps:
      - run: |-
          maze = PerfectMaze(s)
          maze.data
        returns: |-
          [['#', ' ', '#'],
           ['#', ' ', '#'],
           ['#', ' ', '#']]
        marks: data

  - id: data-hidden-02
    about: More columns than rows.
    topic: data for mazes of other sizes
    hidden: true
    given:
      s: |-
        ######## ##
        # #   #   #
        # # ### ###
        #         #
        ######### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#', '#', ' ', '#', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', '#', '#', '#', ' ', '#', '#', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', '#', '#', '#', '#', '#', '#', '#', '#', ' ', '#']]
        marks: data

  - id: data-hidden-03
    about: More rows than columns.
    topic: data for mazes of other sizes
    hidden: true
    given:
      s: |-
        # ###
        #   #
        # # #
        # # #
        # ###
        #   #
        ### #
        #   #
        # # #
        # # #
        # ###
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', ' ', '#', '#', '#'],
           ['#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', '#', '#'],
           ['#', ' ', ' ', ' ', '#'],
           ['#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', '#', '#']]
        marks: data

  - id: data-hidden-04
    about: An even number of rows and of columns.
    topic: data for mazes of other sizes
    hidden: true
    given:
      s: |-
        ###### #
        #  ### #
        ##  #  #
        # #   ##
        #   #  #
        ### ####
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', '#', '#', '#', ' ', '#'],
           ['#', '#', ' ', ' ', '#', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', '#', '#'],
           ['#', ' ', ' ', ' ', '#', ' ', ' ', '#'],
           ['#', '#', '#', ' ', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-05
    about: Both entryways are on the left.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: |-
        #######
              #
        # # # #
          # # #
        ##### #
        #     #
        #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#'],
           [' ', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', '#', ' ', '#'],
           [' ', ' ', '#', ' ', '#', ' ', '#'],
           ['#', '#', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', '#', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-06
    about: Both entryways are on the right.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: "\
         #########\n\
         # #   #  \n\
         # # ### #\n\
         #     # #\n\
         # ### #  \n\
         #   #   #\n\
         #########"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#', '#', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', '#', ' ', ' '],
           ['#', ' ', '#', ' ', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', ' ', '#', '#', '#', ' ', '#', ' ', ' '],
           ['#', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', '#', '#', '#', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-07
    about: One row holds nothing but spaces.
    hint: A space at the start or the end of a line is a cell like any other.
    topic: rows that start or end with a space
    hidden: true
    given:
      s: "\
         #######\n\
        \       \n\
         # ### #\n\
         #   # #\n\
         #######"
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#'],
           [' ', ' ', ' ', ' ', ' ', ' ', ' '],
           ['#', ' ', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', '#', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-08
    about: A maze built after another holds only its own rows.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        ####### #
        #     # #
        # # ### #
        # #     #
        # ##### #
        #   #   #
        ### #####
      s2: |-
        # ###
        # # #
        # # #
        #   #
        ## ##
    steps:
      - run: other = PerfectMaze(s2)
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', '#', '#', '#', ' ', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', '#', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', '#', '#', ' ', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-09
    about: Two mazes built from one string have rows of their own.
    hint: Each maze has cells of its own, which no other maze changes.
    topic: two mazes in one program
    hidden: true
    given:
      s: |-
        ### #####
        #   #   #
        # ##### #
        #       #
        # #######
    steps:
      - run: maze = PerfectMaze(s)
      - run: other = PerfectMaze(s)
      - run: other.data[0][0] = ' '
      - run: maze.data
        returns: |-
          [['#', '#', '#', ' ', '#', '#', '#', '#', '#'],
           ['#', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', '#', '#', '#', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', '#', '#', '#', '#', '#', '#']]
        marks: data

  - id: data-hidden-10
    about: Two digits of rows and of columns.
    topic: data for mazes of other sizes
    hidden: true
    given:
      s: |-
        #### ########
        #       #   #
        # # ##### # #
        # #     # # #
        # # ### # ###
        # # #   #   #
        # ### ### # #
        # #     # # #
        ### ##### # #
        #         # #
        ###### ######
    steps:
      - run: maze = PerfectMaze(s)
      - run: maze.data
        returns: |-
          [['#', '#', '#', '#', ' ', '#', '#', '#', '#', '#', '#', '#', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', ' ', '#', '#', '#', '#', '#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', ' ', ' ', '#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', '#', '#', '#', ' ', '#', ' ', '#', '#', '#'],
           ['#', ' ', '#', ' ', '#', ' ', ' ', ' ', '#', ' ', ' ', ' ', '#'],
           ['#', ' ', '#', '#', '#', ' ', '#', '#', '#', ' ', '#', ' ', '#'],
           ['#', ' ', '#', ' ', ' ', ' ', ' ', ' ', '#', ' ', '#', ' ', '#'],
           ['#', '#', '#', ' ', '#', '#', '#', '#', '#', ' ', '#', ' ', '#'],
           ['#', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', ' ', '#', ' ', '#'],
           ['#', '#', '#', '#', '#', '#', ' ', '#', '#', '#', '#', '#', '#']]
        marks: data
