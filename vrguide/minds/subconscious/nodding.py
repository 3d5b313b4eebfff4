"""A listener nods when the speaker comes to a pause, and now and then in a long stretch."""

import math

import numpy as np

from vrguide.minds.outbox import Outbox, element
from vrguide.minds.subconscious.eyes import COMPANY, WITHIN_A_LOOK
from vrguide.minds.subconscious.situation import Situation

_CHANCE, _TWICE = 0.6, 0.3
_WORTH_A_NOD, _LONG_STRETCH, _LEAST_APART = 1.0, 5.0, 3.0  # seconds
_DELAY = (0.0, 0.4)  # so that two listeners do not nod as one
_AMOUNT = (0.2, 0.35)


class Nodding:
    def __init__(self, outbox: Outbox, random: np.random.Generator) -> None:
        self._outbox, self._random = outbox, random
        self._since: float | None = None  # the start of the stretch of speech that he hears
        self._nodded = -math.inf

    def step(self, now: Situation) -> None:
        time = now.percept.time
        hears = now.nearest(COMPANY, WITHIN_A_LOOK, speaking=True) is not None
        if self._since is None:
            self._since = time if hears else None
            return
        heard = time - self._since
        if hears and heard < _LONG_STRETCH:
            return
        self._since = time if hears else None
        free = not now.busy and now.speaks_until is None and time > self._nodded + _LEAST_APART
        if free and heard > _WORTH_A_NOD and self._random.random() < _CHANCE:
            self._nod(time)

    def _nod(self, time: float) -> None:
        random, self._nodded = self._random, time
        amount, start = (f"{random.uniform(*bounds):.2f}" for bounds in (_AMOUNT, _DELAY))
        times = 2 if random.random() < _TWICE else 1
        nod = element("head", id="nod", lexeme="NOD", amount=amount, repetition=times, start=start)
        self._outbox.send(nod)
