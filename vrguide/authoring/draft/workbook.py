"""Changes cells in the XML of one sheet of an XLSX file.

openpyxl would write the whole file anew, without the results of its formulas or its drawings.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from lxml import etree

from vrguide.errors import InputError
from vrguide.site.spreadsheet import Sheet

_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_LONGEST_CELL = 32_767  # Excel's limit
_Element = etree._Element


def changed(
    path: Path, data: bytes, sheet: Sheet, writes: Mapping[tuple[int, int], str], removed: set[int]
) -> bytes:
    """A removed row is emptied where it stands, but for its formulas, on which others may rest."""
    from openpyxl.utils import get_column_letter  # late: it is slow to import

    book = zipfile.ZipFile(io.BytesIO(data))
    part = _part(book, sheet.tab)
    root = _parse(book.read(part))
    table = next(root.iterfind("{*}sheetData"))
    rows = _numbered_rows(table)
    emptied = {
        (number, column): ""
        for number in removed
        for column, cell in _numbered_cells(rows[number]).items()
        if cell.find("{*}f") is None or column == sheet.headings.index("id")
    }
    for (number, column), text in sorted({**writes, **emptied}.items()):
        place = f"{get_column_letter(column + 1)}{number}"
        row = _child(table, rows, number, "row", str(number))
        row.attrib.pop("spans", "")
        cells = _numbered_cells(row)
        if column not in cells:
            above = _numbered_cells(rows[number - 1]) if number - 1 in rows else {}
            like = cells.get(column - 1) if number == sheet.heading_row else above.get(column)
            cell = _child(row, cells, column, "c", place)
            if like is not None and number != sheet.heading_row + 1 and (style := like.get("s")):
                cell.set("s", style)
        if cells[column].find("{*}f") is not None:
            remedy = "Change it in your spreadsheet program."
            raise InputError(f"{path} cell {place}", "it is worked out by a formula", remedy)
        if len(text) > _LONGEST_CELL:
            raise InputError(f"{path} cell {place}", "the text is too long for a cell", "Shorten it.")
        _fill(cells[column], text)
    for stated in root.findall("{*}dimension"):
        widest = max(max(_numbered_cells(row), default=0) for row in rows.values())
        stated.set("ref", f"A1:{get_column_letter(widest + 1)}{max(rows)}")
    written = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
    result = io.BytesIO()
    with zipfile.ZipFile(result, "w") as copy:
        for entry in book.infolist():
            copy.writestr(entry, written if entry.filename == part else book.read(entry))
    return result.getvalue()


def _parse(data: bytes) -> _Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, no_network=True))


def _part(book: zipfile.ZipFile, tab: str) -> str:
    main = next(to for kind, to in _links(book, "").values() if kind.endswith("/officeDocument"))
    listed = next(e for e in _parse(book.read(main)).iterfind(".//{*}sheet") if e.get("name") == tab)
    link = next(str(value) for key, value in listed.attrib.items() if str(key).endswith("}id"))
    return _links(book, main)[link][1]


def _links(book: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and the target of each, by id."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): (
            link.get("Type", ""),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in _parse(book.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    }


def _numbered_rows(table: _Element) -> dict[int, _Element]:
    """A row or a cell that does not state its place follows the one before."""
    rows, number = {}, 0
    for row in table.iterfind("{*}row"):
        number = int(row.get("r") or number + 1)
        rows[number] = row
    return rows


def _numbered_cells(row: _Element) -> dict[int, _Element]:
    from openpyxl.utils import coordinate_to_tuple

    cells, column = {}, -1
    for cell in row.iterfind("{*}c"):
        column = coordinate_to_tuple(place)[1] - 1 if (place := cell.get("r")) else column + 1
        cells[column] = cell
    return cells


def _child(parent: _Element, children: dict[int, _Element], number: int, tag: str, place: str) -> _Element:
    if number not in children:
        made = parent.makeelement(_beside(parent, tag), {"r": place})
        parent.insert(sum(other < number for other in children), made)
        children[number] = made
    return children[number]


def _beside(element: _Element, tag: str) -> str:
    return f"{{{etree.QName(element).namespace}}}{tag}"


def _fill(cell: _Element, text: str) -> None:
    """An inline string is text whatever it begins with."""
    del cell[:]
    cell.attrib.pop("t", "")
    if text:
        cell.set("t", "inlineStr")
        words = etree.SubElement(etree.SubElement(cell, _beside(cell, "is")), _beside(cell, "t"))
        words.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
        words.text = _NOT_XML.sub("", text)
