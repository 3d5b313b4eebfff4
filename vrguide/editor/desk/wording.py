"""The spreadsheet as the editor lists it: whose each row is, and what it lacks in each language."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from vrguide.site.names import column
from vrguide.site.site import LABEL, PHRASE, Site
from vrguide.site.spreadsheet import Row
from vrguide.site.texts import row_id

_WORDS_A_SECOND = 2.8
_LINK = re.compile(r"\[[^\[\]]+]\(([^()]*)\)")
UNWRITTEN = "Write the words here."  # in a new row, where it counts as a gap
KINDS = ("title", "text")


@dataclass(frozen=True, slots=True)
class Wording:
    id: str
    role: str  # feature, character, object, line, phrase, label or other
    cells: Mapping[str, str]
    gaps: Mapping[str, tuple[str, ...]]  # by language: title, text or both

    def cell(self, kind: str, language: str) -> str:
        return self.cells.get(column(kind, language), "")

    @property
    def has_gaps(self) -> bool:
        return any(self.gaps.values())

    def matches(self, words: str) -> bool:
        return any(words.casefold() in text.casefold() for text in (self.id, *self.cells.values()))


def wordings(site: Site, rows: Iterable[Row], spoken: Iterable[str] = ()) -> list[Wording]:
    """Features first. They, the characters and the rows that are `spoken` are listed even with no row."""
    cells = {row_id(row): row.written for row in reversed(list(rows))}
    roles = dict.fromkeys(site.features, "feature") | dict.fromkeys(site.characters, "character")
    roles |= {name: "object" for name, each in site.objects.items() if each.selectable}
    roles |= {name: "line" for name in spoken if name not in roles}
    roles |= {name: _role(name) for name in reversed(cells) if name and name not in roles}
    return [_wording(site, name, role, cells.get(name, {})) for name, role in roles.items()]


def linked(text: str, start: int, end: int, target: str) -> str:
    """Those characters, widened to whole words, make the guide point at the target.

    If they touch a link, that gets the target.
    """
    start, end = sorted((start, end))
    for link in _LINK.finditer(text):
        if start < link.end() and end > link.start():
            return text[: link.start(1)] + target + text[link.end(1) :]
    while start < end and not text[start].isalnum():
        start += 1
    while start < end and not text[end - 1].isalnum():
        end -= 1
    while start > 0 and text[start - 1].isalnum():
        start -= 1
    while end < len(text) and text[end].isalnum():
        end += 1
    if start == end:
        return text
    return f"{text[:start]}[{text[start:end]}]({target}){text[end:]}"


def length_of(text: str) -> str:
    count = len(text.split())
    return f"{count} word{'s' * (count != 1)}, about {max(round(count / _WORDS_A_SECOND), 1)} s"


def _role(name: str) -> str:
    return "phrase" if name.startswith(PHRASE) else "label" if name.startswith(LABEL) else "other"


def _wording(site: Site, name: str, role: str, cells: Mapping[str, str]) -> Wording:
    """What one language has, all need."""
    written = {heading for heading, text in cells.items() if text.strip() not in ("", UNWRITTEN)}
    needed = {kind for kind in KINDS if any(cells.get(column(kind, each)) for each in site.languages)}
    if role == "feature":
        needed |= {"title"} if site.features[name].script else {*KINDS}
    elif role in ("line", "object"):
        needed.add("text")
    gaps = {
        language: tuple(kind for kind in KINDS if kind in needed and column(kind, language) not in written)
        for language in site.languages
    }
    return Wording(name, role, cells, gaps)
