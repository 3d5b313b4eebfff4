"""A site's pronunciation list, and the words that eSpeak's own rules get wrong."""

import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from vrguide.speech.languages import base_language

RESPELT = "~"  # marks an entry in plain letters, where others are IPA


def as_ipa(written: str) -> str:
    """Dictionaries print slashes and syllable dots, and keyboards lack the proper g, stress and length."""
    return written.translate(str.maketrans("g':", "ɡˈː", "/[].")).strip()


class Lexicon:
    """An entry of several words is taken word by word."""

    def __init__(self, pronunciations: tuple[tuple[str, str], ...], language: str) -> None:
        self._is_english = base_language(language) == "en"
        self._entries: dict[str, str] = {}
        for written, said in pronunciations:
            words = unicodedata.normalize("NFC", written).replace("’", "'").casefold().split()
            mark = RESPELT if said.startswith(RESPELT) else ""
            sounds = said.removeprefix(RESPELT).strip() if mark else as_ipa(said)
            parts = [sounds] if len(words) == 1 else sounds.split()
            if len(parts) == len(words):
                pairs = zip(words, parts, strict=True)
                self._entries.update((word.rstrip("."), mark + part) for word, part in pairs)

    def ipa(self, word: str) -> str:
        said, ending = self._find(word)
        if not said or said.startswith(RESPELT):
            return ""
        if ending and self._is_english:
            return said + ("ɪz" if said[-1] in "szʃʒ" else "s" if said[-1] in "ptkfθ" else "z")
        return said + ("s" if ending else "")

    def respelling(self, word: str) -> str:
        said, ending = self._find(word)
        return said.removeprefix(RESPELT) + ending if said.startswith(RESPELT) else ""

    def _find(self, word: str) -> tuple[str, str]:
        """The entry, and the genitive's ending if the word adds one."""
        key = word.casefold()
        bare = not self._is_english and len(key) > 3  # "ås" is no genitive of "å"
        for ending in ("", "'s", "s") if bare else ("", "'s"):
            if key.endswith(ending) and (said := self._entries.get(key.removesuffix(ending))):
                return said, ending
        return "", ""


@lru_cache(16)
def lexicon_of(pronunciations: tuple[tuple[str, str], ...], language: str) -> Lexicon:
    return Lexicon(pronunciations, language)


def corrections(language: str) -> Lexicon:
    """For eSpeak's own voice alone. Piper's voices learnt from its mistakes, and so expect them."""
    return _corrections(base_language(language))


@cache
def _corrections(language: str) -> Lexicon:
    tables = tomllib.loads(Path(__file__).with_name("corrections.toml").read_text(encoding="utf-8"))
    return Lexicon(tuple(tables.get(language, {}).items()), language)
