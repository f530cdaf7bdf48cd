# The Dutch edition of "Perfect maze" by Peter Dawyndt. See docs/assignments/perfect-maze.md.
format: 1
title: Perfect doolhof
defines: [PerfectDoolhof, PerfecteDoolhof]  # the exercise uses both
reference: ../../reference/perfect_maze.py
task: task.md
starter: starter/perfect_doolhof.py
toolkit: ../perfect-maze/toolkit
max_bytes: 50000
rubric:
  data: 1       # the constructor
  text: 1       # __str__
  cells: 1      # getCel and setCel
  walls: 2      # aantalMuren
  dead-ends: 2  # eersteDrieMuren
  route: 3      # vindRoute
translates:
  from: ../perfect-maze
  words:
    PerfectMaze: PerfectDoolhof
    getCell: getCel
    setCell: setCel
    numberWalls: aantalMuren
    firstThreeWalls: eersteDrieMuren
    findRoute: vindRoute
    "maze:": "doolhof:"
