"""One step, from a foot's touchdown to the other's, as curves in time. Planted feet never move."""

import math
from functools import cached_property

import numpy as np

from vrguide.body import swing
from vrguide.body.carriage import KNEE_ROOM, Carriage, Touchdown, cycle_at_landing, overreach
from vrguide.body.curves import clamp, ease, hermite
from vrguide.body.cycle import STEP
from vrguide.body.footing import Footprint
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.body.swing import LIFT_OFF, Swing, humps
from vrguide.compiled import compiled
from vrguide.nav.ground import Ground
from vrguide.space import Floats, Point

HEEL_DOWN = 0.42  # share of the step, after landing on the toes
CLIMBING_ROOM = 0.015  # of the leg, added to `KNEE_ROOM`: a knee that straightens just before it lifts snaps
# Shares of the step at which the moving leg may not reach, each with the hump that makes up for it.
STRETCHES = ((LIFT_OFF, 0), (0.25, 0), (0.3, 0), (0.1, 0), (0.8, 2), (0.9, 2))


class Stride:
    """A tick needs only `root`. The rest is worked out when the body is first posed, which may be never."""

    def __init__(
        self,
        ground: Ground | None,
        skeleton: Skeleton,
        side: float,
        prints: tuple[Footprint, Footprint, Footprint],
        start: Touchdown,
        end: Touchdown,
        push: float,
        shift: float,
    ) -> None:
        """The foot of `side` goes from the first of `prints`, past the second, to the third.

        It leaves the ground rolled by `push`. The pelvis moves `shift` metres further over the other foot.
        With no `ground` it is a rough one, for level ground in the distance.
        """
        self.side, self.start, self.end = side, start, end
        self._ground, self._skeleton, self._prints = ground, skeleton, prints
        self._push, self._shift, self._support = push, shift, prints[1]
        self._began, self._seconds = start.time, end.time - start.time
        ends = (*start.carriage, *start.rates, *end.carriage, *end.rates)
        self._ends = np.array(ends, float).reshape(4, -1)

    def root(self, time: float) -> tuple[Point, float]:
        """Position and yaw."""
        return _root(self._ends, self._seconds, time - self._began)

    def carriage(self, time: float) -> Carriage:
        return self._carriage(self._share(time), self._crouches)

    def feet(self, time: float) -> tuple[Foot, Foot]:
        """Left, then right."""
        share = self._share(time)
        moving, standing = self._moving(share), self._supporting(share)
        return (moving, standing) if self.side > 0 else (standing, moving)

    def _share(self, time: float) -> float:
        share = (time - self._began) / self._seconds
        return 0.0 if share < 0.0 else 1.0 if share > 1.0 else share

    def _carriage(self, share: float, crouches: list[float]) -> Carriage:
        x, y, z, yaw, sink, onward, pace, lean, run = _carried(self._ends, self._seconds, share)
        early, middle, late = humps(share)
        sink += self._dip(share) + crouches[0] * early + crouches[2] * late
        shift, cycle = -self.side * self._shift * middle, cycle_at_landing(-self.side) + math.pi * share
        return Carriage(x, y, z, yaw, sink, shift, onward, pace, lean, run, 0.0, cycle)

    def _dip(self, share: float) -> float:
        return (self.start.dip if share < 0.5 else self.end.dip) * math.cos(math.pi * share) ** 2

    @cached_property
    def _crouches(self) -> list[float]:
        """Metres for each hump, which have the pelvis down in good time where a leg would not reach."""
        skeleton, crouches = self._skeleton, [0.0, 0.0, 0.0]
        if self._ground is None:  # the solver still lowers it, if less smoothly
            return crouches
        room = (KNEE_ROOM + CLIMBING_ROOM * self._swing.climbing) * skeleton.leg
        for share, hump in STRETCHES:
            lack = overreach(skeleton, self._carriage(share, crouches), self.side, self._moving(share)) + room
            if lack > 0:
                crouches[hump] += lack / humps(share)[hump]
        return crouches

    @cached_property
    def _swing(self) -> Swing:
        return Swing(self._ground, self._skeleton, self.side, self._prints, self.start, self.end, self._push)

    def _moving(self, share: float) -> Foot:
        if self.start.trailing:
            return self._swing.at(share)
        if share >= LIFT_OFF:
            return self._swing.at((share - LIFT_OFF) / (1 - LIFT_OFF))
        rear, push = self.start.rear_roll, self._push
        roll = hermite(rear, 2 * rear / (1 - STEP.heel_off) * LIFT_OFF, push, push - rear, share / LIFT_OFF)
        return self._prints[0].rolled(self._skeleton.foot, roll)

    def _supporting(self, share: float) -> Foot:
        front = self.start.front_roll
        roll = front * (1 - ease(share / (HEEL_DOWN if front > 0 else STEP.foot_flat)))
        if share > STEP.heel_off:
            roll += self.end.rear_roll * ((share - STEP.heel_off) / (1 - STEP.heel_off)) ** 2
        return self._support.rolled(self._skeleton.foot, roll)


@compiled
def _carried(ends: Floats, seconds: float, share: float) -> tuple[float, ...]:
    """The fields of a `Carriage` that run smoothly between `ends`: it and its rates, first and last."""
    rest = 1 - share
    arrived, leaving, arriving = share * share * (3 - 2 * share), share * rest * rest, share * share * rest

    def at(field: int) -> float:
        start, start_rate, end, end_rate = ends[0, field], ends[1, field], ends[2, field], ends[3, field]
        return float(start + (end - start) * arrived + (start_rate * leaving - end_rate * arriving) * seconds)

    return at(0), at(1), at(2), at(3), at(4), at(6), at(7), at(8), at(9)


@compiled
def _root(ends: Floats, seconds: float, elapsed: float) -> tuple[Point, float]:
    x, y, z, yaw = _carried(ends, seconds, clamp(elapsed / seconds, 0.0, 1.0))[:4]
    return (x, y, z), yaw


def warm_up() -> None:
    ends = np.zeros((4, len(Carriage._fields)))
    _root(ends, 1.0, 0.0)
    _carried(ends, 1.0, 0.0)
    swing.warm_up()
