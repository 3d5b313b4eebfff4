"""How he stands tells how long he has waited: attentive at first, then at ease, and at last impatient."""

import numpy as np

from vrguide.minds.outbox import Outbox, Sent, element
from vrguide.minds.subconscious.situation import Busy, Situation

_Poses = tuple[tuple[str, str], ...]  # each a part and a lexeme

# After so many seconds of waiting, one of these.
_STAGES: tuple[tuple[float, tuple[_Poses, ...]], ...] = (
    (8.0, ((("ARMS", "ARMS_CLASPED"),), (("ARMS", "ARMS_BEHIND"),))),
    (
        25.0,
        (
            (("LEFT_ARM", "ARMS_AKIMBO"),),
            (("RIGHT_ARM", "ARMS_AKIMBO"),),
            (("ARMS", "ARMS_BEHIND"), ("LEGS", "LEGS_OPEN")),
        ),
    ),
    (
        55.0,
        (
            (("ARMS", "ARMS_CROSSED"),),
            (("ARMS", "ARMS_CROSSED"), ("LEGS", "LEGS_OPEN"), ("HEAD", "HEAD_TILTED")),
            (("ARMS", "ARMS_AKIMBO"),),
        ),
    ),
)
_HELD, _BETWEEN = (10.0, 18.0), (1.0, 3.0)  # seconds
_AFTER_ACTING = 3.0
_IMPATIENCE = (0.75, 1.25)  # how fast a wait passes for him, so that a group does not fold its arms as one
_FORGETS = 8.0  # seconds of waiting for each that he is busy, so that a brief call does not start it anew


class Waiting:
    def __init__(self, outbox: Outbox, random: np.random.Generator) -> None:
        self._outbox, self._random = outbox, random
        self._waited, self._impatience = 0.0, random.uniform(*_IMPATIENCE)
        self._time: float | None = None
        self._due = 0.0
        self._posture, self._last = Sent(ended=True), _Poses()

    def step(self, now: Situation) -> None:
        time = now.percept.time
        elapsed, self._time = 0.0 if self._time is None else time - self._time, time
        in_a_scene = now.percept.scripted and now.percept.dialogue  # it may be no time to stand at ease
        if Busy.BODY in now.busy or now.speaks_until is not None or in_a_scene:
            self._waited = 0.0 if now.percept.walking else max(self._waited - _FORGETS * elapsed, 0.0)
            self._due = time + _AFTER_ACTING
            self._outbox.withdraw(self._posture)
            return
        self._waited = min(self._waited + self._impatience * elapsed, 2 * _STAGES[-1][0])
        if time >= self._due and self._waited >= _STAGES[0][0] and self._posture.ended and not now.posed:
            self._change(now)

    def _change(self, now: Situation) -> None:
        stage = next(postures for after, postures in reversed(_STAGES) if self._waited >= after)
        others = [poses for poses in stage if poses != self._last]
        self._last = others[self._random.integers(len(others))]
        seconds = self._random.uniform(*_HELD)
        self._due = now.percept.time + seconds + 1 + self._random.uniform(*_BETWEEN)
        poses = [element("pose", part=p, lexeme=n) for p, n in self._last if not (now.laden and "ARM" in p)]
        if poses:
            timing = {"start": 0, "ready": 1.4, "relax": f"{seconds:.2f}"}
            self._posture = self._outbox.send(element("posture", "".join(poses), id="wait", **timing))
