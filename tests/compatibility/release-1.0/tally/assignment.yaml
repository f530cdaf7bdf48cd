format: 1
title: Tally
file: tally.py
defines: [Tally, Counter]
reference: reference.py
starter: starter.py
toolkit: toolkit
limits: {seconds: 20, memory_mb: 512, output_kb: 64, disk_mb: 8}
max_bytes: 2000
files: {shared.txt: "1 2 3\n"}
silent_import: true
rubric: {total: 4, report: 3.5, errors: 2.5}
