"""Breaks text into lines."""

import regex
from PIL import ImageFont

from vrguide.typeface.shaping import clusters, right_to_left

_LONGEST_TEXT = 2000  # characters; far more than fit, and a bound on the work of wrapping
_MOST_LINES = 12
_SPACE = regex.compile(r"[^\S\u00a0\u202f]+")  # but not the spaces that forbid a break
_WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}、。，！？：；」』）]"
# Beside a Chinese or Japanese character, unless that would strand punctuation or a small kana (UAX #14).
_BREAK = regex.compile(
    rf"(?:(?<={_WIDE})|(?={_WIDE}))(?<![\p{{Ps}}\p{{Pi}}])"
    r"(?![\p{Pe}\p{Pf}\p{Po}\p{M}\p{Line_Break=CJ}\p{Line_Break=NS}])"
)
_DIRECTION_MARKS = {True: "\u200f", False: "\u200e"}


def wrap(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    """Lines of even length. A word wider than a line is broken between any two letters."""
    text = text[:_LONGEST_TEXT]
    pieces = [(gap, piece, font.getlength(piece)) for gap, piece in _pieces(text, font, width)]
    space, longest = font.getlength(" "), max((length for *_, length in pieces), default=0)

    def fill(limit: float) -> list[str]:
        lines: list[str] = []
        used = 0.0
        for gap, piece, length in pieces:
            if lines and (longer := used + space * len(gap) + length) <= limit:
                lines[-1], used = lines[-1] + gap + piece, longer
            else:
                lines, used = [*lines, piece], length
        return lines

    lines = fill(width)
    while len(lines) > 1 and len(narrower := fill(width := width * 0.95)) == len(lines) and width > longest:
        lines = narrower
    lines = lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]
    # A line that happens to begin with a foreign word still runs the way that its paragraph does.
    backwards = right_to_left(text)
    return [
        line if right_to_left(line) == backwards else _DIRECTION_MARKS[backwards] + line for line in lines
    ]


def _pieces(text: str, font: ImageFont.FreeTypeFont, width: float) -> list[tuple[str, str]]:
    """What must stay together, each with the space before it, if any."""
    found = []
    for word in filter(None, _SPACE.split(text)):
        parts = [piece for part in _BREAK.split(word) if part for piece in _broken(part, font, width)]
        found += [("" if place else " ", part) for place, part in enumerate(parts)]
    return found


def _broken(word: str, font: ImageFont.FreeTypeFont, width: float) -> list[str]:
    if font.getlength(word) <= width:
        return [word]
    pieces = [""]
    for letter in clusters(word):
        if pieces[-1] and font.getlength(pieces[-1] + letter) > width:
            pieces.append("")
        pieces[-1] += letter
    return pieces
