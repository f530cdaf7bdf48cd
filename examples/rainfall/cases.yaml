cases:
  - id: totals
    steps:
      - run: totals
        returns: |-
          Series(
            index=['Harbour', 'Hilltop', 'Valley'],
            data=[253, 221, 211])
        marks: totals

  - id: wet-months
    steps:
      - run: wet(rain, 100)
        returns: |-
          DataFrame(
            columns=['station', 'month', 'mm'],
            index=[3],
            data=[['Harbour', 'Apr', 112]])
        marks: wet

  - id: wet-at-the-limit
    hint: A month with exactly the limit is not wet.
    steps:
      - run: wet(rain.head(4), rain['mm'][1])
        returns: |-
          DataFrame(
            columns=['station', 'month', 'mm'],
            index=[3],
            data=[['Harbour', 'Apr', 112]])
        marks: wet

  - id: wet-elsewhere
    hidden: true
    topic: another table
    steps:
      - run: "wet(pd.DataFrame({'station': ['Moor', 'Moor'], 'mm': [7, 9]}), 7)"
        returns: |-
          DataFrame(
            columns=['station', 'mm'],
            index=[1],
            data=[['Moor', 9]])
        marks: wet

  - id: chart
    steps:
      - run: pass
        plots: "{'ylabel': 'mm', 'categories': ['Harbour', 'Hilltop', 'Valley'], 'bars': [253.0, 221.0, 211.0]}"
        marks: chart
