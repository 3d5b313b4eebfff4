"""The questions that a site could not answer, as text: each once, with a count, and with no time of day."""

import csv
import datetime
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, astuple, dataclass, fields, replace
from pathlib import Path
from typing import Any

from vrguide.app.console import announce
from vrguide.app.counts import counts_folder
from vrguide.app.logbook import Logbook
from vrguide.app.outputs import writing
from vrguide.cache import replacing
from vrguide.questions import MOST_CHARACTERS, Answer
from vrguide.site.site import Site

FORMAT, VERSION = "vrguide-unanswered", 1
MOST_QUESTIONS = 1_000  # beyond these, the least asked and oldest go
_FORMULA = ("=", "+", "-", "@")  # a spreadsheet would work out a cell that begins so


@dataclass(frozen=True, slots=True)
class Unanswered:
    question: str
    language: str
    times: int
    last_day: str
    related: str  # the feature whose text he gave as related, if any


def unanswered_file(site: Site) -> Path:
    return counts_folder(site) / "unanswered.json"


@contextmanager
def keeping(file: Path) -> Iterator[Callable[[str, Answer], None]]:
    """Saves on a thread, since a frame must not wait for a disk."""
    with ThreadPoolExecutor(1, "unanswered") as clerk:

        def keep(language: str, answer: Answer) -> None:
            clerk.submit(add, file, language, answer)

        yield keep


def add(file: Path, language: str, answer: Answer, day: datetime.date | None = None) -> None:
    """A failure is announced and no more: it must never stop a visit."""
    if not (text := _printable(answer.heard[:MOST_CHARACTERS])):
        return
    new = Unanswered(text, language, 1, (day or datetime.date.today()).isoformat(), answer.feature or "")
    try:
        _LIST.revise(file, lambda rows: list(map(asdict, _with(new, [Unanswered(**row) for row in rows]))))
    except OSError as error:
        announce(f"{file}: the question cannot be saved ({error.strerror}). Make room, or check your rights.")


def read(file: Path) -> list[Unanswered]:
    """The most asked first."""
    return [Unanswered(**row) for row in _LIST.read(file)] if file.exists() else []


def write_table(questions: list[Unanswered], path: Path) -> None:
    rows = ([_as_text(str(cell)) for cell in astuple(each)] for each in questions)
    with writing(path), replacing(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        # Every cell is quoted, since some spreadsheets would split at a semicolon.
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([[f.name for f in fields(Unanswered)], *rows])


def _with(new: Unanswered, questions: list[Unanswered]) -> list[Unanswered]:
    kept = {_key(each): each for each in questions}
    if earlier := kept.pop(_key(new), None):
        new = replace(new, question=earlier.question, times=earlier.times + 1)
    return _ranked([new, *_ranked([*kept.values()])[: MOST_QUESTIONS - 1]])


def _as_text(cell: str) -> str:
    cell = _printable(cell)
    return "'" + cell if cell.startswith(_FORMULA) else cell


def _printable(text: str) -> str:
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _key(entry: Unanswered) -> tuple[str, str]:
    return entry.language, entry.question.casefold().rstrip("?!. ")


def _ranked(questions: list[Unanswered]) -> list[Unanswered]:
    return sorted(questions, key=lambda each: (each.times, each.last_day), reverse=True)


def _fits(row: object) -> bool:
    kinds = {field.name: field.type for field in fields(Unanswered)}
    return isinstance(row, dict) and {name: type(value) for name, value in row.items()} == kinds


_LIST: Logbook[list[dict[str, Any]]] = Logbook(
    format=FORMAT,
    version=VERSION,
    key="questions",
    empty=list,
    fits=lambda rows: isinstance(rows, list) and all(map(_fits, rows)),
    most_bytes=10_000_000,
    noun="questions",
    whole="list",
    remedy="Restore the file, or delete it.",
)
