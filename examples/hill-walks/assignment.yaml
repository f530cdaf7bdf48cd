format: 1
title: Hill walks
file: walks.py
defines: distance
task: task.md
reference: reference.py
starter: starter.py
compare: {tolerance: 1e-9}
rubric: {distance: 3, highest: 2, stages: 3, recursion: 2}
rules:
  - require: {recursion: stages}
    marks: recursion
    hint: Either the first stage is part of the day, or it is not. Both leave a smaller problem.
  - forbid: {imports: [heapq], calls: [sorted, sort]}
    costs: 25%
