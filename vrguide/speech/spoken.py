"""Written words as a guide would read them aloud: years, ranges, dashes, abbreviations and symbols."""

import re
import unicodedata
from collections.abc import Sequence
from types import ModuleType

from vrguide.speech import english, norwegian
from vrguide.speech.languages import base_language
from vrguide.speech.numerals import roman, stem_and_marks
from vrguide.utterance import Saying

_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "…": "...", "–": "—", "―": "—", "−": "-", "‑": "-"})
_SPOKEN_SYMBOLS = "$£€+=°"
_MUTE_PUNCTUATION = '"*_\\#@{}[]()'
_READERS = {"en": english, "nb": norwegian}
_FIGURES = re.compile(r"(?<!\d)\d{1,9}(?!\d)")


def spoken_forms(text: str, language: str, sayings: Sequence[Saying] = ()) -> list[str]:
    """What to say for each of `text.split()`. A word that is not read gives its punctuation, or nothing."""
    written = text.split()
    reader = _READERS.get(base_language(language))
    words = [_readable(word) for word in written]
    for saying in sayings:
        words[saying.word] = _as_asked(words[saying.word], saying, reader)
    words = reader.read(words) if reader else words
    return [_with_pauses(word, source) for word, source in zip(words, written, strict=True)]


def _as_asked(word: str, saying: Saying, reader: ModuleType | None) -> str:
    if saying.alias is not None:
        parts = [_readable(part) for part in saying.alias.split()]
        return " ".join(reader.read(parts) if reader else parts)
    stem, marks = stem_and_marks(word)
    if saying.kind in ("characters", "digits"):
        return "-".join(re.findall(r"[^\W\d_]", stem.upper())) + marks if stem.isalpha() else _spelt(word)
    if reader and saying.kind in ("cardinal", "ordinal", "year"):
        figures = str(roman(stem) or re.sub(r"(?<=\d)(,(?=\d{3})|(st|nd|rd|th)$)", "", stem))
        say = getattr(reader, saying.kind)
        is_its_dot = saying.kind == "ordinal" and reader is norwegian
        said = _FIGURES.sub(lambda number: str(say(int(number[0]))), figures)
        return said + (marks.removeprefix(".") if is_its_dot else marks)
    return word


def _spelt(word: str) -> str:
    stem, marks = stem_and_marks(word)
    return " ".join(filter(str.isalnum, stem.upper())) + marks


def _readable(word: str) -> str:
    """Drops emoji, markup and control characters, which the engines would name or obey."""
    if word.isascii() and word.isalpha():
        return word
    plain = unicodedata.normalize("NFC", word).translate(_PLAIN_MARKS)
    return "".join(_readable_character(character) for character in plain).strip(" '")


def _readable_character(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":  # soft hyphens, joiners, variation selectors
        return ""
    if category[0] == "P":
        return " " if character in _MUTE_PUNCTUATION or category in ("Pi", "Pf") else character
    return character if category[0] in "LMN" or character in _SPOKEN_SYMBOLS else " "


def _with_pauses(word: str, written: str) -> str:
    """Dashes, ellipses and brackets become commas and full stops, the only pauses that the engines keep."""
    if word.isalpha() and written.isalpha():
        return word
    word = re.sub(r"\.{2,}(?=\w)|—+|-{2,}|^-$", ", ", word)
    word = re.sub(r"\.{2,}", ".", word)
    word = re.sub(r"(?<=[^\W\d])/(?=[^\W\d])", " ", word)
    word = re.sub(r"[ ']+(?=[.,;:!?])", "", word).strip()
    if written.startswith("("):
        word = ", " + word
    return word + "," if written.endswith(")") and word[-1:].isalnum() else word
