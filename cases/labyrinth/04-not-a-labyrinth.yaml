cases:
  - id: row-ends-in-1
    about: A row that ends in 1 is refused.
    hidden: true
    files: {plan.txt: "01\n00\n"}
    steps:
      - run: Labyrinth('plan.txt')
        raises: "LabyrinthError: Input does not represent a labyrinth."
        marks: not-a-labyrinth
