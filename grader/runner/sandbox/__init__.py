"""What student code may do. The grader builds the rules here, and `worker/confinement/` applies them.

It takes no root, container or daemon, and holds when the grader runs as root. What guards what:

    files                 Landlock, in `landlock_rules.py`
    system calls          seccomp, in `seccomp_filters.py`: network, signals, processes and file metadata
    time, memory, disk    the supervisor, which measures them from outside, in its `monitor.py`
    forged results        no right answer is in a case's process, and values return as bounded text
    state                 a new process and a new folder for each case, and no IPC that outlives the process
    hidden inputs         the scheduler starts them only once all that a student will see has ended
"""
