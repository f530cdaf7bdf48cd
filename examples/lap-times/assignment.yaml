format: 1
title: Lap times
file: laps.py
task: task.md
reference: reference.py
starter: starter.py
rubric: {table: 6, summary: 2, errors: 2}
