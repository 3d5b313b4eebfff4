"""The forms that pages share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from vrguide.foyer.menus.faces import BODY, MIST, Backing, Button, Icon, Words
from vrguide.foyer.menus.pieces import Back, Close, Context, Effect, Page, Piece, grid
from vrguide.foyer.menus.situation import Phase
from vrguide.tablet.layout import Box

FULL = (1400, 900)
NOTICE = (1100, 660)
BANNER = (1100, 380)
MARGIN = 50
CONTENT = Box(MARGIN, 190, 1300, 660)
ROW = 108  # pixels: four degrees, which a head can hold
_NAMES = 270  # the width of the names before rows of options


@dataclass(frozen=True, slots=True)
class Option:
    name: str
    text: str
    does: tuple[Effect, ...]
    chosen: bool = False
    note: str = ""
    icon: str = ""

    def at(self, box: Box, *, chief: bool = False) -> Piece:
        face = Button(self.text, self.icon, self.note)
        if chief or self.chosen:
            face = replace(face, look="chief" if chief else "chosen")
        return Piece(box, face, self.name, self.does)


def action(context: Context, label: str, *does: Effect, icon: str = "") -> Option:
    """A button that is named after its label."""
    return Option(label, context.labels(label), does, icon=icon)


def page(name: str, size: tuple[int, int], pieces: Iterable[Piece], dim: float = 0.55) -> Page:
    return Page(name, size, (Piece(Box(0, 0, *size), Backing()), *pieces), dim)


def inner_page(context: Context, name: str, title: str, pieces: Iterable[Piece]) -> Page:
    """It has the way back and the way out, always in the same places."""
    header = [
        action(context, "back", Back(), icon="back").at(Box(MARGIN, 44, 296, ROW)),
        Piece(Box(370, 34, 660, 128), Words(title, 52, 700)),
    ]
    if context.now.phase is Phase.TOUR:
        header.append(
            action(context, "continue", Close(), icon="play").at(Box(1054, 44, 296, ROW), chief=True)
        )
    return page(name, FULL, [*header, *pieces])


def notice(name: str, icon: str, title: str, text: str, options: Sequence[Option], dim: float = 0.55) -> Page:
    """A few words where her look falls, and below them the answers. The first is the chief one."""
    pieces = [
        Piece(Box(502, 50, 96, 96), Icon(icon)),
        Piece(Box(MARGIN, 160, 1000, 110), Words(title, 72, 700)),
        Piece(Box(100, 276, 900, 170), Words(text, 44, 500, MIST)),
        *_answers(options, 486),
    ]
    return page(name, NOTICE, pieces, dim)


def banner(name: str, title: str, text: str, options: Sequence[Option], dim: float) -> Page:
    """A low notice, for when the guide and the site are the thing to see."""
    pieces = [
        Piece(Box(MARGIN, 20, 1000, 96), Words(title, 68, 700)),
        Piece(Box(MARGIN, 112, 1000, 104), Words(text, BODY, 500, MIST)),
        *_answers(options, 224),
    ]
    return replace(page(name, BANNER, pieces, dim), low=True)


def _answers(options: Sequence[Option], top: int) -> list[Piece]:
    width = 520 if len(options) == 1 else 1000
    cells = grid(Box((NOTICE[0] - width) // 2, top, width, 124), len(options))
    return [each.at(cell, chief=each is options[0]) for each, cell in zip(options, cells, strict=True)]


def option_row(title: str, options: Sequence[Option], top: int, height: int = ROW) -> Iterator[Piece]:
    yield Piece(Box(MARGIN, top, _NAMES - 20, height), Words(title, BODY, 500, MIST, "l"))
    cells = grid(Box(MARGIN + _NAMES, top, CONTENT.width - _NAMES, height), max(len(options), 2))
    yield from (option.at(cell) for option, cell in zip(options, cells, strict=False))


def sheet_of(count: int, places: int, sheet: int) -> tuple[range, int | None]:
    """Which of `count` things are on a sheet, and the next sheet if one place must go to "More"."""
    if count <= places:
        return range(count), None
    first = sheet * (places - 1)
    end = min(first + places - 1, count)
    return range(first, end), sheet + 1 if end < count else 0
