cases:
  - id: ragged-rows
    about: Rows of unequal length are refused.
    files: {plan.txt: "00\n000\n"}
    steps:
      - run: Labyrinth('plan.txt')
        raises: "LabyrinthError: Incorrect input."
        marks: incorrect-input
