"""Splitting a case's process in two, before it has read any test."""

from __future__ import annotations

import os
import sys

from ... import MAX_OPEN_FILES
from .. import session
from ..forks import refuse_processes
from .guard import (
    Folders,
    confine_children,
    install_audit_hook,
    read_originals,
)
from .student_side import StudentSide
from .suite_side import SuiteSide, install_proxies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


def split_process(folder: str, action: dict[str, Any], already_imported: set[str]) -> None:
    """It returns in the tests' process alone. Modules imported since must not hide the student's own."""
    import tempfile

    if not hasattr(os, "fork"):
        raise OSError("this system cannot split a process in two")
    others = (os.path.join(action["student_folder"], f"{name}.py") for name in action["student_modules"])
    folders = Folders(folder, action["own"], action["private_files"], {action["entry"], *others})
    own = {os.path.basename(name).removesuffix(".py") for name in action["own"]}
    to_forget = [name for name in sys.modules.keys() - already_imported if name.partition(".")[0] in own]
    os.chdir(folders.inward(os.getcwd()))
    os.environ.update(dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), folders.inner.rstrip(os.sep)))
    tempfile.tempdir = None

    def confine() -> None:
        session.isolate(folders.inner, [folders.outer + name for name in folders.shared])

    requests, replies = os.pipe(), os.pipe()
    if os.fork() == 0:
        try:
            _close_all_but(requests[0], replies[1])
            confine()
            if action["processes"] == 1:
                refuse_processes()
            _serve(StudentSide(requests[0], replies[1], folders), to_forget)
        finally:
            os._exit(1)
    os.close(requests[0])
    os.close(replies[1])
    read_originals(folders)
    confine_children(folders, confine)
    side = SuiteSide(replies[0], requests[1], folders)
    install_proxies(side, folders)
    install_audit_hook(folders, lambda: side.is_serving)


def _close_all_but(*kept: int) -> None:
    """Each number that was open stays taken, since our hooks still write to some."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(MAX_OPEN_FILES):
        if descriptor not in kept:
            try:
                os.fstat(descriptor)
            except OSError:
                continue
            os.dup2(nowhere, descriptor)


def _serve(side: StudentSide, to_forget: list[str]) -> NoReturn:
    for name in to_forget:
        sys.modules.pop(name, None)
    while True:
        side.await_answer()
