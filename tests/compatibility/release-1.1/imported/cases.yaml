# yaml-language-server: $schema=.schemas/cases.schema.json
cases:
  - id: pop
    steps:
      - run: |-
          stack = Stack([1, 2])
          stack.pop()
        returns: "2"
        marks: stack
      - run: stack.size()
        checker: condition.py
        with: "'value < 2'"
        shown: a value where value < 2
        marks: stack

  - id: empty
    steps:
      - run: Stack([]).pop()
        raises: IndexError
        marks: stack

  - id: equal
    steps:
      - run: |-
          from step_tools import equal
          equal(Stack([1]), Stack([1]))
        returns: "True"
        marks: stack
