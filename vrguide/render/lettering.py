"""Sets captions and panels as pictures: light text on a dark card, legible over anything.

Equal calls return the same array, so that it is uploaded once.
"""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from vrguide.evidence import Chip
from vrguide.frame import Panel
from vrguide.render.textures import Pixels
from vrguide.tablet.evidence import swatch
from vrguide.typeface import sans, wrap

_CARD = (14, 16, 20, 205)
_TEXT = (255, 255, 255, 255)
_ACCENT = (255, 212, 128, 255)
_STARK_CARD, _STARK_ACCENT = (0, 0, 0, 255), (255, 240, 0, 255)
_ARROW = ((0.5, 0.13), (0.8, 0.5), (0.6, 0.5), (0.6, 0.83), (0.4, 0.83), (0.4, 0.5), (0.2, 0.5))
_LINE_HEIGHT = 1.35  # this and the next three are in ems
_MARGIN = 0.6
_CORNER = 0.4
_COLUMN_GAP = 1.2
_SPEAKER_SIZE = 0.8
_TITLE_SIZE = 1.25
_MOST_ROWS = 40
_CHIP_HEIGHT, _CHIP_INDENT = 1.6, 1.4  # ems

_Placed = tuple[float, Chip | None, str]  # a line's offset in its row, and the chip that it begins


@lru_cache(maxsize=16)
def caption_card(
    speaker: str, text: str, size: int, width: int, *, stark: bool = False, chips: tuple[Chip, ...] = ()
) -> Pixels:
    """`size` is the text's em and `width` the most that the card may take, in pixels."""
    name, words = sans(round(size * _SPEAKER_SIZE), 700), sans(size, 700 if stark else 500)
    lines = [
        (line, font, colour)
        for part, font, colour in ((speaker, name, _STARK_ACCENT if stark else _ACCENT), (text, words, _TEXT))
        for line in wrap(part, font, width - 2 * _MARGIN * size)
    ]
    small = sans(round(size * _SPEAKER_SIZE), 700 if stark else 500)
    rows = _chip_rows(chips, small, width - 2 * _MARGIN * size)
    widest = max([0, *(font.getlength(line) for line, font, _ in lines), *(length for length, _ in rows)])
    height = sum(font.size * _LINE_HEIGHT for _, font, _ in lines) + len(rows) * small.size * _CHIP_HEIGHT
    card, pen = _card(widest, height, size, _STARK_CARD if stark else _CARD)
    top = _MARGIN * size / 2
    for line, font, colour in lines:
        pen.text((card.width // 2, round(top)), line, colour, font, anchor="ma")
        top += font.size * _LINE_HEIGHT
    for length, row in rows:
        middle, side = top + small.size * _CHIP_HEIGHT / 2, round(small.size)
        for offset, sample, line in row:
            left = round((card.width - length) / 2 + offset)
            if sample:
                card.alpha_composite(swatch(sample.kind, side), (left, round(middle - side / 2)))
            pen.text(
                (round(left + _CHIP_INDENT * side), round(middle + 0.36 * side)), line, _TEXT, small, "ls"
            )
        top += small.size * _CHIP_HEIGHT
    return np.array(card)


def _chip_rows(
    chips: tuple[Chip, ...], font: ImageFont.FreeTypeFont, room: float
) -> list[tuple[float, list[_Placed]]]:
    """Side by side while they fit. Each row has its length."""
    rows: list[tuple[float, list[_Placed]]] = []
    indent = _CHIP_INDENT * font.size
    for chip in chips:
        for number, line in enumerate(wrap(chip.words, font, room - indent)):
            start, length = (
                rows[-1][0] + _COLUMN_GAP * font.size if rows else room,
                indent + font.getlength(line),
            )
            if number or start + length > room:
                rows.append((length, [(0.0, None if number else chip, line)]))
            else:
                rows[-1] = start + length, [*rows[-1][1], (start, chip, line)]
    return rows


@lru_cache(maxsize=16)
def arrow_badge(side: int) -> Pixels:
    """It points up."""
    fine = 4 * side
    badge = Image.new("RGBA", (fine, fine), (*_CARD[:3], 0))
    pen = ImageDraw.Draw(badge)
    pen.ellipse((4, 4, fine - 5, fine - 5), (*_CARD[:3], 235))
    pen.polygon([(x * fine, y * fine) for x, y in _ARROW], _ACCENT)
    return np.array(badge.reduce(4))


@lru_cache(maxsize=2)
def panel_card(panel: Panel, size: int, width: int) -> Pixels:
    heading, strong, plain = sans(round(size * _TITLE_SIZE), 700), sans(size, 700), sans(size, 400)
    room, line_height = width - 2 * _MARGIN * size, size * _LINE_HEIGHT
    rows = panel.rows[:_MOST_ROWS]
    keys = [wrap(key, strong, room / 2) for key, _ in rows]
    indent = max((strong.getlength(line) + _COLUMN_GAP * size for key in keys for line in key), default=0)
    texts = [
        (0.0, place * heading.size * _LINE_HEIGHT, line, heading, _TEXT)
        for place, line in enumerate(wrap(panel.title, heading, room))
    ]
    top = len(texts) * heading.size * _LINE_HEIGHT + (_MARGIN * size / 2 if rows else 0)
    for key, (_, meaning) in zip(keys, rows, strict=True):
        lines = wrap(meaning, plain, room - indent)
        texts += [(0.0, top + place * line_height, line, strong, _ACCENT) for place, line in enumerate(key)]
        texts += [(indent, top + place * line_height, line, plain, _TEXT) for place, line in enumerate(lines)]
        top += max(len(key), len(lines), 1) * line_height
    card, pen = _card(
        max((left + font.getlength(line) for left, _, line, font, _ in texts), default=0), top, size
    )
    for left, down, line, font, colour in texts:
        pen.text((round(left + _MARGIN * size), round(down + _MARGIN * size / 2)), line, colour, font)
    return np.array(card)


def _card(
    width: float, height: float, size: int, colour: tuple[int, ...] = _CARD
) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    card = Image.new(
        "RGBA", (round(width + 2 * _MARGIN * size), round(height + 1.2 * _MARGIN * size)), (*_CARD[:3], 0)
    )
    pen = ImageDraw.Draw(card)
    pen.rounded_rectangle((0, 0, card.width - 1, card.height - 1), _CORNER * size, colour)
    return card, pen
