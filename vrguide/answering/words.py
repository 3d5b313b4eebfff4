"""The words of a question, and which of them name its subject."""

import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import regex

Words = tuple[str, ...]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Khmer}"  # each of their letters serves as a word
_WORD = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+", regex.VERSION1)
_INNER_WORD = regex.compile(r"(?<=\w )\w+")
_SAME_LANGUAGE = {"no": "nb", "nn": "nb"}


@dataclass(frozen=True, slots=True)
class Tongue:
    """What languages.toml says of one language."""

    stemmer: str | None
    empty: frozenset[str]
    pointed: frozenset[str]
    pointing: frozenset[str]
    courtesy: tuple[Words, ...]
    commands: Mapping[str, tuple[Words, ...]]

    def terms(self, text: str) -> Words:
        """The stems of the words that bear on its subject, each once."""
        return tuple(
            dict.fromkeys(_stem(self.stemmer, word) for word in words(text) if word not in self.empty)
        )

    def names(self, text: str) -> Words:
        """The terms with a capital inside a sentence, if that marks a name: not in German or a headline."""
        inner = _INNER_WORD.findall(text)
        telling = self.empty and any(word.islower() for word in inner)
        return self.terms(" ".join(word for word in inner if word.istitle())) if telling else ()


def words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def base_language(language: str) -> str:
    code = language.casefold().replace("_", "-").partition("-")[0]
    return _SAME_LANGUAGE.get(code, code)


@lru_cache(maxsize=32)
def tongue_of(language: str) -> Tongue:
    code = base_language(language)
    own = _languages().get(code, {})
    spoken = own or _languages()["en"]

    def listed(*keys: str) -> frozenset[str]:
        return frozenset(word for key in keys for word in words(own.get(key, "")))

    return Tongue(
        _languages()["stemmers"].get(code),
        listed("empty", "open", "pointed"),
        listed("pointed"),
        listed("pointing"),
        _phrases(spoken["courtesy"]),
        {command: _phrases(phrases) for command, phrases in spoken["commands"].items()},
    )


@cache
def _languages() -> dict[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath("languages.toml").read_text("utf-8"))


def _phrases(listed: str) -> tuple[Words, ...]:
    """The longest first."""
    return tuple(sorted(map(words, listed.split(",")), key=len, reverse=True))


def _stem(stemmer: str | None, word: str) -> str:
    import snowballstemmer  # late: it loads every language, and usually only the worker stems

    return str(snowballstemmer.stemmer(stemmer).stemWord(word)) if stemmer else word
