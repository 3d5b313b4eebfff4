"""A line cut into the sentences that an engine speaks, each piece tied to the word that it was written as."""

import re
import textwrap
import unicodedata
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import TypeAlias

from vrguide.speech.languages import base_language
from vrguide.speech.lexicon import Lexicon, as_ipa, lexicon_of
from vrguide.speech.pauses import asked_pauses
from vrguide.speech.spoken import spoken_forms
from vrguide.utterance import Line, Saying

PAUSE_MARKS = ".,;:!?"
SLOWEST, FASTEST = 0.5, 2.0  # of a voice's usual speed
# Piper's memory grows with the square of a sentence's length, and its voices learnt from short ones.
_LONGEST_SENTENCE = 320  # letters
_LONGEST_PIECE = 40
_LETTERS_PER_DIGIT = 8
_CORE = re.compile(r"\w(?:.*\w)?")  # a word without the punctuation round it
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
    lexicon = lexicon_of(line.pronunciations, line.language)
    given = {saying.word: as_ipa(saying.ipa) for saying in line.sayings if as_ipa(saying.ipa)}
    pieces: list[Piece] = []
    for word, form in enumerate(spoken_forms(line.text, line.language, _sayings(line, lexicon))):
        for part in [form] if word in given else form.split():
            text = part.rstrip(PAUSE_MARKS)
            pieces += (
                [Piece(word, text or "-", ipa=given[word])] if word in given else _pieces(word, text, lexicon)
            )
            if pieces and text != part and not pieces[-1].pause:
                pieces[-1] = replace(pieces[-1], pause=part[len(text)])
    if base_language(line.language) == "en":
        pieces = [replace(piece, text=piece.text.translate(_ENGLISH_RESPELLING)) for piece in pieces]
    words = [piece.word for piece in pieces]
    return _sentences(pieces, {bisect_left(words, words_before) - 1 for words_before in asked_pauses(line)})


def speed(line: Line) -> float:
    """The line's rate, as far as a voice can follow it."""
    return min(max(SLOWEST, line.rate), FASTEST)


def _sayings(line: Line, lexicon: Lexicon) -> list[Saying]:
    """The line's own, and the list's respellings, which come before any rule for reading."""
    sayings = {}
    for at, word in enumerate(unicodedata.normalize("NFC", line.text).replace("’", "'").split()):
        if (core := _CORE.search(word)) and (said := lexicon.respelling(core[0])):
            sayings[at] = Saying(at, word[: core.start()] + said + word[core.end() :])
    own = (each for each in line.sayings if each.alias is not None or each.kind or each.ipa)
    return list((sayings | {saying.word: saying for saying in own}).values())


def _pieces(word: int, text: str, lexicon: Lexicon) -> list[Piece]:
    if ipa := lexicon.ipa(text):
        return [Piece(word, text, ipa=ipa)]
    parts = text.split("-")
    if not any(map(lexicon.ipa, parts)):
        fits = len(text) <= _LONGEST_PIECE
        parts = [text] if fits else textwrap.wrap(text, _LONGEST_PIECE, break_on_hyphens=False)
    return [
        Piece(word, part, ipa=lexicon.ipa(part))
        for part in parts
        if re.search(r"[\w&%$£€+=°]", part)  # other marks are not read when they stand alone
    ]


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
    said = piece.ipa or piece.text
    return len(said) + (0 if said.isalpha() else (_LETTERS_PER_DIGIT - 1) * sum(map(str.isdigit, said))) + 1
