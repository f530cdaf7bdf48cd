format: 1
title: Rainfall
file: rainfall.ipynb
task: task.md
reference: reference.ipynb
starter: starter.ipynb
files:
  rain.csv: {from: data/rain.csv}
compare: {types: any}
rubric:
  totals: 3
  wet: 3
  chart: 2
  clarity: {marks: 2, by: tutor}
