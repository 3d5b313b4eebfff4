"""SSML that leaves the written words as they are, and changes how they are said."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from vrguide.bml.readers.attributes import Attributes
from vrguide.bml.readers.limits import MOST_CHARACTERS, MOST_MARKERS
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import Fault, shown
from vrguide.bml.timing import Failure
from vrguide.utterance import Saying

_EMPHASES = {"strong": (0.75, 1.6), "moderate": (0.85, 1.35), "none": (1.0, 1.0), "reduced": (1.1, 0.7)}
_KINDS = {
    "characters": "characters", "spell-out": "characters", "verbatim": "characters", "digits": "digits",
    "telephone": "digits", "cardinal": "cardinal", "number": "cardinal", "ordinal": "ordinal", "year": "year",
}  # fmt: skip
_ELEMENTS = ("sub", "phoneme", "sayas", "spell", "emphasis", "emph")
_LONGEST_IPA = 200


class MarkedWords:
    """Places are counted in characters of a transcript's text."""

    def __init__(self) -> None:
        self._spans: list[tuple[Node, int, int]] = []  # the innermost first
        self._rates: list[tuple[int, float]] = [(0, 1.0)]
        self._substituted = 0  # characters

    def note_rate(self, place: int, rate: float) -> None:
        if rate != self._rates[-1][1]:
            self._rates.append((place, rate))

    def note(self, node: Node, begins: int, ends: int, attributes: Attributes) -> None:
        if node.name not in _ELEMENTS:
            return
        self._substituted += len(node.get("alias")) + len(node.get("ph"))
        if len(self._spans) >= MOST_MARKERS or self._substituted > MOST_CHARACTERS:
            raise Fault("it has too much markup on its words. Split it.", Failure.CANNOT_CREATE_BEHAVIOR)
        alphabet = node.get("alphabet").lower() or "ipa"
        if node.name == "phoneme" and (alphabet != "ipa" or len(node.get("ph")) > _LONGEST_IPA):
            message = (
                f'ph="{shown(node.get("ph"))}" is not used, so the word is read as written. '
                f"Give it in IPA, in at most {_LONGEST_IPA} letters."
            )
            attributes.warn(message, Failure.CUSTOM_ATTRIBUTE_NOT_SUPPORTED, node.line)
        else:
            self._spans.append((node, begins, ends))

    def sayings(self, text: str, line_rate: float) -> tuple[Saying, ...]:
        if not self._spans and len(self._rates) == 1:
            return ()
        words = list(re.finditer(r"\S+", text))
        starts, ends = [word.start() for word in words], [word.end() for word in words]
        changes = [place for place, _ in self._rates]
        sayings = []
        for at, word in enumerate(words):
            letter = re.search(r"\w", word[0])
            _, rate = self._rates[bisect_right(changes, word.start() + (letter.start() if letter else 0)) - 1]
            sayings.append(Saying(at, rate=round(rate / line_rate, 2)))
        for node, begins, stops in self._spans:
            first, last = bisect_right(ends, begins), bisect_left(starts, stops)
            if first < last:
                around = text[starts[first] : begins], text[stops : ends[last - 1]]
                sayings[first:last] = _marked(sayings[first:last], node, *around)
        return tuple(saying for saying in sayings if saying != Saying(saying.word))


def _marked(words: list[Saying], node: Node, before: str, after: str) -> list[Saying]:
    """`before` and `after` are what the first and the last word have outside the element."""
    if node.name == "sub" and node.get("alias"):
        shares = _shared(before + node.get("alias") + after, len(words))
        return [replace(word, alias=share) for word, share in zip(words, shares, strict=True)]
    if node.name == "phoneme" and node.get("ph"):
        shares = _shared(node.get("ph"), len(words))
        return [
            replace(word, ipa=share) if share else replace(word, alias="")
            for word, share in zip(words, shares, strict=True)
        ]
    if node.name in ("emphasis", "emph"):
        rate, gain = _EMPHASES.get(node.get("level").lower(), _EMPHASES["moderate"])
        return [word if word.gain != 1 else replace(word, rate=word.rate * rate, gain=gain) for word in words]
    asked = "characters" if node.name == "spell" else node.get("interpretas").lower()
    kind = "year" if (asked, node.get("format").lower()) == ("date", "y") else _KINDS.get(asked, "")
    return [replace(word, kind=word.kind or kind) for word in words]


def _shared(said: str, count: int) -> list[str]:
    """Spread evenly over so many written words. The last always gets some, and so keeps its pause."""
    parts = said.split()
    return [" ".join(parts[at * len(parts) // count : (at + 1) * len(parts) // count]) for at in range(count)]
