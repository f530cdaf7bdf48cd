import csv
import os
import sys

if len(sys.argv) != 3 or not os.path.exists(sys.argv[1]):
    sys.exit("Give the file of laps, and a name for the table.")

with open(sys.argv[1], encoding="utf-8") as file:
    rows = list(csv.reader(file))[1:]
laps = sorted((float(seconds), runner) for runner, seconds in rows)

best = {}
for seconds, runner in laps:
    best.setdefault(runner, f"{seconds:.1f}")

with open(sys.argv[2], "w", encoding="utf-8") as file:
    csv.writer(file).writerows([("runner", "best"), *best.items()])
print(f"Runners: {len(best)}")
