cases:
  - id: shared-file
    about: The total of the file that every case has.
    why: One, two and three make six.
    hint: Add up every number.
    steps:
      - run: tally = Tally(open('shared.txt').read())
      - run: tally.total()
        returns: "6"
        marks: total

  - id: own-file
    files: {own.txt: "007 1\r\n2\n"}
    steps:
      - run: Tally(open('own.txt').read()).report()
        prints: |
          count: 3
          total: 10
        marks: [report, total]

  - id: not-a-number
    given: {text: 1 no}
    steps:
      - run: Tally(text)
        raises: "ValueError: Not a number."
        marks: errors

  - id: either-way
    steps:
      - run: tally = Tally('4 5')
      - run: tally.report()
        any_of:
          - {prints: "count: 2\ntotal: 9"}
          - {prints: "total: 9\ncount: 2", original_only: true}
          - {run: tally.numbers, returns: "(4, 5)"}
        marks: report

  - id: typed
    hidden: true
    stdin: "10 -4\n"
    steps:
      - run: Tally(input()).total()
        returns: "6"
        marks: total

  - id: any-message
    hidden: true
    steps:
      - run: Tally('1e3')
        raises: Exception
        marks: errors
