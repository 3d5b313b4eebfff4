"""The rows of a CSV or XLSX file, however it was saved."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import decode, read_bytes

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
MOST_BYTES = 20_000_000
MOST_ROWS = 20_000
MOST_CSV_COLUMNS = 1000  # with anything in them
_MOST_COLUMNS = 200  # that are read of a workbook
_MOST_UNPACKED_BYTES = 200_000_000
_MOST_TITLE_ROWS = 30
_END = "\uffff"  # added as a last line: an unclosed quote gives itself away by swallowing it
_SAVE_AGAIN = "Save it as XLSX or CSV, with no password."
_OTHER_FORMATS = {
    re.compile(rb"\xd0\xcf\x11\xe0"): "an old Excel file (.xls), or one with a password",
    re.compile(rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis", re.DOTALL): "an OpenDocument file (.ods)",
    re.compile(rb"PK\x03\x04.{26}(Index/|Data/)", re.DOTALL): "a Numbers file",
    re.compile(rb"%PDF-"): "a PDF",
    re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|html|!doctype)", re.IGNORECASE): "a web page or XML",
}
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_GUARD = re.compile(r"^\s*'(?=['\s]*[=+\-@])")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\s'\u2019](?=\d{3}(?!\d))")
_GROUPED = (
    (re.compile(r"[+-]?\d{1,3}((,\d{3})+\.\d*|(,\d{3}){2,})"), ","),
    (re.compile(r"[+-]?\d{1,3}((\.\d{3})+,\d*|(\.\d{3}){2,})"), "."),
)
_ESCAPED = re.compile(r"_x00([01][0-9A-F])_")  # how XLSX keeps a control character
_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\u200b\ufffe\uffff]")
_IN_HEADING = re.compile(r"[-()\[\]:*]")
_WORDS = re.compile(r"\w[\w -]*")


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet program shows it
    cells: dict[str, str]  # by heading, in lower case with underscores
    written: dict[str, str] = field(default_factory=dict, compare=False)  # the same, with their line breaks


@dataclass(frozen=True, slots=True)
class Sheet:
    rows: tuple[Row, ...]
    headings: tuple[str, ...]  # one for each column; empty where it has none
    heading_row: int
    last_row: int  # with anything in it
    separator: str | None  # None in a workbook
    tab: str


@dataclass(frozen=True, slots=True)
class _Table:
    rows: Sequence[Sequence[str]]
    separator: str | None = None
    tab: str = ""
    hidden: bool = False
    fault: InputError | None = None  # at which reading stopped


def read_rows(path: Path, key: str, other_headings: str = "title_en, text_en") -> list[Row]:
    """The rows below the first one that has a heading named `key`."""
    return list(read_sheet(path, read_bytes(path, MOST_BYTES), key, other_headings).rows)


@lru_cache(maxsize=4)  # the editor reads its site again after each edit
def read_sheet(path: Path, data: bytes, key: str, other_headings: str = "title_en, text_en") -> Sheet:
    table, top = _headed_table(path, data, key, other_headings)
    headings = [heading_of(cell) for cell in table.rows[top]]
    if twice := next((heading for heading in headings if heading and headings.count(heading) > 1), None):
        raise InputError(
            f"{path} row {top + 1}", f'two columns are headed "{twice}"', "Remove or rename one."
        )
    rows, last, width = [], top + 1, 0
    for count, cells in enumerate(table.rows[top:], top + 1):
        filled = [column for column, cell in enumerate(cells, 1) if cell.strip()]
        if not filled:
            continue
        if filled[-1] > len(headings):
            remedy = (
                "Put quotes round a text that holds the separator, or save it from a spreadsheet program."
            )
            raise InputError(f"{path} row {count}", "the row has more cells than there are headings", remedy)
        last, width = count, max(width, filled[-1])
        written = {heading: cell for heading, cell in zip(headings, cells, strict=False) if heading}
        tidied = {heading: tidy(cell) for heading, cell in written.items()}
        if any(tidied.values()) and heading_of(tidied.get(key, "")) != key:
            rows.append(Row(count, tidied, written))
    return Sheet(tuple(rows), tuple(headings[:width]), top + 1, last, table.separator, table.tab)


def as_text(cell: str) -> str:
    """For a CSV file: a spreadsheet would work out a cell that begins like a formula. Reading undoes it."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def number(cell: str) -> float | None:
    """With a decimal point or comma, and any usual mark between thousands. A lone comma is decimal."""
    text = _BETWEEN_DIGITS.sub("", unicodedata.normalize("NFKC", cell).strip()).replace("\u2212", "-")
    for grouped, mark in _GROUPED:
        if grouped.fullmatch(text):
            text = text.replace(mark, "")
    try:
        return None if "_" in text else float(text.replace(",", "."))
    except ValueError:
        return None


def id_in(cell: str) -> str:
    """Words are joined: Old well is old_well."""
    name = cell.strip().casefold()
    return "_".join(name.split()) if _WORDS.fullmatch(name) else name


def heading_of(cell: str) -> str:
    """In lower case with underscores: Title (EN) is title_en."""
    return "_".join(_IN_HEADING.sub(" ", tidy(cell).casefold()).split())


def tidy(cell: str) -> str:
    """One line, in composed form, without the control and zero-width characters that pasting leaves."""
    return _UNSEEN.sub("", " ".join(unicodedata.normalize("NFC", cell).split()))


def _headed_table(path: Path, data: bytes, key: str, other_headings: str) -> tuple[_Table, int]:
    for start, kind in _OTHER_FORMATS.items():
        if start.match(data):
            raise InputError(path, f"this is {kind}", _SAVE_AGAIN)
    tables = _tabs(path, data) if data.startswith(b"PK\x03\x04") else _readings(path, decode(data))
    headed = [(table, top) for table in tables if (top := _header_row(table, key)) is not None]
    if not headed:
        remedy = f"Save it as CSV or XLSX, with a row of headings such as: {key}, {other_headings}."
        raise InputError(path, f'no column is headed "{key}"', remedy)

    def likeness(found: tuple[_Table, int]) -> tuple[bool, int, int]:
        headings = [heading for cell in found[0].rows[found[1]] if (heading := heading_of(cell))]
        kinds = tuple(other.strip().partition("_")[0] for other in other_headings.split(","))
        return not found[0].hidden, any(each.startswith(kinds) for each in headings), len(headings)

    table, top = max(headed, key=likeness)
    if table.fault:
        raise table.fault
    if len(table.rows) > MOST_ROWS and any(map(str.strip, table.rows[-1])):
        raise InputError(path, f"there are more than {MOST_ROWS} rows", "Remove those that are not used.")
    return table, top


def _header_row(table: _Table, key: str) -> int | None:
    """A title may hold the word too, but stands alone in its row."""
    headings = [[*filter(None, map(heading_of, row))] for row in table.rows[:_MOST_TITLE_ROWS]]
    found = [n for n, row in enumerate(headings) if key in row]
    return min(found, key=lambda n: len(headings[n]) == 1, default=None)


def _readings(path: Path, text: str) -> list[_Table]:
    """The text split at each likely separator. The heading row shows which one is right."""
    tables = []
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
        rows, fault = [], None
        try:
            for row in islice(reader, MOST_ROWS + 1):
                rows.append([_GUARD.sub("", cell) for cell in row[:MOST_CSV_COLUMNS]])  # kept if one fails
                if any(map(str.strip, islice(row, MOST_CSV_COLUMNS, None))):
                    cause = f"it has more than {MOST_CSV_COLUMNS} columns"
                    fault = InputError(f"{path} row {len(rows)}", cause, "Remove those that are not used.")
                    break
        except csv.Error as error:
            place, remedy = f"{path} line {reader.line_num}", "Look for a quote that is never closed."
            fault = InputError(place, f"cannot be read ({error})", remedy)
        if rows[-1:] == [[_END]]:
            rows.pop()
        elif rows and "".join(rows[-1]).endswith(_END):
            fault = InputError(f"{path} row {len(rows)}", "a quote is opened and never closed", "Close it.")
        tables.append(_Table(rows, separator, fault=fault))
    return tables


def _tabs(path: Path, data: bytes) -> list[_Table]:
    import openpyxl  # late: it is slow to import

    try:
        if (
            sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > _MOST_UNPACKED_BYTES
        ):
            raise ValueError(f"it unpacks to more than {_MOST_UNPACKED_BYTES / 1e6:g} MB")
        tables = []
        with warnings.catch_warnings(action="ignore"):
            for tab in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                tab.reset_dimensions()  # some programs state too small a size
                values = islice(tab.iter_rows(max_col=_MOST_COLUMNS, values_only=True), MOST_ROWS + 1)
                rows = [["" if cell is None else _shown(cell) for cell in row] for row in values]
                tables.append(_Table(rows, tab=tab.title, hidden=tab.sheet_state != "visible"))
    except Exception as error:  # openpyxl raises whatever its zip and XML layers do
        raise InputError(
            path, f"is not a readable XLSX file ({error})", "Save it again as XLSX or CSV."
        ) from None
    return tables


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), str(value))
