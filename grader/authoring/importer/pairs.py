"""A folder of .in and .out files -> a draft. Each pair is one run of a script."""

import re
from fractions import Fraction
from pathlib import Path

from grader.authoring.importer.draft import Draft, Entries, Remark, slug
from grader.model.errors import GraderError

ANSWERS = (".out", ".ans")
MAX_INLINE = 1000  # bytes; a longer text stays in a file
_HIDDEN = {"secret", "hidden", "private"}


def inputs_in(folder: Path) -> list[Path]:
    found = (path for path in folder.rglob("*") if path.suffix.lower() == ".in" and path.is_file())
    return sorted(
        (path for path in found if _is_shown(path, folder) and path.name != "MANIFEST.in"), key=_in_order
    )


def from_pairs(folder: Path, module: str | None) -> Draft:
    programs = [*folder.glob("*.py")]
    draft = Draft(module or (programs[0].stem if len(programs) == 1 else "main"))
    if not draft.module.isidentifier():
        draft.module = "main"
    draft.solution = programs[0] if len(programs) == 1 else None
    draft.settings = {"compare": {"spaces": "trailing"}}  # as judges of such files do
    everything = sorted((path for path in folder.rglob("*") if _is_shown(path, folder)), key=_in_order)
    answers = {path.with_suffix(""): path for path in everything if path.suffix.lower() in ANSWERS}
    for path in inputs_in(folder):
        answer = answers.pop(path.with_suffix(""), None)
        if answer is None:
            draft.left_out.append(Remark(str(path), f"there is no {path.stem}.out beside it"))
        else:
            _add(draft, folder, path, answer)
    for answer in answers.values():
        draft.left_out.append(Remark(str(answer), f"there is no {answer.stem}.in beside it"))
    return draft


def _add(draft: Draft, folder: Path, given: Path, answer: Path) -> None:
    place = given.relative_to(folder).with_suffix("")
    case: Entries = {"hidden": True} if _HIDDEN.intersection(slug(str(place)).split("-")) else {}
    if stdin := _content(draft, folder, given):
        case["stdin"] = stdin
    case["steps"] = [{"script": [], "prints": _content(draft, folder, answer), "marks": "output"}]
    draft.add(str(place), case)
    draft.rubric["output"] = Fraction(len(draft.cases))


def _content(draft: Draft, folder: Path, path: Path) -> str | Entries:
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise GraderError(f"{path} is not UTF-8 text. Save it as that.") from None
    if len(text) <= MAX_INLINE:
        return text
    name = f"data/{path.relative_to(folder).as_posix()}"
    draft.files[name] = text.encode()
    return {"from": name}


def _is_shown(path: Path, folder: Path) -> bool:
    return not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)


def _in_order(path: Path) -> str:
    """2 comes before 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix())
