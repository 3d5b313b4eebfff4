"""All that a speaker might do on some words, from every source, before any of it is chosen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from vrguide.bml.actions import Gesture
from vrguide.minds.nonverbal.parsing import bare, kinds
from vrguide.minds.nonverbal.rulebook import Rulebook
from vrguide.site.nonverbal import Rule
from vrguide.site.site import Site

# Priorities that come before any rule's.
AUTHORED, INTENDED, NAMED = -3.0, -2.0, -1.0
_DEFINITE = {"this", "that", "these", "those", "our"}


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: str  # gesture, pointing, head, face, gaze or aversion
    first: int
    last: int
    priority: float
    name: str = ""  # a lexeme, a target or a direction
    gestures: tuple[Gesture, ...] = ()  # to choose from
    amount: float = 0.5
    held: bool = False  # until its last word is over


def of_rule(rule: Rule, first: int, last: int, book: Rulebook, posture: str) -> Iterator[Proposal]:
    base = Proposal("gesture", first, last, rule.priority, amount=rule.amount)
    if gestures := book.gestures(rule, posture):
        yield replace(base, gestures=tuple(gestures))
    elif any(rule.gestures.values()) and not rule.head:  # his arms stay, so his head does their work
        yield replace(base, kind="head", name="NOD", amount=0.3)
    for kind, name in (("head", rule.head), ("face", rule.face), ("aversion", rule.avert)):
        if name:
            yield replace(base, kind=kind, name=name)
    if rule.show:
        yield from showing(first, rule.show, rule.priority)


def showing(word: int, target: str, priority: float) -> list[Proposal]:
    return [Proposal(kind, word, word, priority, target) for kind in ("gaze", "pointing")]


class FeatureNames:
    """A title counts only with its article or a word like it, so that "very well" names no well."""

    def __init__(self, site: Site, language: str, base_language: str) -> None:
        self._determiners = {word for word, kind in kinds(base_language).items() if kind == "determiners"}
        self._titles = {
            name: title
            for name, feature in site.features.items()
            if feature.locations and (text := site.texts.get((name, language)))
            if (title := [bare(word) for word in text.title.split()])
        }

    def found(self, words: Sequence[str]) -> Iterator[Proposal]:
        plain = [bare(word) for word in words]
        for feature, title in self._titles.items():
            led = len(title) > 1 and title[0] in self._determiners
            name = title[led:]
            for at in range(led, len(plain)):
                if plain[at : at + len(name)] == name and (
                    not led or plain[at - 1] in _DEFINITE | {title[0]}
                ):
                    yield from showing(at, feature, NAMED)
                    break
