cases:
  - id: heat
    about: Three runners, one of whom takes over 100 seconds.
    files: {laps.csv: {from: data/heat.csv}}
    steps:
      - script: [laps.csv, table.csv]
        prints: {contains: ""}
        writes: {table.csv: {from: expected/heat.csv}}
        marks: table
      - script: [laps.csv, again.csv]
        prints: "Runners: 3\n"
        marks: summary

  - id: one-argument
    about: Without a name for the table, it stops with a message.
    files: {laps.csv: {from: data/heat.csv}}
    steps:
      - script: [laps.csv]
        exits: nonzero
        marks: errors

  - id: tie
    about: Equal times go by name, and a name may hold a comma.
    topic: runners with the same time
    hidden: true
    files: {final.csv: {from: data/tie.csv}}
    steps:
      - script: [final.csv, ranking.csv]
        prints: {contains: ""}
        writes: {ranking.csv: {from: expected/tie.csv}}
        marks: table

  - id: no-laps
    about: The table has only its heading, and replaces an old one.
    topic: a race with no laps
    hidden: true
    files: {laps.csv: "runner,seconds\n", table.csv: "an old table\n"}
    steps:
      - script: [laps.csv, table.csv]
        prints: {contains: ""}
        writes: {table.csv: "runner,best\n"}
        marks: table
      - script: [laps.csv, table.csv]
        prints: "Runners: 0\n"
        marks: summary

  - id: no-such-file
    about: A missing file gives a message, not a traceback.
    topic: a file that cannot be read
    hidden: true
    steps:
      - script: [absent.csv, table.csv]
        raises: SystemExit
        marks: errors
