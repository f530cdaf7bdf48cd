"""The assignments, references and sample cohorts that come with the grader."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A built package carries copies; in a checkout they lie beside the package.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CASES, REFERENCES, SAMPLES = ROOT / "cases", ROOT / "reference", ROOT / "submissions"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in CASES.glob("*/assignment.yaml"))
