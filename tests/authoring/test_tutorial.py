"""docs/authors/tutorial.md, run from its own blocks."""

import re
import shlex
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/authors/tutorial.md"
# A block is a file if the words before it end in its path, and else a session at the terminal.
BLOCK = re.compile(r"(?:`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def as_pattern(output):
    """A line of three dots stands for any lines."""
    return "".join(r"(?:.*\n)*" if line == "...\n" else re.escape(line) for line in output.splitlines(True))


def test_the_tutorial_goes_from_nothing_to_a_graded_cohort(cli, tmp_path):
    commands = []
    for name, language, text in BLOCK.findall(PAGE.read_text("utf-8")):
        if language != "console":
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
            continue
        for command, promised in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
            program, *arguments = shlex.split(command)
            commands.append(arguments[0])
            if program == "cat":
                output = (tmp_path / arguments[0]).read_text("utf-8-sig")
            else:
                done = cli(*arguments, cwd=tmp_path)
                assert done.returncode == 0, done.stderr
                output = done.stdout
            assert re.fullmatch(as_pattern(promised), output), output
    assert commands == ["new", "record", "verify", "grade", "reports/word-count/grades.csv"]
    assert (tmp_path / "reports/word-count/index.html").is_file()
