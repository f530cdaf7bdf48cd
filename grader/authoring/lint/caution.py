"""A warning about a library, and the line that it is about."""

from dataclasses import dataclass
from pathlib import Path

from grader.assignment.nodes import Node
from grader.model.assignment import Case


@dataclass(frozen=True, order=True)
class Caution:
    path: Path
    line: int
    text: str

    @classmethod
    def at(cls, node: Node, text: str) -> "Caution":
        return cls(node.path, node.line, text)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: warning: {self.text}"


class Finder:
    """Where things stand in the files. Records do not keep that, so a file is read again if it is needed."""

    def __init__(self) -> None:
        self._files: dict[Path, dict[str, dict[str, Node]]] = {}

    def case(self, case: Case) -> dict[str, Node]:
        assert case.path is not None
        if case.path not in self._files:
            cases = [node.mapping() for node in Node.read(case.path).mapping()["cases"].items()]
            self._files[case.path] = {fields["id"].text(): fields for fields in cases}
        return self._files[case.path][case.id]

    def step(self, case: Case, index: int) -> Node:
        return self.case(case)["steps"].items()[index]
