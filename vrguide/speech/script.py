"""A line cut into the sentences that an engine speaks, each piece tied to the word that it was written as."""

import re
import textwrap
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import TypeAlias

from vrguide.speech.pauses import asked_pauses
from vrguide.speech.spoken import base_language, spoken_forms
from vrguide.utterance import Line

PAUSE_MARKS = ".,;:!?"
SLOWEST, FASTEST = 0.5, 2.0  # of a voice's usual speed
# Piper's memory grows with the square of a sentence's length, and its voices learnt from short ones.
_LONGEST_SENTENCE = 320  # letters
_LONGEST_PIECE = 40
_LETTERS_PER_DIGIT = 8
# eSpeak's English rules can drop these letters: "Ås" comes out as a bare /z/.
_ENGLISH_RESPELLING = str.maketrans({"å": "aw", "Å": "Aw", "ø": "ur", "Ø": "Ur", "æ": "a", "Æ": "A"})


@dataclass(frozen=True, slots=True)
class Piece:
    word: int  # an index into `line.text.split()`
    text: str
    pause: str = ""  # the punctuation that follows: one of PAUSE_MARKS, or nothing
    ipa: str = ""  # if given, it is said in place of the text


Sentence: TypeAlias = tuple[Piece, ...]


def script(line: Line) -> tuple[Sentence, ...]:
    """No sentence is empty, and a line with nothing to pronounce has none."""
    lexicon = _lexicon(line.pronunciations)
    pieces: list[Piece] = []
    for word, form in enumerate(spoken_forms(line.text, line.language)):
        for part in form.split():
            text = part.rstrip(PAUSE_MARKS)
            pieces += _pieces(word, text, lexicon)
            if pieces and text != part and not pieces[-1].pause:
                pieces[-1] = replace(pieces[-1], pause=part[len(text)])
    if base_language(line.language) == "en":
        pieces = [replace(piece, text=piece.text.translate(_ENGLISH_RESPELLING)) for piece in pieces]
    words = [piece.word for piece in pieces]
    return _sentences(pieces, {bisect_left(words, words_before) - 1 for words_before in asked_pauses(line)})


def speed(line: Line) -> float:
    """The line's rate, as far as a voice can follow it."""
    return min(max(SLOWEST, line.rate), FASTEST)


def _lexicon(pronunciations: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """An entry of several words is taken word by word."""
    lexicon: dict[str, str] = {}
    for written, ipa in pronunciations:
        words = unicodedata.normalize("NFC", written).replace("’", "'").casefold().split()
        # Dictionaries print slashes and syllable dots, and keyboards lack the proper g, stress and length.
        sounds = ipa.translate(str.maketrans("g':", "ɡˈː", "/[].")).strip()
        parts = [sounds] if len(words) == 1 else sounds.split()
        if len(parts) == len(words):
            lexicon.update(zip(words, parts, strict=True))
    return lexicon


def _pieces(word: int, text: str, lexicon: dict[str, str]) -> list[Piece]:
    if ipa := _look_up(text, lexicon):
        return [Piece(word, text, ipa=ipa)]
    parts = text.split("-")
    if not any(_look_up(part, lexicon) for part in parts):
        parts = textwrap.wrap(text, _LONGEST_PIECE, break_on_hyphens=False)
    return [
        Piece(word, part, ipa=_look_up(part, lexicon))
        for part in parts
        if re.search(r"[\w&%$£€+=°]", part)  # other marks are not read when they stand alone
    ]


def _look_up(text: str, lexicon: dict[str, str]) -> str:
    key = text.casefold()
    if key in lexicon:
        return lexicon[key]
    stem = lexicon.get(key.removesuffix("'s"), "")
    if not stem:
        return ""
    return stem + ("ɪz" if stem[-1] in "szʃʒ" else "s" if stem[-1] in "ptkfθ" else "z")


def _sentences(pieces: list[Piece], breaks: set[int]) -> tuple[Sentence, ...]:
    """`breaks` are the pieces that a pause follows. Each ends a sentence, so that the voice comes to rest."""
    sentences: list[Sentence] = []
    current: list[Piece] = []
    for place, (piece, following) in enumerate(zip(pieces, [*pieces[1:], None], strict=False)):
        is_initial = piece.pause == "." and re.fullmatch(r"[A-HJ-Z]", piece.text)
        if following is None:
            piece = replace(piece, pause=piece.pause or ".")
        elif place in breaks:
            piece = replace(piece, pause=piece.pause or ",")
        elif is_initial or (piece.pause == "." and piece.text.isdigit() and following.text[0].islower()):
            piece = replace(piece, pause="")  # "J. Smith", or an ordinal as in "17. mai"
        current.append(piece)
        if following is None or place in breaks or piece.pause in (".", "!", "?"):
            sentences.append(tuple(current))
            current = []
        elif sum(map(_letters, current)) > _LONGEST_SENTENCE:
            cut = max((index + 1 for index, each in enumerate(current) if each.pause), default=len(current))
            sentences.append(tuple(current[:cut]))
            current = current[cut:]
    return tuple(sentences)


def _letters(piece: Piece) -> int:
    return sum(_LETTERS_PER_DIGIT if letter.isdigit() else 1 for letter in piece.ipa or piece.text) + 1
