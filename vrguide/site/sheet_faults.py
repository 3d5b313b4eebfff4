"""What a spreadsheet program can do to a curator's texts without her noticing."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from vrguide.errors import InputError
from vrguide.files import find_file, is_file
from vrguide.site.problems import Problem
from vrguide.site.spreadsheet import Row, Sheet, number

_SAVED_AS = (".xlsx", ".csv", ".ods", ".xls", ".numbers")
_SAME_SAVE = 60.0  # seconds; copying a folder also sets its files' times apart
_FAILED_FORMULA = re.compile(r"#[A-ZÀ-Ý/]{3,12}0?[?!]|#N/A|Err:\d{3}")  # in Excel's many languages
_EITHER_WAY = re.compile(r"-?[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL_MARK = re.compile(r"([.,])\d+$")
_READ_TWICE = re.compile("[ÃÂ][\xa1-\xbf]|Ã[…†˜„–œŸ]|â€")  # UTF-8 that was opened as Windows-1252


def refuse_missing(path: Path) -> None:
    if not is_file(path) and (other := next(_namesakes(path), None)):
        raise InputError(path, f"there is no such file, but there is {other.name}", _remedy(path, other))


def newer_namesakes(path: Path) -> Iterator[Problem]:
    """After "Save as", she goes on editing a file that the site does not read."""
    for other in _namesakes(path):
        with suppress(OSError):
            if other.stat().st_mtime > path.stat().st_mtime + _SAME_SAVE:
                cause = f"it is newer than {path.name}, which is the one that the site reads"
                yield Problem(str(other), cause, _remedy(path, other), "warning")


def damaged_cells(path: Path, rows: Iterable[Row], headings: Iterable[str]) -> Iterator[Problem]:
    wanted = set(headings)
    for row in rows:
        for heading, text in (cell for cell in row.cells.items() if cell[0] in wanted):
            place = f"{path} row {row.number}, column {heading}"
            if _FAILED_FORMULA.fullmatch(text):
                remedy = "Type the text again, with ' before it if it begins with =, + or -."
                yield Problem(place, f"it holds {text}, the result of a formula that failed", remedy)
            elif garbled := _READ_TWICE.search(text) or re.search("\ufffd", text):
                words = text[max(garbled.start() - 10, 0) : garbled.end() + 10]
                remedy = "The file was once opened in the wrong encoding. Correct them, and save it as XLSX."
                yield Problem(place, f'letters are garbled in "{words}"', remedy, "warning")


def doubtful_numbers(path: Path, sheet: Sheet) -> Iterator[Problem]:
    """1,200 is read as 1.2. The other coordinates, or else the separator, may speak for 1200."""
    cells = [(row, axis, row.cells.get(axis, "")) for row in sheet.rows for axis in "xyz"]
    sure = (_DECIMAL_MARK.search(text) for _, _, text in cells if not _EITHER_WAY.fullmatch(text))
    marks = {found[1] for found in sure if found} or ({"."} if sheet.separator == "," else {".", ","})
    for row, axis, text in cells:
        if (found := _EITHER_WAY.fullmatch(text)) and found[1] not in marks:
            cause = f'"{text}" is read as {number(text):g}, but could mean {text.replace(found[1], "")}'
            remedy = "Write it with no mark between thousands, or with a fourth decimal."
            yield Problem(f"{path} row {row.number}, column {axis}", cause, remedy, "warning")


def _namesakes(path: Path) -> Iterator[Path]:
    others = (find_file(path.parent, path.stem + s) for s in _SAVED_AS if s != path.suffix.casefold())
    return filter(is_file, others)


def _remedy(path: Path, other: Path) -> str:
    if other.suffix.casefold() in _SAVED_AS[:2]:
        return f'Write texts = "{other.name}" in site.toml, or save it as {path.name}.'
    return f"Save it as {path.name}."
