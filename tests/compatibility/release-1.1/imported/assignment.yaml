# yaml-language-server: $schema=.schemas/assignment.schema.json
format: 1
title: Stack
file: stack.py
defines: Stack
reference: reference.py
compare: {prints: any, types: any}
files:
  step_tools.py:
    from: step_tools.py
rubric:
  stack: 3
