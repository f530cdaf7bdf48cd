from textwrap import dedent

import pytest

from grader import load_assignment
from grader.model.submission import Submission
from grader.runner.run_and_mark import grade_many


@pytest.fixture(scope="session")
def imported(command, tmp_path_factory):
    """Import a suite whose students write lab.py. Returns the library's folder and what `import` printed."""

    def run(files, reference=None, *options):
        folder = tmp_path_factory.mktemp("suite")
        for name, text in files.items():
            (folder / "given" / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / "given" / name).write_text(dedent(text))
        if reference:
            (folder / "right.py").write_text(dedent(reference))
            options += ("--reference", folder / "right.py")
        done = command("import", folder / "given", "--out", folder / "library", "--module", "lab", *options)
        assert done.returncode == 0, done.stdout + done.stderr
        return folder / "library", done.stdout

    return run


@pytest.fixture(scope="session")
def two_runs(runner):
    """The names of the tests that a program passes, and of those passes that are not confirmed."""

    def run(library, source, **others):
        files = {f"{name}.py": dedent(text).encode() for name, text in {"lab": source, **others}.items()}
        program = Submission("student", files, "lab.py")
        (result,) = grade_many(load_assignment(library), [program], runner, confirm=True)
        names = {each.case.id: each.case.test.rpartition("::")[2] for each in result.cases}
        passed = {names[each.case.id] for each in result.cases if each.passed}
        return passed, {
            names[each.case.id] for each in (result.unconfirmed.cases if result.unconfirmed else ())
        }

    return run
