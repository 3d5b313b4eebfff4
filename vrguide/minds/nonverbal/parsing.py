"""What can be told of words without a grammar: their kind, their weight and about when they are said."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path

from vrguide.site.story import ends_clause, sentence_edges

LABELS = ("NP", "FIRST_NP", "FIRST_VP", "INTJ", "CC", "FOCUS", "QUESTION", "EXCLAMATION")
_KINDS = tomllib.loads(Path(__file__).with_name("language.toml").read_text(encoding="utf-8"))
_EDGES = re.compile(r"^\W+|\W+$")
_TYPE_WORD = re.compile(r"[A-Z]?[a-z]+")
_WORD, _LETTER, _PAUSE = 0.05, 0.05, 0.15  # seconds, of a brisk voice: a slower one only has more room
_DIGIT = 3  # letters
_LONG_CLAUSE = 7  # words, which get one focus


def bare(word: str) -> str:
    return _EDGES.sub("", word[:100]).casefold().replace("\u2019", "'")


def type_words(name: str) -> list[str]:
    """The whole of an FML type, and then each word of it: `joyStrong` is also joy."""
    return [word.casefold() for word in (name, *_TYPE_WORD.findall(name))]


def onsets(words: Sequence[str]) -> list[float]:
    """Seconds to the start of each word, and lastly to the end."""
    return [0.0, *accumulate(_WORD + _LETTER * _length(word) + _PAUSE * ends_clause(word) for word in words)]


@lru_cache(maxsize=32)
def kinds(language: str) -> Mapping[str, str]:
    return {word: kind for kind, words in _KINDS.get(language, {}).items() for word in words.split()}


def labelled(words: Sequence[str], language: str) -> dict[str, list[tuple[int, int]]]:
    """The first and last word of all that has each of the `LABELS`."""
    found: dict[str, list[tuple[int, int]]] = defaultdict(list)
    kind = [kinds(language).get(bare(word), "") for word in words]
    for first, end in sentence_edges(list(words)):
        span = range(first, end)
        nouns = [at for at in span if _is_noun(words, kind, at, first)]
        verbs = [at for at in span if kind[at] == "auxiliaries" or (at - 1 in nouns and not kind[at])]
        focuses = _focuses(words, kind, span)
        for label, places in {
            "NP": nouns,
            "FIRST_NP": nouns[:1],
            "FIRST_VP": verbs[:1],
            "INTJ": [at for at in span if kind[at] == "interjections"],
            "CC": [at for at in span if kind[at] == "conjunctions"],
            "FOCUS": focuses,
        }.items():
            found[label] += [(at, at) for at in places]
        for mark, label in (("?", "QUESTION"), ("!", "EXCLAMATION")):
            if mark in words[end - 1][-3:]:
                found[label].append((focuses[-1] if focuses else first, end - 1))
    return found


def is_denied(words: Sequence[str], at: int, language: str) -> bool:
    """As the last word of "not large" or of "not very large" is."""
    for word in reversed(words[max(at - 2, 0) : at]):
        kind = kinds(language).get(bare(word))
        if ends_clause(word) or kind in (None, "negations"):
            return kind == "negations" and not ends_clause(word)
    return False


def weightiest(words: Sequence[str], span: range) -> int:
    """In any language, numbers, names and long words tend to carry the news, and so do late ones."""
    return max(span, key=lambda at: _weight(words, at))


def _is_noun(words: Sequence[str], kind: list[str], at: int, first: int) -> bool:
    follows = at > first and (kind[at - 1] == "determiners" or words[at][:1].isupper())
    return kind[at] == "pronouns" or (follows and not kind[at])


def _focuses(words: Sequence[str], kind: list[str], span: range) -> list[int]:
    edges = [span.start]
    for at in span[1:]:
        if ends_clause(words[at - 1]) or at - edges[-1] >= _LONG_CLAUSE:
            edges.append(at)
    clauses = ([at for at in range(a, b) if not kind[at]] for a, b in pairwise([*edges, span.stop]))
    return [max(clause, key=lambda at: _weight(words, at)) for clause in clauses if clause]


def _weight(words: Sequence[str], at: int) -> float:
    is_name = at > 0 and words[at][:1].isupper() and not ends_clause(words[at - 1])
    return _length(words[at]) + 3 * is_name + 0.6 * at


def _length(word: str) -> int:
    return sum(_DIGIT if letter.isdigit() else letter.isalpha() for letter in word)
