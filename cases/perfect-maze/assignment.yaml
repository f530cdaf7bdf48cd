# After "Perfect maze" by Peter Dawyndt (SPOJ PROG0161). See docs/assignments/perfect-maze.md.
format: 1
title: Perfect maze
defines: PerfectMaze
reference: ../../reference/perfect_maze.py
task: task.md
starter: starter/perfect_maze.py
toolkit: toolkit
max_bytes: 50000
rubric:
  data: 1       # the constructor
  text: 1       # __str__
  cells: 1      # getCell and setCell
  walls: 2      # numberWalls
  dead-ends: 2  # firstThreeWalls
  route: 3      # findRoute
