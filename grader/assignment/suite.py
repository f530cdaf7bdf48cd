"""The key `suite`: a folder of tests, and what must hold between it and the cases that name them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment import kinds
from grader.assignment.kinds import MAX_GIVEN
from grader.assignment.library_cache import depend_on
from grader.assignment.python_code import imports
from grader.assignment.yaml_reader import Key, Keys, Node, Plain
from grader.model.assignment import Assignment, Case
from grader.model.errors import GraderError
from grader.model.suite import RUNNERS, Suite, file_of


def _read_student_folder(node: Node) -> str:
    if not re.fullmatch(r"[\w-]+(/[\w-]+)*/?", node.text()):
        node.fail(f"'student_folder' takes a folder inside the suite, such as src, not {node.text()!r}.")
    return node.text().rstrip("/")


KEYS = [
    Key("folder", kinds.PATH, "The folder of the tests, with their helpers and data.", required=True),
    Key("runner", kinds.choice(*RUNNERS), "What runs the tests.", required=True),
    Key(
        "student_folder",
        Plain(_read_student_folder, {"type": "string"}),
        "Where among the suite's files the student's go, such as src. By default, at the top.",
    ),
    Key("student_modules", kinds.NAMES, "The modules that students write besides the graded file."),
]


def with_suite(assignment: Assignment) -> Assignment:
    """With the suite's files read, and split by whether the cases that name its tests are hidden."""
    cases = [case for case in assignment.cases if case.test]
    for case in cases:
        if fault := _fault(assignment, case):
            raise GraderError(f"{case.path}:{case.line}: {fault}")
    suite = assignment.suite
    if suite is None:
        return assignment
    if not assignment.file:
        raise GraderError(f"{assignment.sources[0]}: a 'suite' needs 'file', the name of the file to submit.")
    files = _read_files(suite.folder)
    _check_cases(cases, files, suite.folder)
    tests = tuple(str(case.test) for case in cases)
    public = tuple(str(case.test) for case in cases if not case.hidden)
    public_files: Mapping[str, bytes] = files
    if tests != public:
        from grader.assignment.public_view import PublicView

        public_files = PublicView(files, tests, public, suite.runner).files
    suite = replace(suite, files=files, public_files=public_files, tests=tests, public_tests=public)
    suite = replace(suite, needs=needs_of(replace(assignment, suite=suite)))
    data_files = (*assignment.data_files, *(suite.folder / path for path in files))
    return replace(assignment, suite=suite, data_files=data_files)


def needs_of(assignment: Assignment) -> tuple[str, ...]:
    """The packages that the suite imports, other than its own modules and the students'."""
    suite = assignment.suite
    assert suite and assignment.file
    paths = (*suite.files, *assignment.files, f"{suite.student_folder}/{assignment.file}")
    provided = {part.removesuffix(".py") for path in paths for part in path.split("/")}
    needs = {"pytest"} if suite.runner == "pytest" else set()
    for path, content in suite.files.items():
        if path.endswith(".py") or path in suite.tests:
            needs |= {name.partition(".")[0] for name in imports(suite.folder / path, content, sure=True)}
    return tuple(sorted(needs - provided - {"", *suite.student_modules}))


def _fault(assignment: Assignment, case: Case) -> str:
    if assignment.suite is None:
        return "'passes' names a test of a suite, and assignment.yaml has no 'suite'."
    if len(case.steps) > 1 or len(case.steps[0].answers) > 1:
        return "'passes' must be its case's only step and answer."
    if case.files or case.given or case.stdin or case.setup:
        return "a test of the suite takes no 'files', 'given', 'stdin' or 'setup': the tests share a process."
    return ""


def _check_cases(cases: Sequence[Case], files: Mapping[str, bytes], folder: Path) -> None:
    seen: set[str] = set()
    first_rows: dict[str, Case] = {}
    for case in cases:
        test, place = str(case.test), f"{case.path}:{case.line}"
        if file_of(test) not in files:
            raise GraderError(f"{place}: {folder} has no file {file_of(test)}.")
        if test in seen:
            raise GraderError(f"{place}: another case already names the test {test}.")
        seen.add(test)
        first = first_rows.setdefault(test.partition("[")[0], case)
        if first.hidden != case.hidden:
            raise GraderError(
                f"{place}: {first.id} and {case.id} are rows of one test, whose code shows them both. "
                "Hide both, or move the hidden rows to a test of their own."
            )


def _read_files(folder: Path) -> dict[str, bytes]:
    if not folder.is_dir():
        raise GraderError(f"The suite's folder {folder} does not exist.")
    files, folders, size = {}, [folder], 0
    for inner in folders:
        for path in sorted(depend_on(inner, whole_listing=True).iterdir()):
            if path.name in ("__pycache__", ".pytest_cache", ".git", ".DS_Store") or path.name[:2] == "._":
                continue
            if path.is_symlink():
                raise GraderError(f"{path} is a link. Put the file itself in the suite's folder.")
            if path.is_dir():
                folders.append(path)
                continue
            size += path.stat().st_size
            if size > MAX_GIVEN:
                raise GraderError(f"The files in {folder} are larger than {MAX_GIVEN // 10**6} MB in all.")
            files[path.relative_to(folder).as_posix()] = depend_on(path).read_bytes()
    return files


SUITE = Keys(Suite, KEYS)
