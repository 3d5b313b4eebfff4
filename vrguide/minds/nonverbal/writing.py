"""Chosen behaviour as BML, tied to markers in its speech."""

import re
from collections.abc import Iterable, Mapping, Sequence
from xml.sax.saxutils import escape

from vrguide.minds.nonverbal.choosing import EARLY, URGENT
from vrguide.minds.nonverbal.proposals import AUTHORED, Proposal
from vrguide.minds.outbox import element

_POINTING_HOLD = 1.5  # seconds
_LOOK_LEAD, _LOOK_HOLD = 0.15, 0.9  # the eyes arrive before the finger, and return to the listener first
_FULL_POINTING = 9  # words before the arms are next needed
_FACE_HOLD, _AVERSION_HOLD = 0.7, 0.5
_AVERSION_DEG = 30
_LONG_HOLD = 0.9  # a shorter span is left to the movement's own length


class Score:
    """The behaviours of one speech, by id, and the words that they need marked."""

    def __init__(
        self,
        speech: str,
        chosen: Sequence[Proposal],
        onsets: Sequence[float],
        prefix: str = "",
        *,
        may_wait: bool = False,
    ) -> None:
        """If the speech `may_wait`, an arm can rise before its first word."""
        self._speech, self._onsets, self._prefix, self._may_wait = speech, onsets, prefix, may_wait
        self.markers: dict[str, int] = {}
        self.behaviours: dict[str, str] = {}
        arms = [one.first for one in chosen if one.kind in ("pointing", "gesture")]
        for one in chosen:
            stem = {"gaze": "look", "pointing": "point", "aversion": "away"}.get(one.kind, one.name.lower())
            name = prefix + re.sub(r"\W", "_", stem) + str(one.first)
            while name in self.behaviours:
                name += "b"
            roomy = not any(0 < other - one.first < _FULL_POINTING for other in arms)
            self.behaviours[name] = self._written(name, one, roomy=roomy)

    def _written(self, name: str, one: Proposal, *, roomy: bool) -> str:
        amount = round(min(one.amount, 1.0), 2)
        match one.kind:
            case "gaze":
                ends = self._over(one) or (self._at(one.first, _LOOK_HOLD) if roomy else None)
                return element(
                    "gaze", id=name, target=one.name, ready=self._at(one.first, -_LOOK_LEAD), relax=ends
                )
            case "pointing":
                ends = self._over(one) or (self._at(one.first, _POINTING_HOLD) if roomy else None)
                return element("pointing", id=name, target=one.name, stroke=self._at(one.first), relax=ends)
            case "aversion":
                offset = {"offsetDirection": one.name, "offsetAngle": _AVERSION_DEG}
                times = self._peak(one, "ready", _AVERSION_HOLD)
                return element("gaze", id=name, target="ego", influence="HEAD", **offset, **times)
            case "face":
                times = self._peak(one, "attackPeak", _FACE_HOLD)
                return element("faceLexeme", id=name, lexeme=one.name, amount=amount, **times)
            case "head":
                return element("head", id=name, lexeme=one.name, amount=amount, **self._peak(one, "stroke"))
        hand = one.gestures[0].hand
        return element("gesture", id=name, lexeme=one.name, mode=hand, **self._peak(one, "stroke"))

    def _peak(self, one: Proposal, point: str, hold: float | None = None) -> dict[str, str | None]:
        """The first word leaves no time to prepare, so it starts with the speech and peaks when it can."""
        waits = (
            self._may_wait and one.kind == "gesture" and (one.priority > URGENT or one.priority == AUTHORED)
        )
        if self._onsets[one.first] < EARLY and not waits:
            return {"start": f"{self._speech}:start", "relax": self._over(one) if hold else None}
        ends = self._over(one) if hold or one.priority == AUTHORED else None
        return {point: self._at(one.first), "relax": ends or (self._at(one.first, hold) if hold else None)}

    def _over(self, one: Proposal) -> str | None:
        lasts = self._onsets[one.last + 1] - self._onsets[one.first]
        return self._at(one.last + 1) if (one.held or one.kind == "face") and lasts > _LONG_HOLD else None

    def _at(self, word: int, offset: float = 0.0) -> str:
        point = "end"
        if word < len(self._onsets) - 1:
            point = f"{self._prefix}w{word}"
            self.markers[point] = word
        return f"{self._speech}:{point}" + (f"{offset:+g}" if offset else "")


def speech_element(name: str, words: Sequence[str], markers: Mapping[str, int], **attributes: object) -> str:
    """Each marker stands before the word of its number."""

    def syncs(at: int) -> Iterable[str]:
        return (element("sync", id=marker) for marker, word in markers.items() if word == at)

    text = " ".join("".join(syncs(at)) + escape(word) for at, word in enumerate(words))
    return element("speech", element("text", text + "".join(syncs(len(words)))), id=name, **attributes)
