"""How far the stage is raised, so that a seated visitor or a child meets the guide eye to eye."""

import math

from vrguide.frame import EYE_HEIGHT
from vrguide.space import Point

_STIRRING = 0.01  # metres: a worn headset soon moves this far, and one on a table never does
_RISEN = 0.25  # metres from the measured height at which she has stood up or sat down
_ADULT = (1.4, 2.0)  # metres, of the eyes of one who stands
_FOR_GOOD = 2.5  # seconds there; a shorter stay is a stretch or a stoop


class Height:
    def __init__(self) -> None:
        self.lift = 0.0  # metres
        self._seated = False
        self._measured: float | None = None  # her eyes above the room's floor
        self._asked = False
        self._first_seen: Point | None = None
        self._astray_for = 0.0

    def calibrate(self) -> None:
        """At the next head pose."""
        self._asked = True

    def remeasure(self) -> None:
        """The room's floor may have moved."""
        self._asked |= self._measured is not None

    def seat(self, *, seated: bool) -> None:
        """Choosing it in the headset is her word that she sits. A choice made beforehand is not."""
        if seated != self._seated:
            self._seated, self._measured = seated, None
            self._asked |= seated and self._first_seen is not None

    def follow(self, head: Point, seconds: float) -> bool:
        """`head` is on the stage, tracked and not known to be off her head. Says whether `lift` changed."""
        self._first_seen = self._first_seen or head
        if self._measured is None:
            self._asked |= self._seated and math.dist(head, self._first_seen) > _STIRRING
        else:
            risen = head[1] - self._measured  # one who stands may crouch as long as she likes
            astray = (abs(risen) if self._seated else risen) > _RISEN
            self._astray_for = self._astray_for + seconds if astray else 0.0
        if self._asked or self._astray_for > _FOR_GOOD:
            self._measured, self._asked, self._astray_for = head[1], False, 0.0
        before, self.lift = self.lift, self._wanted_lift()
        return self.lift != before

    def _wanted_lift(self) -> float:
        """A standing adult keeps her balance best on a floor that is where her feet feel it."""
        if self._measured is None or (not self._seated and _ADULT[0] <= self._measured <= _ADULT[1]):
            return 0.0
        return EYE_HEIGHT - self._measured
