format: 1
title: Ticket machine
file: tickets.py
task: task.md
reference: reference.py
starter: starter.py
prompts: ignore
compare: {spaces: trailing}
rubric: {price: 4, asks-again: 3, seat: 1}
