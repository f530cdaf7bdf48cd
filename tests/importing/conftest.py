from textwrap import dedent

import pytest
import yaml

import grader


class Imported:
    def __init__(self, folder, status, said):
        self.folder, self.status, self.said = folder, status, said

    @property
    def cases(self):
        return {
            case["id"]: case
            for case in yaml.safe_load((self.folder / "cases.yaml").read_text("utf-8"))["cases"]
        }

    @property
    def code(self):
        return "\n".join(step["run"] for case in self.cases.values() for step in case["steps"])

    def grade(self, source):
        path = (
            self.folder.parent
            / "handed-in"
            / yaml.safe_load((self.folder / "assignment.yaml").read_text())["file"]
        )
        path.parent.mkdir(exist_ok=True)
        path.write_text(dedent(source))
        return grader.check(path, self.folder, hidden=True, jobs=1, repairs=False)


@pytest.fixture
def imported(tmp_path, capsys):
    """Writes the files, and imports the one that is named, or else their folder."""
    from grader.cli import main

    def run(files, name="", *flags):
        for each, content in files.items():
            path = tmp_path / "given" / each
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())
        status = main(["import", str(tmp_path / "given" / name), "--out", str(tmp_path / "out"), *flags])
        return Imported(tmp_path / "out", status, "".join(capsys.readouterr()))

    return run
