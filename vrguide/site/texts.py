"""The texts spreadsheet: a row for each feature, character or phrase, and two columns for each language."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from vrguide.errors import InputError, suggest
from vrguide.files import read_bytes
from vrguide.site.marks import stray_tag
from vrguide.site.names import column
from vrguide.site.problems import Problem
from vrguide.site.sheet_faults import damaged_cells, doubtful_numbers, newer_namesakes, refuse_missing
from vrguide.site.site import EGO, LABEL, PHRASE, SPOT, Site, Text
from vrguide.site.spreadsheet import MOST_BYTES, Row, id_in, read_sheet
from vrguide.site.story import sentences

MOST_CHARACTERS = 20_000  # in one text: some twenty minutes of speech

_BROKEN_LINK = re.compile(r"\] ?\(")


def read_texts(
    path: Path, languages: tuple[str, ...], problems: list[Problem]
) -> dict[tuple[str, str], Text]:
    texts = {}
    first_row: dict[str, int] = {}
    refuse_missing(path)
    sheet = read_sheet(path, read_bytes(path, MOST_BYTES), "id")
    rows = sheet.rows
    problems += [*newer_namesakes(path), *doubtful_numbers(path, sheet)]
    problems += damaged_cells(path, rows, (column(k, each) for k in ("title", "text") for each in languages))
    problems += _missing_columns(path, {heading for row in rows for heading in row.cells}, languages)
    for row in filter(_has_words, rows):
        name, place = row_id(row), f"{path} row {row.number}"
        if not name:
            problems.append(Problem(place, "the row has no id, so it is left out", "Give it one.", "warning"))
        elif first_row.setdefault(name, row.number) != row.number:
            problems.append(
                Problem(place, f'"{name}" is also in row {first_row[name]}', "Keep one of the two.")
            )
        else:
            for language in languages:
                title, body = (row.cells.get(column(kind, language), "") for kind in ("title", "text"))
                texts[name, language] = Text(title, body, f"{place}, column {column('text', language)}")
    return texts


def row_id(row: Row) -> str:
    return id_in(row.cells.get("id", ""))


def _has_words(row: Row) -> bool:
    """A row of sums or units, or of formulas that were filled down, has none."""
    return any(text for key, text in row.cells.items() if key == "id" or key.startswith(("title_", "text_")))


def _missing_columns(path: Path, headings: set[str], languages: tuple[str, ...]) -> Iterator[Problem]:
    for language in languages if headings else ():
        if (heading := column("text", language)) not in headings:
            raise InputError(
                path, f'no column is headed "{heading}"', f"Add it, or remove {language} from the languages."
            )
        if (heading := column("title", language)) not in headings:
            yield Problem(
                str(path), f'no column is headed "{heading}", so ids serve as titles', "Add it.", "warning"
            )


def text_problems(site: Site, path: Path) -> Iterator[Problem]:
    for name, feature in site.features.items():
        if feature.script and not any(site.story(name, language) for language in site.languages):
            continue
        for language in site.languages:
            text = site.texts.get((name, language))
            if text is None or not text.body:
                remedy = f"Add it, or remove {language} from the languages."
                if text is None:
                    remedy = f'Add a row with the id "{name}".'
                elif site.texts_lead:
                    remedy = "Add it. Until then the guide tells nothing there."
                cause = f'there is no {language} text for "{name}"'
                yield Problem(text.place if text else str(path), cause, remedy, blocking=not site.texts_lead)
    for name in (name for name, each in site.objects.items() if each.selectable):
        for language in (each for each in site.languages if not site.story(name, each)):
            cause = f'visitors can point at "{name}", but there is no {language} text for it'
            yield Problem(str(path), cause, f'Write one in a row with the id "{name}".', "warning")
    targets = [*site.targets(), *site.characters, *site.props, EGO]
    owned = owners(site)
    for (name, _), text in site.texts.items():
        if len(text.body) > MOST_CHARACTERS:
            yield Problem(text.place, f"the text has more than {MOST_CHARACTERS} characters", "Shorten it.")
        elif name in owned or name.startswith((PHRASE, LABEL)):
            yield from malformed_links(text)
            yield from _unknown_targets(text, [*targets, SPOT] if name.startswith(PHRASE) else targets)


def answer_problems(site: Site) -> Iterator[Problem]:
    targets = [*site.targets(), *site.characters, EGO]
    for entry in site.questions.entries:
        text = Text("", entry.answer, entry.place)
        yield from malformed_links(text)
        yield from _unknown_targets(text, targets)


def unused_rows(site: Site, spoken: Iterable[str]) -> Iterator[Problem]:
    """`spoken` are the rows that scripts name."""
    said = (row for node in site.life.actions("say") for row in node.values)
    used = dict.fromkeys([*owners(site), *spoken, *said])
    for (name, _), text in site.texts.items():
        if name not in used and not name.startswith((PHRASE, LABEL)):
            cause = f'"{name}" is not in the site, so it is left out'
            yield Problem(text.place, cause, suggest(name, used), "warning")


def malformed_links(text: Text) -> Iterator[Problem]:
    if tag := stray_tag(text.body):
        yield Problem(text.place, f'"{tag}" has no partner', "Write a span as [g0] the words [/g0].")
    for sentence in sentences(text.body):
        if _BROKEN_LINK.search(sentence.text):
            remedy = "Write it as [the words](target), with no space before the round brackets."
            yield Problem(text.place, f'the link in "{sentence.text[:80]}" is malformed', remedy)


def owners(site: Site) -> list[str]:
    areas = [each.id for each in site.keep_outs] + [part.id for part in site.evidence.parts]
    return [*site.features, *site.characters, *site.periods, *site.objects, *areas]


def _unknown_targets(text: Text, targets: list[str]) -> Iterator[Problem]:
    for link in (link for sentence in sentences(text.body) for link in sentence.links):
        if link.target not in targets:
            yield Problem(
                text.place, f'there is no "{link.target}" to point at', suggest(link.target, targets)
            )
