"""A jump with both feet, from standing to standing. It is read like a `Stride`."""

import bisect
import math

from vrguide.body.carriage import Carriage, Touchdown
from vrguide.body.curves import ease, hermite, mix
from vrguide.body.footing import Footprint
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.space import Point

# Standing, the deepest crouch, take-off, landing, the deepest crouch, standing.
TIMES = (0.0, 0.36, 0.56, 0.92, 1.08, 1.4)
LEAP_SECONDS, TAKE_OFF, LANDING = TIMES[-1], TIMES[2], TIMES[3]
_RISE = 9.81 * (LANDING - TAKE_OFF) / 2  # m/s, so that he falls as things do
# For each of those times, a value and its rate.
HEIGHT = ((0, 0), (-0.21, 0), (0.02, _RISE), (-0.02, -_RISE), (-0.19, 0), (0, 0))
PROGRESS = ((0, 0), (0.02, 0.3), (0.24, 1.55), (0.8, 1.55), (0.95, 0.4), (1, 0))
LEAN = ((0, 0), (0.55, 0), (0.16, -1), (0.14, 0.8), (0.4, 0), (0, 0))
FLING = ((0, 0), (-0.75, 0), (0.2, 5), (0.7, -1.5), (0.45, -1), (0, 0))
ROLL = ((0, 0), (0, 0), (0.7, 3), (0.2, -3), (0, 0), (0, 0))
TUCK = 0.21  # metres by which the feet rise


class Leap:
    def __init__(
        self,
        skeleton: Skeleton,
        origins: list[Footprint],
        goals: list[Footprint],
        start: Touchdown,
        end: Touchdown,
    ) -> None:
        """The prints are left, then right."""
        self.start, self.end, self._skeleton = start, end, skeleton
        self._prints = list(zip(origins, goals, strict=True))

    def root(self, time: float) -> tuple[Point, float]:
        start, end, since = self.start.carriage, self.end.carriage, time - self.start.time
        onward, flown = _curve(PROGRESS, since), ease((since - TAKE_OFF) / (LANDING - TAKE_OFF))
        return (mix(start.x, end.x, onward), mix(start.y, end.y, flown), mix(start.z, end.z, onward)), end.yaw

    def carriage(self, time: float) -> Carriage:
        (position, yaw), since = self.root(time), time - self.start.time
        sink = mix(self.start.carriage.sink, self.end.carriage.sink, ease(since / LEAP_SECONDS))
        sink -= self._skeleton.size * _curve(HEIGHT, since)
        return Carriage(*position, yaw, sink, lean=_curve(LEAN, since), fling=_curve(FLING, since))

    def feet(self, time: float) -> tuple[Foot, Foot]:
        left, right = (self._foot(origin, goal, time - self.start.time) for origin, goal in self._prints)
        return left, right

    def _foot(self, origin: Footprint, goal: Footprint, since: float) -> Foot:
        share = min(max((since - TAKE_OFF) / (LANDING - TAKE_OFF), 0.0), 1.0)
        x, y, z = (mix(a, b, ease(share)) for a, b in zip(origin.at, goal.at, strict=True))
        y += (TUCK * self._skeleton.size + abs(goal.at[1] - origin.at[1])) * math.sin(math.pi * share)
        under = Footprint((x, y, z), *(mix(a, b, share) for a, b in zip(origin[1:], goal[1:], strict=True)))
        return under.rolled(self._skeleton.foot, max(_curve(ROLL, since), 0.0))


def _curve(keys: tuple[tuple[float, float], ...], since: float) -> float:
    if not 0 < since < LEAP_SECONDS:
        return float(keys[0 if since <= 0 else -1][0])
    index = bisect.bisect(TIMES, since) - 1
    (first, leaving), (last, arriving) = keys[index : index + 2]
    seconds = TIMES[index + 1] - TIMES[index]
    return hermite(first, leaving * seconds, last, arriving * seconds, (since - TIMES[index]) / seconds)
