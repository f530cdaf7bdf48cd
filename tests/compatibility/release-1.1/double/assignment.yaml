format: 1
title: Double
file: double.py
defines: double
rubric:
  doubling: 8
  style: {marks: 2, by: tutor}
