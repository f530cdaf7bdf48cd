import pytest
from tiny import write_library

# Whatever says SECRET belongs to a hidden case or to the reference.
CASES = """
    # SECRET: the last case uses 77.
    cases:
      - {id: two, hint: Double it., steps: [{run: solve(2), returns: '4', marks: small}]}
      - {id: three, steps: [{run: solve(3), returns: '6', marks: small}]}
      - id: large
        hidden: true
        about: SECRET purpose
        hint: SECRET hint
        given: {word: SECRET input}
        steps:
          - {run: solve(word), returns: "'SECRET inputSECRET input'", marks: large}
          - {run: solve(77), returns: '154', marks: large}
"""


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """Its criterion `large` has no public check."""
    folder = tmp_path_factory.mktemp("library") / "doubling"
    folder.mkdir()
    (folder / "model.py").write_text("def solve(n):\n    return n + n  # SECRET\n")
    return write_library(folder, CASES, "reference: model.py\n", "{small: 1.5, large: 2}")


@pytest.fixture
def work(tmp_path):
    """Saves a student's file, and returns its folder."""

    def save(source, name="task.py"):
        path = tmp_path / "work" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
        return tmp_path / "work"

    return save


@pytest.fixture(autouse=True)
def not_on_actions(monkeypatch):
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
