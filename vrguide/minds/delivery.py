"""A sentence as BML: speech, with looks and pointing on its links and beats on its weightiest words."""

from dataclasses import dataclass
from xml.sax.saxutils import escape

import numpy as np

from vrguide.minds.outbox import element
from vrguide.site.story import Sentence, pauses_after

SPEECH = "s"
PAUSE = "pause"  # begins the id of a marker at which the speaker can break off

# Distances in words, which come about three to a second.
_POINTING_TAKES = range(-5, 9)
_BEAT_TAKES = range(-5, 6)
_FULL_POINTING = 9
_LOOK_TAKES = 4  # a link that comes sooner gets only the finger
_SHORTEST_STRESSED = 5  # letters

_POINTING_HOLD = 1.5  # seconds
_LOOK_LEAD, _LOOK_HOLD = 0.15, 0.9  # the eyes arrive before the finger, and return to the listener first
_NOD_CHANCE = 0.35


@dataclass(frozen=True, slots=True)
class Delivery:
    behaviours: tuple[str, ...]
    finished_at: tuple[str, ...]  # the points after which the next sentence finds the body free


def deliver(sentence: Sentence, random: np.random.Generator, gesture: str | None = None) -> Delivery:
    """`gesture` is a lexeme to open with."""
    others: dict[str, str] = {}
    taken = set(_POINTING_TAKES) if gesture else set()
    marked, eyes_free = [link.word for link in sentence.links], 0
    for link, following in zip(sentence.links, [*marked[1:], None], strict=False):
        word, roomy = f"{SPEECH}:w{link.word}", following is None or following - link.word >= _FULL_POINTING
        look, point = f"look{link.word}", f"point{link.word}"
        look_ends, point_ends = (f"{word}+{hold}" if roomy else None for hold in (_LOOK_HOLD, _POINTING_HOLD))
        if link.word >= eyes_free:
            eyes_free, ready = link.word + _LOOK_TAKES, f"{word}-{_LOOK_LEAD}"
            others[look] = element("gaze", id=look, target=link.target, ready=ready, relax=look_ends)
        others[point] = element("pointing", id=point, target=link.target, stroke=word, relax=point_ends)
        taken.update(link.word + offset for offset in _POINTING_TAKES)
    if gesture and not (marked and marked[0] < _POINTING_TAKES.stop):
        others["opening"] = element("gesture", id="opening", lexeme=gesture)
    for at in _stressed(sentence.words):
        if at not in taken:
            others[f"beat{at}"] = element("gesture", id=f"beat{at}", lexeme="BEAT", stroke=f"{SPEECH}:w{at}")
            taken.update(at + offset for offset in _BEAT_TAKES)
            marked.append(at)
    last = len(sentence.words) - 1
    if sentence.text.endswith(("?", "!")):
        lexeme = "RAISE_BROWS" if sentence.text.endswith("?") else "SMILE"
        others["face"] = element("faceLexeme", id="face", lexeme=lexeme, amount=0.6, relax=f"{SPEECH}:end")
    elif last > 2 and random.random() < _NOD_CHANCE:
        others["nod"] = element("head", id="nod", lexeme="NOD", amount=0.3, stroke=f"{SPEECH}:w{last}")
        marked.append(last)
    finished_at = (f"{SPEECH}:end", *(f"{name}:relax" for name in others))
    return Delivery((_speech(sentence.words, set(marked)), *others.values()), finished_at)


def _stressed(words: tuple[str, ...]) -> list[int]:
    """The weightiest first. In any language, numbers and long words tend to carry the news."""
    weights = [sum(2 if letter.isdigit() else letter.isalpha() for letter in word) for word in words]
    # A beat on one of the first two words would hold the speech back while the arm rises.
    return sorted(
        (at for at in range(2, len(words)) if weights[at] >= _SHORTEST_STRESSED), key=lambda at: -weights[at]
    )


def _speech(words: tuple[str, ...], marked: set[int]) -> str:
    text = ""
    for at, word in enumerate(words):
        if at and pauses_after(words[at - 1]):
            text += element("sync", id=f"{PAUSE}{at}")
        text += (element("sync", id=f"w{at}") if at in marked else "") + escape(word) + " "
    return element("speech", element("text", text.rstrip()), id=SPEECH)


@dataclass(frozen=True, slots=True)
class Span:
    """What an author asks for on the words from `first` to `last`. It wins over every rule."""

    first: int
    last: int
    kind: str  # gesture, head, face, gaze or pointing
    name: str  # the lexeme, or the target
    amount: float | None = None


class Orator:
    """One character's delivery. He remembers his last gestures."""

    def __init__(self, site: object, language: str, random: np.random.Generator) -> None:
        self._random = random

    def deliver(
        self,
        sentence: Sentence,
        gesture: str | None = None,
        *,
        spans: tuple[Span, ...] = (),
        posture: str = "",
        emotion: str = "",
        intensity: float = 0.5,
        still: bool = False,
    ) -> Delivery:
        return deliver(sentence, self._random, gesture)
