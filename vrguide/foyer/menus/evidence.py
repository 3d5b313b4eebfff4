"""The pages of the evidence view: its switch and legend, and the sources."""

from dataclasses import dataclass, replace

from PIL import Image

from vrguide.evidence import Kind
from vrguide.foyer.choices import ChangeSettings
from vrguide.foyer.menus.faces import MIST, SMALL, Words
from vrguide.foyer.menus.layout import CONTENT, ROW, Option, action, inner_page, option_row
from vrguide.foyer.menus.pieces import Close, Context, Open, Page, Piece, Swap, grid
from vrguide.tablet.evidence import swatch
from vrguide.tablet.layout import Box

_LIST = CONTENT._replace(height=540)
_CORNER = Box(1010, 742, 340, ROW)
_ON_A_SHEET = 3


@dataclass(frozen=True, slots=True)
class Swatch:
    kind: Kind

    def paint(self, size: tuple[int, int]) -> Image.Image:
        return swatch(self.kind, size[0])


def evidence(context: Context) -> Page:
    labels, now = context.labels, context.now.settings
    options = [
        Option(f"evidence:{name}", labels(name), (ChangeSettings(each), Close()), each == now)
        for name, each in {"on": replace(now, evidence=True), "off": replace(now, evidence=False)}.items()
    ]
    pieces = list(option_row(labels("evidence_colours"), options, 600))
    for kind, row in zip(Kind, grid(CONTENT._replace(height=400), 1, len(Kind)), strict=True):
        pieces += _entry(row, kind, labels(f"evidence_{kind}"), labels(f"evidence_{kind}_text"))
    if context.site.evidence.parts_in(_period(context)):
        pieces.append(action(context, "evidence_sources", Open(sources), icon="more").at(_CORNER))
    return inner_page(context, "evidence", labels("evidence"), pieces)


def sources(context: Context) -> Page:
    """What is best known comes first. A part's row in the texts gives its title, and may give its source."""
    site, labels = context.site, context.labels
    parts = list(site.evidence.parts_in(_period(context)))
    parts.sort(key=lambda part: (list(Kind).index(part.claim.kind), part.everything))
    sheets = max(-(-len(parts) // _ON_A_SHEET), 1)
    pieces: list[Piece] = []
    for part, row in zip(parts[context.sheet * _ON_A_SHEET :], grid(_LIST, 1, _ON_A_SHEET), strict=False):
        kind, source = part.claim.kind, site.story(part.id, context.now.language) or part.claim.source
        pieces += _entry(row, kind, f"{labels.title(part.id)}  ·  {labels(f'evidence_{kind}')}", source)
    if sheets > 1:
        pieces += [
            Piece(
                _CORNER._replace(left=630), Words(f"{context.sheet + 1} / {sheets}", colour=MIST, align="r")
            ),
            action(context, "more", Swap(sources, (context.sheet + 1) % sheets), icon="more").at(_CORNER),
        ]
    return inner_page(context, "sources", labels("evidence_sources"), pieces)


def _period(context: Context) -> str | None:
    return context.now.period or next(iter(context.site.periods), None)


def _entry(row: Box, kind: Kind, title: str, text: str) -> list[Piece]:
    left, width = row.left + 130, row.width - 130
    return [
        Piece(Box(row.left, row.top + 8, 96, 96), Swatch(kind)),
        Piece(Box(left, row.top, width, 54), Words(title, 42, 700, align="l")),
        Piece(
            Box(left, row.top + 54, width, row.height - 54), Words(text, SMALL + 2, 500, MIST, "l", top=True)
        ),
    ]
