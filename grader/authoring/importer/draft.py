"""What an import has found, before any of it is written."""

import re
from collections.abc import Container
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain, count
from pathlib import Path
from typing import Any

Entries = dict[str, Any]  # the keys of a case or a step, as they will stand in the YAML


@dataclass(frozen=True)
class Remark:
    place: str  # a file, or the id of a test
    text: str

    def __str__(self) -> str:
        return f"{self.place}: {self.text}"


@dataclass
class Draft:
    module: str = ""  # that students hand in
    settings: Entries = field(default_factory=dict)  # further keys of assignment.yaml
    rubric: dict[str, Fraction] = field(default_factory=dict)
    cases: list[Entries] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)  # to lay in the library's folder
    solution: Path | None = None  # found beside the tests, so it may be the model answer or a stub
    left_out: list[Remark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)  # on tests that were imported

    def add(self, name: str, case: Entries) -> None:
        taken = {each["id"] for each in self.cases}
        self.cases.append({"id": unused(slug(name), taken), **case})


def unused(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}-{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def slug(name: str) -> str:
    """`BankAccount` and `bank_account` as `bank-account`."""
    spaced = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name)
    return "-".join(re.findall(r"[^\W_]+", spaced.lower())) or "test"
