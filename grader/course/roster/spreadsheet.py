"""A table of students as a platform or a spreadsheet saves it, kept so that single cells can be changed."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from grader.model.errors import GraderError

MAX_BYTES = 50_000_000
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # rows


@dataclass(frozen=True)
class SheetRow:
    cells: Sequence[str]
    line: int
    start: int  # where it lies in the sheet's text
    end: int

    def __getitem__(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    path: Path
    text: str
    encoding: str
    separator: str
    header: SheetRow
    rows: Sequence[SheetRow]  # below the header, without the blank ones

    def with_cells(self, values: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with `values`, by line and then by column. Every other byte stays."""
        pieces, done = list[str](), 0
        for row in self.rows:
            if row.line in values:
                record = self.text[row.start : row.end].rstrip("\r\n")
                pieces += self.text[done : row.start], self._replace(record, values[row.line])
                done = row.start + len(record)
        return "".join([*pieces, self.text[done:]]).encode(self.encoding)

    def _replace(self, record: str, values: Mapping[int, str]) -> str:
        # The csv module cannot say where a cell lies, and its writer would quote every cell anew.
        separator = re.escape(self.separator)
        cells = re.findall(
            rf'( *"(?:[^"]|"")*"[^{separator}]*|[^{separator}]*){separator}', record + self.separator
        )
        cells += [""] * (max(values) + 1 - len(cells))
        for column, value in values.items():
            is_quoted = cells[column].startswith('"') or re.search(rf'[{separator}"\r\n]', value)
            cells[column] = '"' + value.replace('"', '""') + '"' if is_quoted else value
        return self.separator.join(cells)


class _Header(NamedTuple):
    row: SheetRow
    separator: str
    known: int  # how many of its headings


def read_sheet(path: Path, known: Callable[[str], object]) -> Sheet:
    """The header is the row in which the most headings are `known`."""
    text, encoding = _decode(path)
    candidates = [each for separator in _SEPARATORS for each in _headers(text, separator, known)]
    if not candidates:
        raise GraderError(f"{path} is empty.")
    header, separator, _ = max(candidates, key=lambda each: (each.known, -each.row.line))
    try:
        rows = [row for row in _rows(text, separator) if row.line > header.line]
    except csv.Error as error:
        raise GraderError(f"{path}:{error}") from None
    return Sheet(path, text, encoding, separator, header, [row for row in rows if row.cells != header.cells])


def _headers(text: str, separator: str, known: Callable[[str], object]) -> Iterator[_Header]:
    """Each of the first rows, read as the header."""
    rows = _top(text, separator)
    # A word such as Student or Submitted is a heading, unless it is a value that several rows have.
    distinct_rows = {tuple(row.cells) for row in rows}
    uses = Counter((column, cell) for cells in distinct_rows for column, cell in enumerate(cells))
    for row in rows:
        headings = [cell for column, cell in enumerate(row.cells) if uses[column, cell] == 1 and known(cell)]
        yield _Header(row, separator, len(headings))


def _decode(path: Path) -> tuple[str, str]:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise GraderError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise GraderError(f"{path} is larger than {MAX_BYTES // 10**6} MB.")
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise GraderError(f'{path} is a workbook or an archive. Save the sheet as "CSV UTF-8".')
    encoding = json.detect_encoding(data)
    try:
        return data.decode(encoding), encoding
    except UnicodeError:
        raise GraderError(f'{path} is not Unicode text. Save it as "CSV UTF-8".') from None


def _top(text: str, separator: str) -> list[SheetRow]:
    try:
        return list(islice(_rows(text, separator, strict=False), _HEADER_WITHIN))
    except csv.Error:
        return []


def _rows(text: str, separator: str, strict: bool = True) -> Iterator[SheetRow]:
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=separator, skipinitialspace=True)
    start, line = 0, 1
    try:
        for cells in reader:
            end = stream.tell()
            if strict and reader.line_num > line and text.count('"', start, end) % 2:
                raise csv.Error("a quotation mark is never closed")
            if any(cell.strip() for cell in cells):
                yield SheetRow(cells, line, start, end)
            start, line = end, reader.line_num + 1
    except csv.Error as error:
        raise csv.Error(f"{line}: {error}.") from None
