"""Starting a worker's interpreter. This imports little, so that it can come before all else."""

import os
import subprocess

BOOT = (
    "import sys; at_start = set(sys.modules); sys.path[0] = sys.argv[1]; "
    "from worker.main import main; main(at_start)"
)
# What an interpreter may need in order to start at all. Nothing else of our environment is passed on.
INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "SYSTEMROOT")
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def launch(
    executable: str, user_base: str, root: str, settings: object, descriptors: list[int]
) -> "subprocess.Popen[bytes]":
    """`root` is the worker's own folder, and `descriptors` stay open in it."""
    return subprocess.Popen(
        [executable, "-u", "-c", BOOT, os.path.dirname(__file__), ascii(settings)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        cwd=root,
        env=environment(user_base, root),
        pass_fds=descriptors,
        start_new_session=True,  # so that Ctrl-C reaches the grader alone
    )


def environment(user_base: str, root: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), os.path.join(root, "work")),
        **ONE_THREAD,
        **dict.fromkeys(("USER", "USERNAME"), "student"),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "MALLOC_ARENA_MAX": "2",  # each arena reserves 64 MB of address space
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONUSERBASE": user_base,
    }
