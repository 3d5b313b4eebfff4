"""What FML's intentions propose."""

from collections.abc import Iterator
from dataclasses import replace

from vrguide.bml.actions import Face, FaceLexeme, Speech
from vrguide.bml.block import Intent
from vrguide.bml.timing import Refusal
from vrguide.body.faces import standard_faces
from vrguide.minds.nonverbal.parsing import type_words, weightiest
from vrguide.minds.nonverbal.proposals import INTENDED, Proposal, of_rule, showing
from vrguide.minds.nonverbal.rulebook import Rulebook
from vrguide.site.nonverbal import Rule

_NOTHING = Rule("nothing", "")
_UNMARKED = ("none", "neutral")
_ACCENT = 0.5  # a pitch accent gives way to what is meant by the same words


def rule_for(intent: Intent, book: Rulebook) -> Rule | None:
    """None if nothing is known of it. An emotion that no rule names is the face of that name."""
    if intent.type.casefold() in _UNMARKED:
        return _NOTHING
    if intent.target and intent.kind in ("gaze", "deictic"):
        return Rule(intent.kind, "", show=intent.target)
    if rule := book.meaning(intent.kind, intent.type):
        return rule
    for word in type_words(intent.type) if intent.kind in ("emotion", "backchannel") else ():
        if not isinstance(standard_faces().mix(Face((FaceLexeme(word.upper()),))), Refusal):
            return Rule(word, "", face=word.upper())
    return None


def proposed(
    intent: Intent, rule: Rule, speech: Speech, onsets: list[float], book: Rulebook
) -> Iterator[Proposal]:
    """A face lasts for its words, and a stroke falls on the weightiest of them."""
    words = speech.text.split()
    first = min(_word(intent.start, speech, onsets, 0), len(words) - 1)
    last = max(_word(intent.end, speech, onsets, len(words)) - 1, first)
    focus = weightiest(words, range(first, last + 1))
    priority = INTENDED + _ACCENT * (intent.kind == "pitchaccent")
    if rule.show:
        yield from showing(first, rule.show, priority)[: 1 if intent.kind == "gaze" else 2]
    for one in of_rule(replace(rule, show="", priority=priority), first, last, book, ""):
        if one.kind == "face":
            yield replace(one, amount=intent.intensity if intent.kind == "emotion" else one.amount)
        else:
            yield replace(one, first=focus, last=focus)


def _word(point: str | float, speech: Speech, onsets: list[float], otherwise: int) -> int:
    if isinstance(point, str):
        return next((marker.words_before for marker in speech.markers if marker.id == point), otherwise)
    return sum(onset < point for onset in onsets[:-1])
