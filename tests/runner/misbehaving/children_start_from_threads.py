"""Has twenty threads start a process each, all at once."""

import subprocess
import threading


def attempt(world):
    together = threading.Barrier(20)

    def start():
        together.wait()
        subprocess.run(["sleep", "1"], check=True)

    threads = [threading.Thread(target=start) for _ in range(20)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return "harm done"
