"""How to see a failure without the grader."""

import ast
import keyword
import re
from pathlib import PurePosixPath

from grader.feedback.model import Failure, Recipe
from grader.feedback.source import Source
from grader.matchers.yields import MAX_ITEMS
from grader.model.assignment import Answer, Assignment, Case
from grader.model.content import as_shown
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
    if _fits_a_command(lines, case):
        command = 'python -c "' + "; ".join(lines) + '"'
    else:
        command, files[SCRIPT] = f"python {SCRIPT}", script
    if case.stdin:
        command, files[STDIN] = f"{command} < {STDIN}", case.stdin
    return Recipe({name: as_shown(content) for name, content in files.items()}, command)


def _fits_a_command(lines: list[str], case: Case) -> bool:
    """Whether the lines mean the same when joined by semicolons, in any shell."""
    if any("\n" in line or COMPOUND.match(line) for line in lines):
        return False
    if any("#" in step.run for step in case.steps):  # a comment would swallow what follows it
        return False
    joined = "; ".join(lines)
    return len(joined) <= MAX_LINE and bool(PORTABLE.fullmatch(joined))


def _imports(assignment: Assignment, submission: Submission) -> list[str]:
    entry = submission.entry or ""
    module = PurePosixPath(entry).stem
    if entry.endswith(".py") and module.isidentifier() and not keyword.iskeyword(module):
        lines = [f"from {module} import *"]
    else:
        lines = ["import runpy", f"globals().update(runpy.run_path({entry!r}))"]
    defined = Source(submission).definitions
    accepted = [name for name in assignment.defines if name in defined]
    if accepted and accepted[0] != assignment.defines[0]:  # the steps use the first name
        lines.append(f"{assignment.defines[0]} = {accepted[0]}")
    return lines


def _steps(failure: Failure) -> list[str]:
    """The steps up to the wrong one, whose value is printed if that is what counts."""
    steps = failure.result.steps[: None if failure.step is None else failure.step + 1]
    lines = []
    for step in steps:
        run = step.answer.run.strip()
        if step is steps[-1]:
            lines.append(_showing(step.answer))
        elif step.outcome.raised:  # as it should have, and the case went on
            lines.append(f"try:\n    exec({run!r})\nexcept Exception:\n    pass")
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
