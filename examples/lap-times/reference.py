import csv
import sys


def best_laps(path):
    best = {}
    with open(path, newline="", encoding="utf-8") as file:
        for lap in csv.DictReader(file):
            seconds = float(lap["seconds"])
            best[lap["runner"]] = min(seconds, best.get(lap["runner"], seconds))
    return best


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Usage: python laps.py LAPS TABLE")
    try:
        best = best_laps(sys.argv[1])
    except FileNotFoundError:
        sys.exit(f"There is no file {sys.argv[1]}.")
    with open(sys.argv[2], "w", newline="", encoding="utf-8") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(["runner", "best"])
        for runner in sorted(best, key=lambda runner: (best[runner], runner)):
            table.writerow([runner, f"{best[runner]:.1f}"])
    print("Runners:", len(best))
