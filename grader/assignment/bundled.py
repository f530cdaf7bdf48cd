"""The assignments, references and sample cohorts that come with the grader, and finding one."""

from pathlib import Path

from grader.model.errors import GraderError, suggestion

DESCRIPTION = "assignment.yaml"
_PACKAGE = Path(__file__).resolve().parents[1]
# A built package carries copies; in a checkout they lie beside the package.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent
CASES, REFERENCES, SAMPLES = ROOT / "cases", ROOT / "reference", ROOT / "submissions"


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in CASES.glob(f"*/{DESCRIPTION}"))


def find_folder(name_or_folder: str | Path) -> Path:
    path = Path(name_or_folder)
    folder = path.parent if path.name == DESCRIPTION else path
    # A bare bundled name always means that assignment: a folder of that name could be a student's.
    if isinstance(name_or_folder, str) and name_or_folder in bundled_names():
        return CASES / name_or_folder
    if (folder / DESCRIPTION).is_file():
        return folder.resolve()
    if folder.is_dir():
        raise GraderError(f"{folder} is not an assignment: it has no {DESCRIPTION}.")
    advice = suggestion(str(name_or_folder), bundled_names())
    raise GraderError(f"{str(name_or_folder)!r} is neither a folder nor a bundled assignment. {advice}")
