"""How to see a failure without the grader."""

import ast
import keyword
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from grader.assignment.python_code import command_line
from grader.feedback.cards import SCRIPT, Failure, Recipe, setup_code
from grader.feedback.student_code import StudentCode
from grader.judge.matchers.yields import MAX_ITEMS
from grader.model.assignment import Answer, Assignment, Case
from grader.model.results import StepResult
from grader.model.submission import Submission

STDIN = "stdin.txt"
MAX_LINE = 200
# Inside double quotes, these mean the same to sh, cmd and PowerShell.
PORTABLE = re.compile(r"(?:[\w .,;:=*+#'()\[\]{}<>/-]|\\n)*", re.ASCII)
COMPOUND = re.compile(r"\s*(for|while|if|with|try|def|class)\b")


def recipe(assignment: Assignment, submission: Submission, failure: Failure) -> Recipe:
    case = failure.case
    steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
    lines = _program(assignment, submission, case, steps)
    script = "\n".join(lines) + "\n"
    files = {**{name: text for name, text in assignment.files.items() if name in script}, **case.files}
    arguments = steps[0].answer.script if len(steps) == 1 else None
    if arguments is not None and not setup_code(assignment, case):
        command = command_line(submission.entry, arguments)
    elif _fits_a_command(lines, setup_code(assignment, case), case):
        command = 'python -c "' + "; ".join(lines) + '"'
    else:
        command, files[SCRIPT] = f"python {SCRIPT}", script
    if case.stdin:
        command, files[STDIN] = f"{command} < {STDIN}", case.stdin
    return Recipe(files, command)


def _program(
    assignment: Assignment, submission: Submission, case: Case, steps: Sequence[StepResult]
) -> list[str]:
    setup = setup_code(assignment, case)
    scripts = [step.answer.script is not None for step in steps]
    lines = [setup] if setup else []
    if any(scripts):
        lines.append("import runpy, sys")
    if assignment.defines and not (scripts and all(scripts)):
        lines += _imports(assignment, submission)
    lines += [f"{name} = {text!r}" for name, text in case.given.items()]
    return lines + _steps(submission, steps)


def _fits_a_command(lines: list[str], setup: str, case: Case) -> bool:
    """Whether the lines mean the same when joined by semicolons, in any shell."""
    if any("\n" in line or COMPOUND.match(line) for line in lines):
        return False
    if any("#" in code for code in (setup, *(step.run for step in case.steps))):  # it may start a comment
        return False
    joined = "; ".join(lines)
    return len(joined) <= MAX_LINE and bool(PORTABLE.fullmatch(joined))


def _imports(assignment: Assignment, submission: Submission) -> list[str]:
    entry = submission.entry or ""
    module = PurePosixPath(entry.removesuffix("/__init__.py")).stem
    if submission.notebook:
        lines = []  # the steps go into a new cell
    elif entry.endswith(".py") and module.isidentifier() and not keyword.iskeyword(module):
        lines = [f"from {module} import *"]
    else:
        lines = ["import runpy", f"globals().update(runpy.run_path({entry!r}))"]
    defined = StudentCode(submission).definitions
    accepted = [name for name in assignment.defines if name in defined]
    if accepted and accepted[0] != assignment.defines[0]:  # the steps use the first name
        lines.append(f"{assignment.defines[0]} = {accepted[0]}")
    return lines


def _steps(submission: Submission, steps: Sequence[StepResult]) -> list[str]:
    """The steps up to the wrong one, whose value is printed if that is what counts."""
    lines = []
    for step in steps:
        run = step.answer.run.strip()
        if step.answer.script is not None:
            command = [submission.entry, *step.answer.script]
            run = f"sys.argv = {command!r}; globals().update(runpy.run_path(sys.argv[0], None, '__main__'))"
        if step is steps[-1]:
            lines.append(_showing(step.answer) if step.answer.script is None else run)
        elif step.outcome.raised or step.answer.script is not None:  # as it should have, and the case went on
            lines.append(f"try:\n    exec({run!r})\nexcept (Exception, SystemExit):\n    pass")
        else:
            lines.append(run)
    return lines


def _showing(answer: Answer) -> str:
    others = {each.key: each for each in answer.others}
    if "yields" in others:
        take = others["yields"].option("take") or MAX_ITEMS
        return _printing(answer.run.strip(), f"[item for _, item in zip(range({take}), {{}})]")
    if answer.returns is not None or "shows" in others or "checker" in others:
        return _printing(answer.run.strip(), "repr({})")
    return answer.run.strip()


def _printing(run: str, view: str) -> str:
    """`run` with a view of its final expression printed. It is the library's code, so it is safe to parse."""
    tree = ast.parse(run)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return run
    last.value = ast.parse(f"print({view.format(f'({ast.unparse(last.value)})')})", mode="eval").body
    return ast.unparse(tree)
