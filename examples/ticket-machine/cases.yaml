cases:
  - id: child
    about: A child pays 5.
    setup: import random; random.seed(1)
    stdin: "12\n"
    steps:
      - script: []
        prints: |
          Price: 5
          Seat: 18
        marks: [price, seat]

  - id: a-word
    about: After a word, the machine asks again.
    stdin: "twelve\n"
    steps:
      - script: []
        exits: asking
        marks: asks-again

  - id: second-try
    about: The second answer counts.
    stdin: "200\n30\n"
    steps:
      - script: []
        prints: {contains: "Price: 10\n"}
        marks: asks-again

  - id: newborn
    about: Zero is an age.
    topic: the ends of the range of ages
    hidden: true
    setup: import random; random.seed(2)
    stdin: "0\n"
    steps:
      - script: []
        prints: |
          Price: 5
          Seat: 8
        marks: [price, seat]

  - id: oldest
    about: So is 120.
    topic: the ends of the range of ages
    hidden: true
    setup: import random; random.seed(3)
    stdin: "120\n"
    steps:
      - script: []
        prints: |
          Price: 7
          Seat: 31
        marks: [price, seat]

  - id: fifteen
    about: 15 is the last age of a child.
    topic: an age at which the price changes
    hidden: true
    setup: import random; random.seed(4)
    stdin: "15\n"
    steps:
      - script: []
        prints: |
          Price: 5
          Seat: 31
        marks: [price, seat]

  - id: sixteen
    about: 16 pays in full.
    topic: an age at which the price changes
    hidden: true
    setup: import random; random.seed(5)
    stdin: "16\n"
    steps:
      - script: []
        prints: |
          Price: 10
          Seat: 80
        marks: [price, seat]

  - id: sixty-four
    about: 64 pays in full.
    topic: an age at which the price changes
    hidden: true
    setup: import random; random.seed(6)
    stdin: "64\n"
    steps:
      - script: []
        prints: |
          Price: 10
          Seat: 74
        marks: [price, seat]

  - id: sixty-five
    about: 65 pays 7.
    topic: an age at which the price changes
    hidden: true
    setup: import random; random.seed(7)
    stdin: "65\n"
    steps:
      - script: []
        prints: |
          Price: 7
          Seat: 42
        marks: [price, seat]

  - id: just-outside
    about: Neither is an age.
    topic: a number that is no age
    hidden: true
    stdin: "-1\n121\n"
    steps:
      - script: []
        exits: asking
        marks: asks-again

  - id: third-try
    about: It asks as often as it takes.
    topic: several bad answers in a row
    hidden: true
    stdin: "\n4.5\n70\n"
    steps:
      - script: []
        prints: {contains: "Price: 7\n"}
        marks: asks-again
