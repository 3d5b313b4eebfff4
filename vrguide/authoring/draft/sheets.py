"""Changes single cells of the curator's spreadsheet, and leaves the rest as she saved it."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from vrguide.authoring.draft import workbook
from vrguide.authoring.draft.spelling import encoded_like, exact_text, line_end
from vrguide.site.spreadsheet import Sheet, as_text, heading_of, id_in, read_sheet

Cells = Mapping[str, Mapping[str, str] | None]  # by id, then heading; None removes the row


def new_sheet(rows: Iterable[Sequence[str]]) -> bytes:
    """A CSV file that Excel opens with its letters whole, and in which no cell is a formula."""
    text = "".join(_record([as_text(cell) for cell in row], ",") + "\r\n" for row in rows)
    return codecs.BOM_UTF8 + text.encode(errors="replace")


def cells_of(path: Path, data: bytes) -> dict[str, dict[str, str]]:
    """Of two rows with one id, the first counts."""
    cells: dict[str, dict[str, str]] = {}
    for row in read_sheet(path, data, "id").rows:
        if name := id_in(row.cells.get("id", "")):
            cells.setdefault(name, row.written)
    return cells


def changed(path: Path, data: bytes, changes: Cells) -> bytes:
    """Rows and columns that are not there are added at the ends."""
    sheet = read_sheet(path, data, "id")
    by_id = {id_in(row.cells.get("id", "")): row for row in reversed(sheet.rows)}
    headings = list(sheet.headings)
    last = max((row.number for row in sheet.rows), default=sheet.heading_row)
    writes: dict[tuple[int, int], str] = {}  # by row number and column index
    removed = set()
    for name, cells in changes.items():
        row = by_id.get(id_in(name))
        if cells is None:
            removed |= {row.number} if row else set()
            continue
        if row is None:
            last, cells = max(last, sheet.last_row) + 1, {"id": name, **cells}
        for written, text in cells.items():
            if (heading := heading_of(written)) not in headings:
                writes[sheet.heading_row, len(headings)] = written
                headings.append(heading)
            if text != (row.written.get(heading, "") if row else ""):
                writes[row.number if row else last, headings.index(heading)] = text
    return _written(path, data, sheet, writes, removed)


def mapped(path: Path, data: bytes, key: str, change: Callable[[str, str], str]) -> bytes:
    """`change` gives each cell's new text from its heading and its old one. `key` is one of the headings."""
    sheet = read_sheet(path, data, key)
    writes = {
        (row.number, sheet.headings.index(heading)): new
        for row in sheet.rows
        for heading, text in row.written.items()
        if (new := change(heading, text)) != text
    }
    return _written(path, data, sheet, writes, set())


def without(path: Path, data: bytes, key: str, name: str) -> bytes:
    """Without the rows that have this id in the column headed `key`."""
    sheet = read_sheet(path, data, key)
    removed = {row.number for row in sheet.rows if id_in(row.cells.get(key, "")) == name}
    return _written(path, data, sheet, {}, removed)


def _written(
    path: Path, data: bytes, sheet: Sheet, writes: Mapping[tuple[int, int], str], removed: set[int]
) -> bytes:
    if not (writes or removed):
        return data
    if sheet.separator is None:
        return workbook.changed(path, data, sheet, writes, removed)
    return _changed_text(
        data, sheet, writes, removed, max([len(sheet.headings), *(c + 1 for _, c in writes)])
    )


def _changed_text(
    data: bytes, sheet: Sheet, writes: Mapping[tuple[int, int], str], removed: set[int], width: int
) -> bytes:
    text, separator = exact_text(data), sheet.separator or ","
    end = line_end(text)
    records = _records(text if text.endswith(("\r", "\n")) else text + end, separator)
    records += [([], end)] * (max((number for number, _ in writes), default=0) - len(records))
    edited: dict[int, list[str]] = {}
    for (number, column), cell in writes.items():
        cells = edited.setdefault(number, list(records[number - 1][0]))
        cells += [""] * (width - len(cells))
        cells[column] = as_text(cell.replace("\r\n", "\n").replace("\r", "\n"))
    lines = (
        _record(edited[number], separator) + end if number in edited else written
        for number, (_, written) in enumerate(records, 1)
        if number not in removed
    )
    return encoded_like("".join(lines), data)


def _records(text: str, separator: str) -> list[tuple[list[str], str]]:
    """Each row's cells, and the text that it was read from."""
    lines = list(io.StringIO(text, newline=""))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    records, start = [], 0
    for cells in reader:
        records.append((cells, "".join(lines[start : reader.line_num])))
        start = reader.line_num
    return records


def _record(cells: Sequence[str], separator: str) -> str:
    """Any likely separator gets quotes, since a spreadsheet may split at another than ours."""
    risky = set(f',;\t"\r\n{separator}')
    return separator.join(
        '"' + cell.replace('"', '""') + '"' if risky & set(cell) or cell.startswith(" ") else cell
        for cell in cells
    )
