# The exercise's worked example. It uses every method, so it is unscored: one mistake costs once.
cases:
  - id: worked-example
    about: The example of the exercise, from start to finish.
    given:
      s: |-
        ########### #
        #     #   # #
        # ### # # # #
        #   #   # # #
        ### ##### # #
        #   # ###   #
        # ### # #####
        # #   # #   #
        # # # # ### #
        # # # #     #
        # # # # # ###
        #   #   #   #
        ########### #
    steps:
      - run: maze = PerfectMaze(s)
      - run: print(maze)
        prints: |
          13 x 13 maze:
          ########### #
          #     #   # #
          # ### # # # #
          #   #   # # #
          ### ##### # #
          #   # ###   #
          # ### # #####
          # #   # #   #
          # # # # ### #
          # # # #     #
          # # # # # ###
          #   #   #   #
          ########### #
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (5, 5)
          - {prints: "(5, 5)", original_only: true}
      - run: maze.getCell((5, 5))
        returns: "' '"
      - run: maze.setCell((5, 5), '#')
      - run: maze.getCell((5, 5))
        returns: "'#'"
      - run: maze.firstThreeWalls()
        any_of:
          - returns: (6, 5)
          - {prints: "(6, 5)", original_only: true}
      - run: maze.findRoute()
        returns: None
      - run: print(maze)
        prints: |
          13 x 13 maze:
          ########### #
          #     #   # #
          # ### # # # #
          #   #   # # #
          ### ##### # #
          #   #####   #
          # ###########
          # #   #######
          # # # #######
          # # # #   ###
          # # # # # ###
          #   #   #   #
          ########### #
