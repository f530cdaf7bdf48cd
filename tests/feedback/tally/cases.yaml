cases:
  - id: none
    files: {in.txt: "..\n"}
    steps:
      - {run: "Tally('in.txt').report()", prints: "The sky has no star.\nRows counted: 1\n", marks: [stars, rows]}
  - id: one
    files: {in.txt: ".\n*\n"}
    steps:
      - {run: "Tally('in.txt').report()", prints: "The sky has a single star.\nRows counted: 2\n", marks: [stars, rows]}
  - id: three
    about: One star in each row.
    hint: Count every row.
    why: Each of the three rows has one.
    explains: stars
    files: {in.txt: "*.\n*.\n.*\n"}
    steps:
      - {run: "Tally('in.txt').report()", prints: "The sky has 3 stars.\nRows counted: 3\n", marks: [stars, rows]}
  - id: empty
    files: {in.txt: ""}
    steps:
      - {run: "Tally('in.txt')", raises: "TallyError: Nothing there.", marks: errors}
  - id: letter
    files: {in.txt: "*x\n"}
    steps:
      - {run: "Tally('in.txt')", raises: "TallyError: Bad character.", marks: errors}
  - id: right
    files: {in.txt: ".*\n"}
    steps:
      - run: sky = Tally('in.txt')
      - {run: sky.first_star(), returns: "(0, 1)", marks: place}
      - {run: sky.size(), returns: "2", marks: size}
  - id: below
    files: {in.txt: "..\n..\n*.\n"}
    steps:
      - run: sky = Tally('in.txt')
      - {run: sky.first_star(), returns: "(2, 0)", marks: place}
      - {run: sky.size(), returns: "6", marks: size}
  - id: far
    files: {in.txt: "..*\n"}
    steps:
      - run: sky = Tally('in.txt')
      - {run: sky.first_star(), returns: "(0, 2)", marks: place}
      - {run: sky.size(), returns: "3", marks: size}
  - id: hidden-run
    hidden: true
    about: SECRET-ABOUT
    hint: SECRET-HINT
    files: {secret.txt: "..****.\n*......\n.......\n"}
    steps:
      - {run: "Tally('secret.txt').report()", prints: "The sky has 5 stars.\nRows counted: 3\n", marks: [stars, rows]}
  - id: hidden-comma
    hidden: true
    files: {secret.txt: ",\n"}
    steps:
      - {run: "Tally('secret.txt')", raises: "TallyError: Bad character.", marks: errors}
