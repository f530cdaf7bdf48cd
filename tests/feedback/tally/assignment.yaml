format: 1
title: Tally
file: tally.py
defines: Tally
reference: tally.py
toolkit: toolkit
rubric: {errors: 2, stars: 2, rows: 2, place: 2, size: 2}
files:
  sample.txt: "*.\n**\n"
