cases:
  - id: right
    files: {post.py: {from: right.py}}
    steps:
      - {tests: pass, marks: passes}

  - id: one-price
    about: Heavy letters cost the same as light ones.
    files: {post.py: {from: wrong/one_price.py}}
    steps:
      - {tests: fail, marks: catches}

  - id: heavy-too-soon
    about: A letter of exactly 100 grams counts as heavy.
    files: {post.py: {from: wrong/heavy_too_soon.py}}
    steps:
      - {tests: fail, marks: catches}

  - id: hidden-1
    hidden: true
    topic: weights that must be refused
    files: {post.py: {from: wrong/takes_zero.py}}
    steps:
      - {tests: fail, marks: catches}
