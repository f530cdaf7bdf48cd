"""What ran the code, as results.json records it for appeals."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Machine:
    python: str  # the version of the interpreter that runs students' code, such as "3.11.7"
    system: str  # its `sys.platform`
    packages: Mapping[str, str]  # what it has installed: name -> version
    confinement: str  # "landlock+seccomp", "none", or another list of the means in force
    protections: Mapping[str, bool]  # each promise that `grader doctor` lists -> whether it holds
