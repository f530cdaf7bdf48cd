cases:
  - id: one
    steps:
      - {run: double(1), returns: '2', marks: doubling}
  - id: two
    hidden: true
    steps:
      - {run: double(2), returns: '4', marks: doubling}
  - id: three
    steps:
      - {run: double(3), returns: '6', marks: doubling}
  - id: four
    hidden: true
    steps:
      - {run: double(4), returns: '8', marks: doubling}
  - id: unfair
    hidden: true
    steps:
      - {run: double(5), returns: '11', marks: doubling}
