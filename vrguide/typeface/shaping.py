"""Turns a line of text into glyphs from left to right. Pillow could not: on Windows it shapes nothing."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import regex
import uharfbuzz as hb
from bidi import algorithm as bidi

from vrguide.typeface import fonts

_CLUSTER = regex.compile(r"\X")
_CONTROL = regex.compile(r"[\p{Cc}\p{Zl}\p{Zp}]")
_SIMPLE = regex.compile(r"[ -\u024f\u2010-\u2027]*")  # Latin and its punctuation: one run
_IMPLICIT = {"L", "R", "AL", "EN", "ES", "ET", "AN", "CS", "WS", "ON"}  # classes of UAX #9
_HAN_FORMS = ((regex.compile(r"[\p{Hiragana}\p{Katakana}]"), "ja"), (regex.compile(r"\p{Hangul}"), "ko"))
_NO_SCRIPT = (None, "Zyyy", "Zinh", "Zzzz")


@dataclass(frozen=True, slots=True)
class Shaped:
    """In `fonts.UNITS`, from the left end of the baseline, with y upwards."""

    glyphs: tuple[tuple[Any, int, int, int], ...]  # font, glyph, x and y
    length: int


@dataclass(frozen=True, slots=True)
class _Kind:
    file: Path
    script: str | None
    level: int  # odd for right to left


def clusters(text: str) -> list[str]:
    """What a reader takes for single letters."""
    found: list[str] = _CLUSTER.findall(text)
    return found


def right_to_left(text: str) -> bool:
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return next(strong, "L") != "L"


@lru_cache(maxsize=2048)
def shape(text: str, weight: int) -> Shaped:
    text = _CONTROL.sub(" ", text)
    glyphs, pen = [], 0
    for run, kind in _runs(text):
        font, buffer = fonts.weighted(kind.file, weight), hb.Buffer()
        buffer.add_str(run)
        buffer.direction = "rtl" if kind.level % 2 else "ltr"
        buffer.language = _language(text) if kind.script == "Hani" else "und"
        buffer.guess_segment_properties()
        hb.shape(font, buffer)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
            glyphs.append((font, info.codepoint, pen + place.x_offset, place.y_offset))
            pen += place.x_advance
    return Shaped(tuple(glyphs), pen)


def _language(text: str) -> str:
    """Han characters have national forms, and only the letters round them tell which is meant."""
    return next((language for letters, language in _HAN_FORMS if letters.search(text)), "zh-Hans")


def _runs(text: str) -> list[tuple[str, _Kind]]:
    """Stretches of one font, script and direction, from left to right."""
    if _SIMPLE.fullmatch(text):
        return [(text, _Kind(fonts.bundled()[0], None, 0))] if text else []
    letters = clusters(text)
    levels, order = _ordered(letters)
    kinds: list[_Kind] = []
    for letter, level in zip(letters, levels, strict=True):
        script, last = _script(letter[0]), kinds[-1] if kinds else None
        if last and script in (None, last.script) and fonts.has(last.file, letter):
            kinds.append(_Kind(last.file, last.script, level))
        else:
            file = fonts.file_for(letter) or fonts.file_for(letter[0]) or fonts.bundled()[0]
            kinds.append(_Kind(file, script, level))
    return [
        ("".join(letters[place] for place in sorted(places)), kind)
        for kind, places in groupby(order, kinds.__getitem__)
    ]


def _ordered(letters: list[str]) -> tuple[list[int], list[int]]:
    """Each letter's level, and the letters' places from left to right. Embedding controls are ignored."""
    plain = "".join(each[0] if unicodedata.bidirectional(each[0]) in _IMPLICIT else "!" for each in letters)
    storage, level = bidi.get_empty_storage(), int(right_to_left(plain))
    storage["base_level"], storage["base_dir"] = level, "LR"[level]
    bidi.get_embedding_levels(plain, storage)
    rows = list(storage["chars"])
    for place, row in enumerate(rows):
        row["place"] = place
    for rule in (
        bidi.explicit_embed_and_overrides,
        bidi.resolve_weak_types,
        bidi.resolve_neutral_types,
        bidi.resolve_implicit_levels,
        bidi.reorder_resolved_levels,
    ):
        rule(storage, False)
    return [row["level"] for row in rows], [row["place"] for row in storage["chars"]]


@lru_cache(maxsize=16_384)
def _script(letter: str) -> str | None:
    """None for spaces, digits and punctuation, which go with what is before them."""
    buffer = hb.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    return None if buffer.script in _NO_SCRIPT else str(buffer.script)
