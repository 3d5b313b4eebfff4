"""The captions of those who speak, or have just spoken."""

import bisect
import math
from collections.abc import Collection
from functools import lru_cache

from vrguide.frame import Caption
from vrguide.site.site import GUIDE, Site
from vrguide.site.story import MOST_WORDS, sentence_edges
from vrguide.space import Point
from vrguide.utterance import Utterance

_LINGERS = 0.9  # seconds; it bridges the pause between two sentences


class Captioning:
    def __init__(self, site: Site, language: str) -> None:
        self._site, self._language = site, language
        self._lines: dict[
            str, tuple[Utterance, float, float]
        ] = {}  # with its start, and its end if it has had one
        self._written: dict[str, Caption] = {}

    def hear(self, name: str, utterance: Utterance, start: float) -> None:
        if utterance.line.text:
            self._lines[name] = utterance, start, math.inf

    def fall_silent(self, name: str, time: float) -> None:
        if line := self._lines.get(name):
            self._lines[name] = line[0], line[1], min(line[2], time)

    def give_way_to(self, speakers: Collection[str]) -> None:
        """An answer takes the place of the caption that it follows."""
        if len(self._lines) > len(speakers) > 0:
            for name in [name for name in self._lines if name not in speakers]:
                self.forget(name)

    def forget(self, name: str) -> None:
        self._lines.pop(name, None)
        self._written.pop(name, None)

    def speakers(self, time: float) -> list[str]:
        """Those who have a caption, in the order in which they began."""
        return [name for name, (_, _, heard) in self._lines.items() if time < heard + _LINGERS]

    def caption(self, name: str, time: float, mouth: Point) -> Caption:
        utterance, start, heard = self._lines[name]
        text, written = _captioned(utterance, min(time, heard) - start), self._written.get(name)
        if written is None or written.text != text:
            claims = self._site.evidence.of_caption(text, self._language)
            written = self._written[name] = Caption(
                self._site.title(name, self._language), text, None, claims
            )
        return Caption(written.speaker, text, mouth, written.claims, minor=name != GUIDE)


def _captioned(utterance: Utterance, elapsed: float) -> str:
    """The whole line; or, of one that is too long to show, the sentence that is being spoken."""
    if len(utterance.words) <= MOST_WORDS:
        return utterance.line.text
    firsts, texts = _sentences_of(utterance.line.text)
    begun = bisect.bisect(firsts, elapsed, key=lambda word: utterance.words[word].start)
    return texts[max(begun - 1, 0)]


@lru_cache(maxsize=16)
def _sentences_of(text: str) -> tuple[list[int], list[str]]:
    """The number of each one's first word, and its text."""
    words = text.split()
    edges = list(sentence_edges(words))
    return [first for first, _ in edges], [" ".join(words[first:end]) for first, end in edges]
