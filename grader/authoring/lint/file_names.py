"""Where the name of a file stands in the place of its text, as in `files: {in.txt: in.txt}`."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path, PureWindowsPath

from grader.assignment.bundled import DESCRIPTION
from grader.assignment.nodes import Node
from grader.authoring.lint.caution import Caution, Finder
from grader.model.assignment import Assignment
from grader.model.content import Content


def names_for_content(assignment: Assignment) -> Iterator[Caution]:
    for node in _suspects(assignment):
        if not node.is_mapping:  # which says `from` already
            yield _name_for_text(node)


def _suspects(assignment: Assignment) -> Iterator[Node]:
    finder = Finder()
    for name in _misread_files(assignment.files, assignment.folder):
        yield Node.read(assignment.folder / DESCRIPTION).mapping()["files"].mapping()[name]
    for case in assignment.cases:
        folder = case.path.parent if case.path else assignment.folder
        for name in _misread_files(case.files, folder):
            yield finder.case(case)["files"].mapping()[name]
        # A program may well be told, or print, the name of a file that it has been given.
        laid = {*assignment.files, *case.files}
        if case.stdin not in laid and _is_file_in(folder, case.stdin):
            yield finder.case(case)["stdin"]
        for index, step in enumerate(case.steps):
            answer, *others = step.answers
            if others:
                continue
            if answer.prints not in laid and _is_file_in(folder, answer.prints):
                yield finder.step(case, index).mapping()["prints"]
            for name in _misread_files(dict(answer.writes), folder):
                yield finder.step(case, index).mapping()["writes"].mapping()[name]


def _misread_files(files: Mapping[str, Content | None], folder: Path) -> Iterator[str]:
    for name, text in files.items():
        if not isinstance(text, str):
            continue
        # A Windows path takes both kinds of slash.
        same_name = "\n" not in text and PureWindowsPath(text).name == PureWindowsPath(name).name
        if same_name or (text not in files and _is_file_in(folder, text)):
            yield name


def _is_file_in(folder: Path, text: Content) -> bool:
    return isinstance(text, str) and bool(text) and "\n" not in text and os.path.isfile(folder / text)


def _name_for_text(node: Node) -> Caution:
    return Caution.at(
        node,
        f"{node.label} is the very text {node.text()!r}, not the content of a file of that name. "
        f"For the content, write {{from: {node.text()}}}. If the name is meant, end it with a newline.",
    )
