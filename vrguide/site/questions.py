"""The `[questions]` table, and the spreadsheet of questions that the curator has answered."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from vrguide.errors import InputError, suggest
from vrguide.files import site_file
from vrguide.site.fields import Fields
from vrguide.site.names import column
from vrguide.site.paths import named_file
from vrguide.site.problems import Problem
from vrguide.site.spreadsheet import Row, read_rows

MOST_ROWS = 2_000
MOST_WORDINGS = 30  # of one question
MOST_CHARACTERS = 2_000  # in one cell: some two minutes of speech

USUAL_FILES = ("questions.csv", "questions.xlsx")
_WORDING = re.compile(r"[^?？؟|]+[?？؟]*")


@dataclass(frozen=True, slots=True)
class Entry:
    """One row, in one language."""

    language: str
    feature: str | None
    wordings: tuple[str, ...]  # the first is suggested to visitors
    answer: str  # empty where the feature's story is the answer
    place: str  # for messages


@dataclass(frozen=True, slots=True)
class Questions:
    entries: tuple[Entry, ...] = ()
    keep_unanswered: bool = False
    speech_model: str = ""  # a name on the hub or a folder; empty for the usual one
    sentence_models: Mapping[str, str] = field(default_factory=dict)  # likewise, by language
    rerankers: Mapping[str, str] = field(default_factory=dict)
    caution: float = 0.0  # from -1 to 1: how much readier than usual the guide is to decline
    hear_loudness: bool = False  # the microphone is on all through a tour, for its level alone


def read_questions(
    fields: Fields, folder: Path, languages: tuple[str, ...], features: list[str], problems: list[Problem]
) -> Questions:
    named = fields.get("file", str, "").strip()
    usual = filter(Path.is_file, (site_file(folder, name) for name in USUAL_FILES))
    entries: tuple[Entry, ...] = ()
    try:
        if path := site_file(folder, named, fields.place("file")) if named else next(usual, None):
            entries = tuple(_entries(path, languages, features, problems))
    except InputError as error:
        problems.append(Problem.of(error))
    return Questions(
        entries,
        fields.get("keep_unanswered", bool, False),
        _model(fields, "speech_model", folder),
        _by_language(fields.table("sentence_models"), languages, folder),
        _by_language(fields.table("rerankers"), languages, folder),
        fields.number("caution", 0.0, -1, 1),
        fields.get("hear_loudness", bool, False),
    )


def _by_language(table: Fields, languages: tuple[str, ...], folder: Path) -> dict[str, str]:
    return {language: name for language in languages if (name := _model(table, language, folder))}


def _model(fields: Fields, key: str, folder: Path) -> str:
    """A name on the hub, or a folder in the site's."""
    name = fields.get(key, str, "").strip()
    if not name or (path := named_file(fields, key, folder, name)) is None:
        return ""
    files = sorted(os.listdir(path)) if os.path.isdir(path) else []  # noqa: PTH112, PTH208  # Path's may raise
    return name if all(named_file(fields, key, folder, f"{name}/{file}") for file in files) else ""


def _entries(
    path: Path, languages: tuple[str, ...], features: list[str], problems: list[Problem]
) -> Iterator[Entry]:
    wanted = [column(kind, language) for language in languages for kind in ("question", "answer")]
    rows = read_rows(path, "feature", ", ".join(wanted[:2]))
    if len(rows) > MOST_ROWS:
        raise InputError(path, f"there are more than {MOST_ROWS} questions", "Remove some.")
    headings = {heading for row in rows for heading in row.cells}
    for heading in wanted if rows else ():
        if heading not in headings:
            problems.append(Problem(str(path), f'no column is headed "{heading}"', "Add it.", "warning"))
    for row in rows:
        feature = row.cells.get("feature", "").casefold() or None
        if feature and feature not in features:
            cause = f'there is no feature "{feature}"'
            problems.append(Problem(f"{path} row {row.number}", cause, suggest(feature, features)))
            continue
        for language in languages:
            try:
                yield from _entry(path, row, language, feature)
            except InputError as error:
                problems.append(Problem.of(error))


def _entry(path: Path, row: Row, language: str, feature: str | None) -> Iterator[Entry]:
    columns = column("question", language), column("answer", language)
    asked, answer = (row.cells.get(heading, "") for heading in columns)
    asked_at, answer_at = (f"{path} row {row.number}, column {heading}" for heading in columns)
    for place, cell in ((asked_at, asked), (answer_at, answer)):
        if len(cell) > MOST_CHARACTERS:
            raise InputError(place, f"there are more than {MOST_CHARACTERS} characters", "Shorten it.")
    wordings = tuple(each.strip() for each in _WORDING.findall(asked) if any(map(str.isalnum, each)))
    if len(wordings) > MOST_WORDINGS:
        raise InputError(asked_at, f"there are more than {MOST_WORDINGS} wordings", "Remove some.")
    if answer and not wordings:
        raise InputError(asked_at, "the answer has no question", "Write what a visitor would ask.")
    if wordings and not (answer or feature):
        remedy = "Write one, or name the feature whose story answers it."
        raise InputError(answer_at, "the question has no answer", remedy)
    if wordings:
        yield Entry(language, feature, wordings, answer, answer_at)
