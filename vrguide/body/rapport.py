"""How he looks at someone close by: his eyes read her face, he glances away, and his own face stirs."""

import math

import numpy as np

from vrguide.body import arkit
from vrguide.body.curves import Spring, ease, mix
from vrguide.space import Floats, Point

SILENT_RANGE, SPEAKING_RANGE = (1.2, 1.9), (3.5, 5.0)  # metres: he is fully engaged, and not at all
DISTANT = SPEAKING_RANGE[1]
# Metres to his left and up from between her eyes. He looks twice as often at each eye as at her mouth.
FEATURES = ((0.031, 0.0), (-0.031, 0.0), (0.031, 0.0), (-0.031, 0.0), (0.0, -0.06))
FIXATION = (0.35, 1.3)  # seconds on each
CONTACT, AWAY = (3.5, 8.0), (0.5, 1.1)  # seconds
GLANCE = (math.radians(7), math.radians(13))
GLANCE_AT_SPEECH = 0.5  # the chance that he looks away as he begins to speak, as people do who take the turn
LEAST_CONTACT = 2.5  # seconds before he does so again
HEAD_FOLLOWS = 0.3  # share of a glance
DRIFT = math.radians(1.6)
WARMTH = arkit.weights({"mouthSmile*": 0.16, "mouthDimple*": 0.12, "cheekSquint*": 0.14})
INTEREST = arkit.weights({"browInnerUp": 0.12, "browOuterUp*": 0.12})


class Rapport:
    def __init__(self, random: np.random.Generator) -> None:
        self._random, self._phase = random, 100 * random.random()
        self._engagement, self._head_left, self._head_up = Spring(), Spring(), Spring()
        self._feature, self._next_feature = 0, 0.0
        self._glance, self._back, self._next_glance = (0.0, 0.0), -math.inf, CONTACT[0]
        self._spoke, self._first_contact = False, mix(*CONTACT, self._phase % 1)

    def step(
        self, time: float, elapsed: float, distance: float, speaking: bool, idle: float
    ) -> tuple[float, float] | None:
        """`distance` is to the face that he rests his eyes on, or infinite.

        Gives the eyes' angles to the left of it and up, or None if nobody is close.
        """
        near, far = SPEAKING_RANGE if speaking else SILENT_RANGE
        engagement = idle * ease((far - distance) / (far - near)) if distance < far else 0.0
        begins, self._spoke = speaking and not self._spoke, speaking
        if not engagement:
            self._next_glance = time + self._first_contact
            if self._back > time:
                self._back = time
            if self._engagement.value < 1e-4:
                return None
        elif time >= self._next_glance or (
            begins and time > self._back + LEAST_CONTACT and self._random.random() < GLANCE_AT_SPEECH
        ):
            self._look_away(time, speaking)
        left, up = self._glance if time < self._back else (0.0, 0.0)
        self._engagement.step(engagement, 4.0, elapsed)
        self._head_left.step(HEAD_FOLLOWS * left, 7.0, elapsed)
        self._head_up.step(HEAD_FOLLOWS * up, 7.0, elapsed)
        if not engagement:
            return None
        if time < self._back:
            return idle * left, idle * up
        if time >= self._next_feature:
            self._feature = (self._feature + int(self._random.integers(1, len(FEATURES)))) % len(FEATURES)
            self._next_feature = time + self._random.uniform(*FIXATION)
        left, up = FEATURES[self._feature]
        return idle * math.atan2(left, distance), idle * math.atan2(up, distance)

    def head(self, time: float, since: float) -> Point | None:
        """Yaw, pitch and roll to add to the head's, `since` so many seconds after the last step."""
        if (share := self._engagement.after(since)) < 1e-4:
            return None
        return (
            share * (self._head_left.after(since) + DRIFT * self._wave(time, 0.53)),
            share * (0.7 * DRIFT * self._wave(time, 0.71) - self._head_up.after(since)),
            share * 1.5 * DRIFT * self._wave(time, 0.37),
        )

    def shape_face(self, time: float, face: Floats) -> None:
        """The stirring gives way to any expression."""
        if (share := self._engagement.value) >= 1e-4:
            share *= 1 - ease(2 * (max(face.tolist()) - 0.3))
            face += WARMTH * (share * ease(0.5 + 0.7 * self._wave(time, 0.6)))
            face += INTEREST * (share * ease(1.6 * self._wave(time, 1.1)))

    def _look_away(self, time: float, speaking: bool) -> None:
        """A speaker looks aside, and a listener down."""
        side, rise, size, away, contact = self._random.random(5).tolist()
        rise, size = mix(-0.5, 0.4, rise) if speaking else mix(-0.9, -0.2, rise), mix(*GLANCE, size)
        self._glance = math.copysign(size * math.sqrt(1 - rise * rise), side - 0.5), size * rise
        self._back = time + mix(*AWAY, away)
        self._next_glance = self._back + mix(*CONTACT, contact)

    def _wave(self, time: float, rate: float) -> float:
        """From -1 to 1, with no period that one would notice."""
        turn = rate * (time + self._phase)
        return 0.6 * math.sin(turn) + 0.4 * math.sin(2.31 * turn + 1)
