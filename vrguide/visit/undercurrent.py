"""Gives each character of a tour a subconscious, and tells it what his body is doing on purpose."""

import zlib
from dataclasses import dataclass

import numpy as np

from vrguide.bml.actions import (
    Animation,
    Gaze,
    Gesture,
    Handling,
    Head,
    HeadDirection,
    Locomotion,
    Pointing,
    Posture,
    Saccade,
)
from vrguide.bml.feedback import Feedback, Warned
from vrguide.bml.timing import Failure
from vrguide.body.body import Body
from vrguide.minds.mind import Percept
from vrguide.minds.subconscious.mind import Subconscious, is_subconscious
from vrguide.minds.subconscious.situation import Busy, Situation
from vrguide.visit.troupe import Troupe

_NOTHING, _ALL = frozenset[Busy](), frozenset(Busy)
_EYES, _BODY = frozenset({Busy.EYES}), frozenset({Busy.BODY})
_NEEDS: dict[type, frozenset[Busy]] = {
    Gaze: _EYES,
    HeadDirection: _EYES,
    Saccade: _EYES,
    Head: frozenset({Busy.HEAD}),
    Gesture: _BODY,
    Posture: _BODY,
    Pointing: _EYES | _BODY,
    Handling: _ALL,
    Locomotion: _ALL,
    Animation: _ALL,
}
_GIVING_WAY = (Failure.IMPOSSIBLE_TO_SCHEDULE, Failure.NO_SUCH_TARGET)  # someone may just have left
_LYING = 0.5  # metres from the ground to his eyes


@dataclass(slots=True)
class _Host:
    body: Body
    subconscious: Subconscious


class Undercurrent:
    def __init__(self, troupe: Troupe, seed: int) -> None:
        self._troupe, self._seed = troupe, seed
        self._hosts: dict[str, _Host] = {}

    def absorbs(self, feedback: Feedback) -> bool:
        """Like a blink, it is no event of the visit: only a fault in its BML is. Giving way is no fault."""
        if not is_subconscious(feedback.block, feedback.actor):
            return False
        if host := self._hosts.get(feedback.actor):
            host.subconscious.read((feedback,))
        return not isinstance(feedback, Warned) or feedback.type in _GIVING_WAY

    def think(self, name: str, percept: Percept) -> list[str]:
        body = self._troupe.bodies.get(name)
        if body is None or not self._troupe.company.parts[name].idle:
            return []
        if (host := self._hosts.get(name)) is None or host.body is not body:
            self._hosts = {n: kept for n, kept in self._hosts.items() if n in self._troupe.bodies}
            random = np.random.default_rng([self._seed, zlib.crc32(name.encode())])
            host = self._hosts[name] = _Host(body, Subconscious(name, random))
        return host.subconscious.think(self._situation(name, body, percept))

    def _situation(self, name: str, body: Body, percept: Percept) -> Situation:
        posed, speaks_until = body.posed, None
        lying = posed and body.eyes[1] - body.position[1] < _LYING
        busy = _ALL if lying else _NOTHING
        for cue in self._troupe.realizer.cues(name):
            if cue.utterance:
                speaks_until = cue.times["end"]
            elif (needs := _NEEDS.get(type(cue.action))) and not is_subconscious(cue.id, name):
                lies_down = isinstance(cue.action, Posture) and cue.action.stance == "LYING"
                busy |= _ALL if lies_down else needs
        return Situation(percept, busy, speaks_until, body.rests_on, posed, bool(percept.holding))
