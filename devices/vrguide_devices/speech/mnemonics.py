"""IPA in the letters of eSpeak's phoneme tables. Other lower-case ASCII letters stand for themselves."""

import re

from vrguide.speech.lexicon import corrections
from vrguide.speech.script import Piece

_ENGLISH = {
    "aɪ": "aI", "aʊ": "aU", "eɪ": "eI", "ɔɪ": "OI", "əʊ": "oU", "oʊ": "oU", "tʃ": "tS", "dʒ": "dZ",
    "ˈ": "'", "ˌ": ",", "ː": ":", "æ": "a", "ɐ": "a#", "ɑː": "A:", "ɑ": "A:", "ɒ": "0", "ɔ": "O", "ə": "@",
    "ɚ": "3", "ɛ": "E", "ɜ": "3", "ɪ": "I", "ᵻ": "I", "ʊ": "U", "ʌ": "V", "øː": "3:", "ø": "3:", "œ": "3:",
    "ʉ": "u", "y": "i", "ʏ": "I", "ɡ": "g", "ŋ": "N", "ɹ": "r", "ɾ": "r", "ʃ": "S", "ʂ": "S", "ç": "S",
    "ʒ": "Z", "θ": "T", "ð": "D", "ʋ": "v", "ʔ": "?",
}  # fmt: skip
_NORWEGIAN = {
    "aɪ": "aI", "æɪ": "aI", "eɪ": "aI", "aʊ": "aU", "æʉ": "aU", "øy": "Yy", "œʏ": "Yy", "ɔɪ": "OI",
    "øː": "Y:", "ˈ": "'", "ˌ": ",", "ː": ":", "æ": "a", "ɐ": "a#", "ɑ": "A", "ɒ": "O", "ɔ": "O", "ə": "@",
    "ɛ": "E", "ɪ": "I", "ʊ": "U", "ø": "W", "œ": "W", "ʉ": "u-", "ʏ": "y", "ɡ": "g", "ŋ": "N", "r": "R",
    "ɾ": "R", "ɹ": "R", "ʁ": "R", "ʃ": "S", "ʂ": "S", "ç": "C", "ʋ": "v", "ʈ": "R|t", "ɖ": "R|d",
    "ɳ": "R|n", "ɭ": "R|l", "ɽ": "l",
}  # fmt: skip
_TABLES = {
    language: (table, re.compile("|".join([*table, "[a-z]"])))
    for language, table in (("en", _ENGLISH), ("nb", _NORWEGIAN), ("nn", _NORWEGIAN))
}


def espeak_text(piece: Piece, language: str) -> str:
    """`language` is a base language. One with no table of its own gets the English letters."""
    if piece.ipa:
        return _spelt(piece.ipa, language) or piece.text
    known, parts = corrections(language), piece.text.split("-")
    if not any(map(known.ipa, parts)):
        return piece.text
    return " ".join(_spelt(known.ipa(part), language) or part for part in parts)


def _spelt(ipa: str, language: str) -> str:
    table, letter = _TABLES.get(language, _TABLES["en"])
    mnemonics = "|".join(table.get(each, each) for each in letter.findall(ipa))
    return mnemonics and f"[[{mnemonics.replace('|:', ':')}]]"
