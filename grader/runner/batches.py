"""What is sent to a worker. No expected value or case name is ever sent, but in a suite's tests."""

import hashlib
import json
import keyword
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache

from grader.model.assignment import Assignment, Case, Form
from grader.model.image import may_draw
from grader.model.submission import Submission
from grader.model.text import Content, as_bytes
from grader.runner import working_directory
from grader.runner.actions import Action, setup_of, steps_of
from grader.runner.suites import SuiteRun, run_with

# Imported once for a submission that names them, not in every case. None does anything on import.
WARM = """
    abc argparse array bisect collections collections.abc contextlib copy csv dataclasses datetime decimal
    enum fractions functools heapq io itertools json logging math operator pathlib pprint queue random
    re statistics string textwrap threading time traceback typing""".split()
FIGURES = "worker.case.pictures.figures"
HEAVY = {  # by the name that a submission imports
    "numpy": ["numpy"],
    "pandas": ["numpy", "pandas"],
    "matplotlib": ["numpy", "matplotlib.pyplot", FIGURES],
    "seaborn": ["numpy", "pandas", "matplotlib.pyplot", FIGURES],
    "turtle": ["worker.case.pictures.screen"],
}
CONFIRMATION = "worker.case.confirmation.split"
ON_USE = {"screen": "worker.case.edits.screen"}  # for each kind of action, a part that only it needs
IMPORT = re.compile(rb"^[ \t]*(?:from[ \t]+([\w.]+)|import[ \t]+([^\r\n#;]{1,200}))", re.MULTILINE)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _for_json(content: Content) -> str:
    """A character for each byte."""
    return as_bytes(content).decode("latin-1")


class Inputs:
    """All of a case that its process is given."""

    run: SuiteRun | None = None  # for a test of the suite; a batch carries it once for all its tests
    shares_a_process = True
    needs: tuple[str, ...] = ()  # the worker's modules that must be imported before it is confined

    def __init__(
        self,
        setup: list[Action],
        steps: list[Action],
        files: Mapping[str, Content] | None = None,
        stdin: Content = "",
        traced: bool = False,
        seconds: float | None = None,  # in place of the assignment's limit
        shares: str = "",  # with the cases that say the same, and differ only in their steps, one set-up
    ) -> None:
        inputs = {
            "setup": setup,
            "steps": steps,
            "files": {name: _for_json(content) for name, content in (files or {}).items()},
            "stdin": _for_json(stdin),
            "traced": traced,
            "seconds": seconds,
            "shares": shares,
        }
        self.shares_a_process = bool(shares)
        self.json = json.dumps(inputs, sort_keys=True)
        self.key = _digest(self.json)
        self.needs = tuple(ON_USE[each["kind"]] for each in (*setup, *steps) if each["kind"] in ON_USE)

    @classmethod
    def of(cls, assignment: Assignment, case: Case) -> "Inputs":
        if case.test:
            return cls.of_test(run_with(assignment, case.test), case.test)
        is_slow_to_load = assignment.form == "notebook" and bool(case.steps)
        return cls(
            setup_of(assignment, case),
            steps_of(assignment, case),
            case.files,
            case.stdin,
            seconds=case.seconds,
            shares=("hidden" if case.hidden else "public") if is_slow_to_load else "",
        )

    @classmethod
    def of_test(cls, run: SuiteRun, test: str) -> "Inputs":
        inputs = cls.__new__(cls)
        inputs.run, inputs.json = run, json.dumps({"run": run.key, "test": test})
        inputs.key = _digest(inputs.json)
        return inputs


def program_key(assignment: Assignment, submission: Submission, fingerprint: str) -> str:
    """All that can change an observation besides the case's inputs and the time limit."""
    limits = asdict(assignment.limits) | {"seconds": None}
    setting = (assignment.handed_in, sorted(assignment.files.items()), limits)
    return _digest(ascii((_runner_version(), fingerprint, submission.digest, setting)))


@cache
def _runner_version() -> str:
    """A digest of the code that runs cases, which nobody can forget to raise."""
    from importlib.resources import files  # the kit's code lies in a zip

    sources, folders = [files("grader") / "model/literal.py"], [files("grader") / "runner"]
    for folder in folders:
        entries = sorted(folder.iterdir(), key=lambda entry: entry.name)
        sources += [entry for entry in entries if entry.name.endswith(".py")]
        folders += [entry for entry in entries if entry.is_dir()]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def make_batch(
    assignment: Assignment, submission: Submission, cases: Iterable[Inputs], left_out: Iterable[str] = ()
) -> str:
    """The suite's tests that are `left_out` are not run for the sake of the state that they leave."""
    sources = [content for name, content in submission.files.items() if name.endswith(".py")]
    # The program can put any of its folders on the path.
    own = {part for name in submission.files if name.endswith(".py") for part in name[:-3].split("/")}
    module, form = _module_name(assignment, submission), _form(assignment, submission)
    if form == "package":
        own = {module}
    if package := working_directory.package_of(submission):
        module = f"{package}.{module}"
    # A library imported ahead would not pick up a student's module that takes a standard one's name.
    is_shadowing = any(working_directory.is_library(name) or name in HEAVY for name in (module, *own))
    libraries = [] if is_shadowing else _warm(assignment, sources)
    cases = list(cases)
    needed = sorted(
        {name for case in cases for name in case.needs} | ({CONFIRMATION} if assignment.suite else set())
    )
    program = {
        "files": {name: _for_json(content) for name, content in submission.files.items()},
        "entry": submission.entry,
        "own_folder": working_directory.own_folder(submission),
        "start": "" if form == "package" else working_directory.starting_folder(submission, sources),
        "form": form,
        "module": module,
        "own_modules": sorted(own),
        "shared": {name: _for_json(content) for name, content in assignment.files.items()},
        "limits": asdict(assignment.limits),
        "warm": [*libraries, *needed],
    }
    runs = {case.run.key: case.run.json for case in cases if case.run}
    parts = {
        "program": json.dumps(program),
        "cases": f"[{', '.join(case.json for case in cases)}]",
        "runs": _as_object(runs),
        "left_out": json.dumps(sorted(left_out)),
    }
    return _as_object(parts)


def _form(assignment: Assignment, submission: Submission) -> Form:
    if submission.notebook:
        return "notebook"
    is_package = assignment.form == "package" and submission.entry == f"{assignment.handed_in}__init__.py"
    return "package" if is_package else "module"


def _as_object(members: Mapping[str, str]) -> str:
    """Of values that are JSON already."""
    return "{" + ", ".join(f'"{name}": {value}' for name, value in members.items()) + "}"


def _module_name(assignment: Assignment, submission: Submission) -> str:
    stem = str(submission.entry).rpartition("/")[2].removesuffix(".py")
    if assignment.file:
        wanted = assignment.file.removesuffix(".py")
        # A student's cal.py may well import the `calendar` that it should have been called.
        return (
            working_directory.FALLBACK_NAME
            if working_directory.is_library(wanted) and stem not in (wanted, "__init__")
            else wanted
        )
    importable = stem.isascii() and stem.isidentifier() and not keyword.iskeyword(stem)
    return (
        stem
        if importable and not working_directory.is_library(stem) and stem != "__main__"
        else working_directory.FALLBACK_NAME
    )


def _warm(assignment: Assignment, sources: list[bytes]) -> list[str]:
    """With a suite or a heavy library it is much the same for all, since each change imports them anew."""
    lines = b" ".join(part for source in sources for parts in IMPORT.findall(source) for part in parts)
    named, suite = set(re.findall(r"\w+", lines.decode("latin-1"))), assignment.suite
    named |= set(suite.needs if suite else ())
    if "pandas" in named and any(map(may_draw, sources)):
        named.add("matplotlib")
    heavy = list(dict.fromkeys(each for name, modules in HEAVY.items() if name in named for each in modules))
    if suite is None:
        is_slow_to_change = "pandas" in heavy or FIGURES in heavy
        return [*(name for name in WARM if is_slow_to_change or named.issuperset(name.split("."))), *heavy]
    runner = suite.runner if suite.runner in ("pytest", "unittest") else "doctest"
    return [*WARM, *heavy, "unittest.mock", runner]
