"""How to see a failure without the grader."""

import ast
import keyword
import re
from pathlib import PurePosixPath

from grader.feedback.model import Failure, Recipe
from grader.feedback.source import Source
from grader.model.assignment import Assignment
from grader.model.submission import Submission

SCRIPT = "reproduce.py"
STDIN = "stdin.txt"
MAX_LINE = 200
# Inside double quotes, these mean the same to sh, cmd and PowerShell.
PORTABLE = re.compile(r"(?:[\w .,;:=*+#'()\[\]{}<>/-]|\\n)*", re.ASCII)
COMPOUND = re.compile(r"\s*(for|while|if|with|try|def|class)\b")


def recipe(assignment: Assignment, submission: Submission, failure: Failure) -> Recipe:
    case = failure.case
    lines = [*_imports(assignment, submission), *(f"{name} = {text!r}" for name, text in case.given.items())]
    lines += _steps(failure)
    script = "\n".join(lines) + "\n"
    files = {**{name: text for name, text in assignment.files.items() if name in script}, **case.files}
    line = "; ".join(lines)
    simple = not any("\n" in each or COMPOUND.match(each) for each in lines)
    if (
        simple
        and len(line) <= MAX_LINE
        and PORTABLE.fullmatch(line)
        and not any("#" in s.run for s in case.steps)
    ):
        command = f'python -c "{line}"'
    else:
        command, files[SCRIPT] = f"python {SCRIPT}", script
    if case.stdin:
        command, files[STDIN] = f"{command} < {STDIN}", case.stdin
    return Recipe(files, command)


def _imports(assignment: Assignment, submission: Submission) -> list[str]:
    entry = submission.entry or ""
    module = PurePosixPath(entry).stem
    if entry.endswith(".py") and module.isidentifier() and not keyword.iskeyword(module):
        lines = [f"from {module} import *"]
    else:
        lines = ["import runpy", f"globals().update(runpy.run_path({entry!r}))"]
    first, *others = assignment.defines
    defined = Source(submission).definitions
    return lines + [f"{first} = {name}" for name in others if name in defined and first not in defined][:1]


def _steps(failure: Failure) -> list[str]:
    """The steps up to the wrong one, whose value is printed if that is what counts."""
    steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
    lines = []
    for step in steps:
        run = step.answer.run.strip()
        if step is steps[-1]:
            lines.append(run if step.answer.returns is None else _printing(run))
        elif step.outcome.raised:  # as it should have, and the case went on
            lines.append(f"try:\n    exec({run!r})\nexcept Exception:\n    pass")
        else:
            lines.append(run)
    return lines


def _printing(run: str) -> str:
    """`run` with its final expression printed. It is the library's code, so it is safe to parse."""
    tree = ast.parse(run)
    last = tree.body[-1] if tree.body else None
    if not isinstance(last, ast.Expr):
        return run
    last.value = ast.parse(f"print(repr(({ast.unparse(last.value)})))", mode="eval").body
    return ast.unparse(tree)
