"""The seccomp filters: the system calls that an ordinary program makes. Any other fails with EPERM.

So there is no socket, no signal to anyone else, no System V or POSIX IPC, no io_uring, and no change of a
file's mode, owner, times or attributes, none of which Landlock would stop. There is no new process or program
either, unless the assignment allows some.
"""

import errno
import os
import signal
from contextlib import suppress
from functools import partial

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, NE, Arg

# By number, since libseccomp before 2.5.2 lacks the names. They can only take rights away.
LANDLOCK_CALLS = (444, 445, 446)
REFUSE = pyseccomp.ERRNO(errno.EPERM)
OWN_PID = 0x7A5E1F1D  # no real pid; each case puts its own in place of this one
OUTSIDER = 0x7A5E1F1E  # nor is this; the tracer puts it in place of a process that may not be signalled

# Landlock decides which paths these may touch.
FILES = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close creat
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    link linkat ftruncate fsync fdatasync fadvise64 flock umask dup dup2 dup3 sendfile copy_file_range"""
MEMORY = "brk munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier"
THREADS = "futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity exit exit_group wait4"
SIGNALS = """
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause restart_syscall"""
WAITING = """
    nanosleep clock_nanosleep poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd2 pipe pipe2 sendto recvfrom getsockname getpeername getsockopt
    shutdown"""
FACTS = """
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups getcpu uname
    sysinfo times getrusage getrlimit setrlimit clock_gettime clock_getres gettimeofday time getrandom"""
STARTING = "kill tgkill setuid setgid setgroups"
ONLY_TO_START = "prctl setuid setgid setgroups"
PROCESSES = "fork vfork execve execveat setsid setpgid"
IN_A_NEW_PROGRAM = "arch_prctl waitid getpgid getsid"

# Errors that make the C library or Python fall back on a call that the filter can inspect, or do without.
UNAVAILABLE = {
    errno.ENOSYS: "clone3 openat2 memfd_create",
    errno.EOPNOTSUPP: "fallocate listxattr llistxattr flistxattr",
}

CLONE_THREAD = 0x10000
THREAD = CLONE_THREAD | 0x400 | 0x100  # with CLONE_FILES and CLONE_VM
NAMESPACES, CLONE_UNTRACED = 0x7E020000, 0x800000
FORK, VFORK = signal.SIGCHLD, signal.SIGCHLD | 0x4000 | 0x100  # with CLONE_VFORK and CLONE_VM
THREAD_IDS = 0x1200000  # CLONE_CHILD_SETTID and CLONE_CHILD_CLEARTID, which the C library's `fork` adds
MAP_SHARED, MAP_ANONYMOUS = 0x1, 0x20
AF_UNIX, SOCK_STREAM = 1, 1
PRCTLS = (1, 22, 36)  # PR_SET_PDEATHSIG, PR_SET_SECCOMP and PR_SET_CHILD_SUBREAPER
# Duplicating, flags and locks; not F_SETOWN or F_SETLEASE, which send signals.
FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
# TCGETS, TCGETS2, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX
IOCTLS = (0x5401, 0x802C542A, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)


def shared_filter(landlock_guards_truncation: bool) -> bytes:
    """Allows what a case may do, and the calls that start one. The library server loads it once."""
    rules = pyseccomp.SyscallFilter(REFUSE)
    allow = partial(_add, rules, pyseccomp.ALLOW)
    allow(" ".join((FILES, MEMORY, THREADS, SIGNALS, WAITING, FACTS, STARTING, PROCESSES, IN_A_NEW_PROGRAM)))
    for number in LANDLOCK_CALLS:
        rules.add_rule(pyseccomp.ALLOW, number)
    for code, names in UNAVAILABLE.items():
        _add(rules, pyseccomp.ERRNO(code), names)
    allow("clone", Arg(0, MASKED_EQ, THREAD | NAMESPACES | CLONE_UNTRACED, THREAD))
    # No other flags, which could hide a process from its tracer or have its end kill its parent.
    for flags in (FORK, FORK | THREAD_IDS, VFORK):
        allow("clone", Arg(0, EQ, flags))
    allow("close_range", Arg(2, EQ, 0))  # a flag would give a thread open files that we cannot see
    allow("prlimit64", Arg(0, EQ, 0))
    # Shared anonymous memory outlives its mapping, and so escapes both limits on memory.
    allow("mmap", Arg(3, MASKED_EQ, MAP_SHARED, 0))
    allow("mmap", Arg(3, MASKED_EQ, MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED))
    # asyncio needs a pair, and a connected stream can reach no one else.
    allow("socketpair", Arg(0, EQ, AF_UNIX), Arg(1, MASKED_EQ, 0xF, SOCK_STREAM))
    for name, position, values in (("fcntl", 1, FCNTLS), ("ioctl", 1, IOCTLS), ("prctl", 0, PRCTLS)):
        for value in values:
            allow(name, Arg(position, EQ, value))
    if landlock_guards_truncation:
        allow("open openat truncate")
    else:  # then O_TRUNC must come with the access that Landlock does check
        for name, position in (("open", 1), ("openat", 2)):
            allow(name, Arg(position, MASKED_EQ, os.O_TRUNC, 0))
            for access in (os.O_WRONLY, os.O_RDWR):
                allow(name, Arg(position, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | access))
    return _export(rules)


def case_filter() -> bytes:
    """Refuses the calls that only starting a case needs. It is kept short, because each case loads it."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(REFUSE, "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    for name in ("kill", "tgkill"):
        rules.add_rule(REFUSE, name, Arg(0, NE, OWN_PID))
    _add(rules, REFUSE, f"{ONLY_TO_START} {PROCESSES}")
    return _export(rules)


def tree_filter() -> bytes:
    """In place of that one, for a case that may start processes. Their tracer decides on each signal."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    for name in ("kill", "tgkill"):
        rules.add_rule(REFUSE, name, Arg(0, EQ, OUTSIDER))
        rules.add_rule(pyseccomp.TRACE(0), name, Arg(0, NE, OUTSIDER))
    _add(rules, REFUSE, ONLY_TO_START)
    # They succeed and do nothing. A new program has none of our workarounds, and `shutil.copy` must work.
    _add(rules, pyseccomp.ERRNO(0), "chmod fchmod fchmodat utimensat")
    return _export(rules)


def _add(rules: pyseccomp.SyscallFilter, action: int, names: str, *conditions: Arg) -> None:
    for name in names.split():
        with suppress(OSError, ValueError):  # a call that this architecture or libseccomp lacks
            rules.add_rule(action, name, *conditions)


def _export(rules: pyseccomp.SyscallFilter) -> bytes:
    """Through a pipe, which holds more than a filter's 2 KB. conda's Python has no `os.memfd_create`."""
    outlet, inlet = os.pipe()
    with open(outlet, "rb") as exported:
        with open(inlet, "wb") as file:
            rules.export_bpf(file)
        return exported.read()
