format: 1
title: Telling
defines: Tally
rubric: {total: 4, report: 3.5, errors: 2.5}
files: {shared.txt: "1 2 3\n"}
translates:
  from: ../tally
  words: {"count:": "aantal:", Not a number.: Geen getal.}
