"""Where he looks when nothing tells him to: at a speaker, at and away from a listener, or round about."""

import math
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from vrguide.minds.awareness import Sensed
from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.subconscious.situation import Busy, Situation
from vrguide.site.site import EGO

EARSHOT, COMPANY = 7.0, 5.0  # metres: of a speaker whom he watches, and of someone whose eye he meets
WITHIN_A_LOOK = math.radians(80)  # from his hips; for more his feet would turn
_WITHIN_A_GLANCE = math.radians(45)  # the head alone does it

# Spells, in seconds, from least to most. A speaker looks away more than a listener does, mostly as he
# begins, and is back for his last words (Kendon, 1967).
_SPEAKING_CONTACT, _SPEAKING_AWAY = (1.6, 3.0), (0.9, 1.7)
_LISTENING_CONTACT, _LISTENING_AWAY = (4.0, 8.0), (0.6, 1.1)
_MEETING, _SHY_FOR = (1.5, 3.0), (4.0, 8.0)
_WANDERING, _RESTING = (2.5, 6.0), (3.0, 7.0)
_AWAY_AS_HE_BEGINS = 0.7  # a chance
_LAST_WORDS = 0.7
_LULL = 1.5  # of silence, through which a listener goes on listening
_SETTLING = 3.0  # after talk or a deliberate look, before his gaze wanders

_AWAY_DEG, _CONE_DEG = (18.0, 26.0), 150
_THINKING = ("LEFT", "RIGHT", "LEFT", "RIGHT", "DOWNLEFT", "DOWNRIGHT", "UPLEFT", "UPRIGHT")
_MODEST = ("DOWNLEFT", "DOWNRIGHT")


class _Role(Enum):
    OCCUPIED = auto()
    SPEAKING = auto()
    LISTENING = auto()
    AT_EASE = auto()


@dataclass(frozen=True, slots=True)
class _Look:
    sent: Sent
    at: str | None  # a person


class Eyes:
    def __init__(self, outbox: Outbox, random: np.random.Generator) -> None:
        self._outbox, self._random = outbox, random
        self._part: tuple[_Role, object] = _Role.OCCUPIED, None
        self._look: _Look | None = None
        self._due = 0.0  # the end of this spell
        self._in_contact = False  # in this spell
        self._speaker, self._heard_at = "", -math.inf
        self._shy_until = 0.0

    def step(self, now: Situation) -> None:
        time, aware = now.percept.time, now.percept.aware
        role, other = self._role(now)
        part = role, now.speaks_until if role is _Role.SPEAKING else other and other.name
        if part != self._part:
            self._part, self._due, self._in_contact = part, time, False
            self._let_go()
            if role is _Role.SPEAKING:
                self._in_contact = self._random.random() < _AWAY_AS_HE_BEGINS
            elif role is _Role.AT_EASE:
                self._due, self._in_contact = time + _SETTLING, True
        if (look := self._look) and look.at:
            watched = aware.of(look.at)
            if watched is None or now.round_to(watched) > WITHIN_A_LOOK:
                self._let_go()
        if role is _Role.AT_EASE:
            self._look_about(now)
        elif other and time >= self._due:
            self._converse(now, other)

    def _role(self, now: Situation) -> tuple[_Role, Sensed | None]:
        """With the one whom he talks or listens to."""
        percept = now.percept
        addressed = next((each for each in percept.aware.people if each.name == now.rests_on), None)
        if speaker := now.nearest(EARSHOT, WITHIN_A_LOOK, speaking=True):
            self._speaker, self._heard_at = speaker.name, percept.time
        told_to_watch = (percept.scripted or percept.taken_over) and now.rests_on and not addressed
        if Busy.EYES in now.busy or told_to_watch:
            return _Role.OCCUPIED, None
        if now.speaks_until is not None:
            if not now.rests_on:
                last = percept.aware.of(self._speaker)
                addressed = last if last and last.distance < EARSHOT else now.nearest(EARSHOT, WITHIN_A_LOOK)
            in_view = addressed and now.round_to(addressed) < WITHIN_A_LOOK
            return _Role.SPEAKING, addressed if in_view else None
        if percept.time < self._heard_at + _LULL and (speaker := percept.aware.of(self._speaker)):
            return _Role.LISTENING, speaker if now.round_to(speaker) < WITHIN_A_LOOK else None
        about_to_turn = addressed and now.round_to(addressed) > _WITHIN_A_GLANCE
        return _Role.OCCUPIED if about_to_turn else _Role.AT_EASE, None

    def _converse(self, now: Situation, other: Sensed) -> None:
        """Contact and looking away, in turn."""
        time, speaking = now.percept.time, now.speaks_until is not None
        if self._in_contact:
            seconds = self._spell(_SPEAKING_AWAY if speaking else _LISTENING_AWAY)
            seconds = min(seconds, (now.speaks_until or math.inf) - _LAST_WORDS - time)
            if seconds >= _LISTENING_AWAY[0]:
                ways = _THINKING if speaking else _MODEST
                way, angle = ways[self._random.integers(len(ways))], round(self._spell(_AWAY_DEG))
                self._gaze(now, other, seconds, offsetDirection=way, offsetAngle=angle)
                self._in_contact, self._due = False, time + seconds
                return
        self._hold(now, other, self._spell(_SPEAKING_CONTACT if speaking else _LISTENING_CONTACT))

    def _look_about(self, now: Situation) -> None:
        """He meets the eye of a visitor who looks at him, but not for long, and not again at once."""
        time, visitor = now.percept.time, now.percept.aware.of(EGO)
        noticed = visitor and visitor.looking and visitor.seen and visitor.distance < COMPANY
        if visitor and noticed and time >= self._shy_until and now.round_to(visitor) < WITHIN_A_LOOK:
            due = self._due if self._in_contact else time
            self._hold(now, visitor, self._spell(_MEETING))
            self._due = max(self._due, due)
            self._shy_until = self._due + self._spell(_SHY_FOR)
        elif time < self._due:
            return
        elif self._in_contact or not now.rests_on:
            seconds = self._spell(_WANDERING)
            self._gaze(now, None, seconds, vgs_wander=_CONE_DEG)
            self._in_contact, self._due = False, time + seconds
        else:
            self._in_contact, self._due = True, time + self._spell(_RESTING)

    def _hold(self, now: Situation, other: Sensed, seconds: float) -> None:
        if other.name == now.rests_on:
            self._let_go()
        else:
            self._gaze(now, other, seconds)
        self._in_contact, self._due = True, now.percept.time + seconds

    def _gaze(self, now: Situation, other: Sensed | None, seconds: float, **manner: object) -> None:
        self._let_go()
        name = other.name if other else None
        influence = "SHOULDER" if other and now.round_to(other) > _WITHIN_A_GLANCE else "HEAD"
        relax = f"{seconds + 0.1:.2f}"  # it lasts until the thought that follows it up
        gaze = element("gaze", id="look", target=name, influence=influence, start=0, relax=relax, **manner)
        self._look = _Look(self._outbox.send(gaze), name)

    def _let_go(self) -> None:
        if self._look:
            self._outbox.withdraw(self._look.sent)
            self._look = None

    def _spell(self, bounds: tuple[float, float]) -> float:
        return self._random.uniform(*bounds)
