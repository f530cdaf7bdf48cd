"""The limit for any grader that gives each case a process: a fork, with no confinement, limits or report.

python bare_fork.py CASES.json, in the folder of the solution
"""

import io
import json
import os
import sys
import tempfile
from types import CodeType


def passes(program: CodeType, files: dict[str, str], code: str, expected: str) -> bool:
    for name, text in files.items():
        with open(name, "wb") as file:
            file.write(text.encode())
    sys.stdout = printed = io.StringIO()
    namespace = {"__name__": "labyrinth"}
    try:
        exec(program, namespace)
        exec(code, namespace)
    except Exception as error:
        return f"{type(error).__name__}: {error}" == expected
    return printed.getvalue() == expected


def main() -> None:
    with open(sys.argv[1]) as file:
        cases = json.load(file)
    with open("labyrinth.py") as file:
        source = file.read()
    program = compile(source, "labyrinth.py", "exec")
    exec("\n".join(line for line in source.split("\n") if line.startswith(("import ", "from "))), {})
    cores, passed = len(os.sched_getaffinity(0)), 0
    running: dict[int, str] = {}  # each process's folder
    with tempfile.TemporaryDirectory(dir="/dev/shm") as top:
        free = [tempfile.mkdtemp(dir=top) for _ in range(cores)]
        while cases or running:
            if cases and free:
                case, folder = cases.pop(), free.pop()
                if (pid := os.fork()) == 0:
                    os.chdir(folder)
                    os._exit(0 if passes(program, case["files"], case["code"], case["expected"]) else 1)
                running[pid] = folder
            else:
                pid, status = os.wait()
                passed += status == 0
                free.append(running.pop(pid))
    print(f"{passed} passed")


if __name__ == "__main__":
    main()
