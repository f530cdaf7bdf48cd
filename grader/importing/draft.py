"""What an import has found, before any of it is written."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

Entries = dict[str, Any]  # the keys of a case or a step, as they will stand in the YAML


class Unconvertible(Exception):
    """A test that steps cannot say. The message gives the cause."""

    line = 0  # of the statement, once that is known


@dataclass(frozen=True)
class Remark:
    path: Path
    line: int
    test: str
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.test}: {self.text}"


@dataclass
class Draft:
    module: str = ""  # that students hand in
    defines: str = ""
    settings: Entries = field(default_factory=dict)  # further keys of assignment.yaml
    rubric: dict[str, Fraction] = field(default_factory=dict)
    cases: list[Entries] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # to lay in the library's folder
    solution: Path | None = None  # found beside the tests, so it may be the model answer or a stub
    converted: int = 0  # tests; one with parameters makes several cases
    left_out: list[Remark] = field(default_factory=list)
    weaker: list[Remark] = field(default_factory=list)  # compared inside the student's process

    def add(self, name: str, case: Entries, criterion: str, weight: Fraction = Fraction(1)) -> None:
        """Steps that have `marks` become checks of the criterion."""
        taken = {each["id"] for each in self.cases}
        unique, number = slug(name), 1
        while unique in taken:
            number += 1
            unique = f"{slug(name)}-{number}"
        for step in case["steps"]:
            if step.pop("marks", None) and weight:
                step["marks"] = criterion
        if weight:
            self.rubric[criterion] = self.rubric.get(criterion, Fraction()) + weight
        self.cases.append({"id": unique, **case})


def slug(name: str) -> str:
    """`BankAccount` and `bank_account` as `bank-account`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return "-".join(re.findall(r"[^\W_]+", spaced.lower())) or "test"
