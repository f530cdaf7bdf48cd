"""The zip of feedback files, as each platform takes it: under what names, in what form and in what order."""

import io
import re
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from grader.course.export.feedback_text import commented, in_full
from grader.feedback.report import Report
from grader.model.errors import GraderError
from grader.model.notebook import write_notebook
from grader.model.submission import Origin
from grader.reports.pages.student import student_page
from grader.submissions.source_scan import is_meant_as

PAGE = "feedback.html"


class UnreachableError(Exception):
    """Says why the platform cannot take a file to this student."""


@dataclass(frozen=True)
class Destination:
    name: str
    files: Callable[[Origin, Report], Mapping[str, bytes]] | None  # by their names in the zip
    marks_step: str
    files_step: str = ""
    files_first: bool = False

    def steps(self, sheet: str, archive: str | None) -> list[str]:
        marks = self.marks_step.format(sheet)
        if archive is None:
            return [marks]
        files = self.files_step.format(archive)
        return [files, marks] if self.files_first else [marks, files]


def _page(report: Report) -> bytes:
    return student_page(report).encode(errors="backslashreplace")


def _for_moodle(origin: Origin, report: Report) -> dict[str, bytes]:
    if not origin.id.isdigit():
        raise UnreachableError("Moodle takes no file for the default group, which has no id")
    # Moodle ignores the name, but splits at underscores, and skips what starts with a dot or a tilde.
    name = " ".join(re.findall(r"[^\W_]+", origin.name))[:50] or "Participant"
    return {f"{name}_{origin.id}_assignsubmission_file_/{PAGE}": _page(report)}


def _for_brightspace(origin: Origin, report: Report) -> dict[str, bytes]:
    entry, file = origin.entries[-1]
    folder = re.sub("( - |_)$", "", entry.removesuffix(file))
    return {f"{folder}/{PAGE}": _page(report)}


def _for_canvas(origin: Origin, report: Report) -> dict[str, bytes]:
    """Canvas gives each file the name of the upload that it answers, so it has to be of the same kind."""
    submission = report.result.submission
    if submission.entry is None:
        raise UnreachableError("Canvas takes back only the student's own file, and there is no code")
    code = _commented_code(report, submission.entry)
    if submission.notebook:  # the student has the original, of which only the code is at hand
        code = {submission.notebook: write_notebook(("raw", "\n".join(in_full(report))))}
    archives = [upload for upload in origin.entries if upload[1].lower().endswith(".zip")]
    for entry, file in archives:
        if submission.folder.split("/")[0] == file:
            return {_canvas_name(origin, entry): packed({**submission.files, **code, PAGE: _page(report)})}
    files = {}
    for path, content in code.items():
        uploads = [entry for entry, file in origin.entries if file == path]
        uploads += [entry for entry, file in origin.entries if is_meant_as(file, path)]
        if path == submission.entry and len(origin.entries) == 1:
            uploads += [entry for entry, file in origin.entries if file.lower().endswith(".py")]
        if uploads:
            files[_canvas_name(origin, uploads[0])] = content
        elif path == submission.file:
            raise UnreachableError("Canvas takes back only the student's own file, which is no .py or .zip")
    return files


def _commented_code(report: Report, entry: str) -> dict[str, bytes]:
    """The graded file, which ends with all of the feedback, and each other file that has a remark."""
    remarks: dict[str, dict[int, str]] = {entry: {}}
    for each in report.annotations:
        text = each.text if each.author == "run" else f"{each.author}: {each.text}"
        lines = remarks.setdefault(each.file, {})
        lines[each.line] = " ".join(f"{lines.get(each.line, '')} {text}".split())
    files, code = report.result.submission.files, {}
    for path, lines in remarks.items():
        if path == entry:
            code[path] = commented(files[path], lines, in_full(report))
        elif path in files and path.endswith(".py"):
            code[path] = commented(files[path], lines, [f"The rest is at the end of {entry}."])
    return code


def _canvas_name(origin: Origin, entry: str) -> str:
    """Canvas takes the first two numbers for the ids, so one that ends a group's name is joined to it."""
    name = re.sub(r"_(\d+)$", r"\1", origin.name)
    # It drops a file whose last field starts with "link", and names the attachment as the upload was named.
    entry = re.sub(r"(_link[^_]*?)(\.[^._]*)?$", r"\1_feedback\2", entry)
    return (f"group{name}" if name.isdigit() else name) + entry.removeprefix(origin.name)


MOODLE = Destination(
    "Moodle",
    _for_moodle,
    'Give {} to "Upload grading worksheet". It has to go first: after the zip, Moodle skips its rows.',
    'Give {} to "Upload multiple feedback files in a zip".',
)
CANVAS = Destination(
    "Canvas",
    _for_canvas,
    "Import {} in the gradebook.",
    'Give {} to the assignment\'s "Re-upload submissions".',
)
BRIGHTSPACE = Destination(
    "Brightspace",
    _for_brightspace,
    "Import {} in the gradebook.",
    'Give {} to "Add Feedback Files". They arrive as drafts, which students see once you publish them.',
    files_first=True,
)
BLACKBOARD = Destination("Blackboard", None, "Upload {} in the Grade Center.")


_SIGNATURE = b"Feedback from grader export"  # the archive's comment, which no platform reads


def packed(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes, since no entry has a time."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = _SIGNATURE
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # an ordinary file that anyone may read
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def require_replaceable(path: Path, sheet: Path) -> None:
    """Only an earlier zip of feedback is written over, and never the download, say."""
    if path.suffix.lower() != ".zip" or path.resolve() == sheet.resolve():
        raise GraderError("--feedback needs a name of its own that ends in .zip, such as feedback.zip.")
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    with suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        if archive.comment == _SIGNATURE:
            return
    raise GraderError(f"{path} exists, and is not feedback that `export` wrote. Give another --feedback.")
