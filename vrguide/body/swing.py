"""A foot's way through the air, from one print to the next and clear of what lies between."""

import math

from vrguide.body.carriage import Touchdown
from vrguide.body.curves import clamp, ease, hermite
from vrguide.body.cycle import STEP
from vrguide.body.footing import Footprint, left_of, pitched
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.nav.ground import Ground
from vrguide.space import Point

LIFT_OFF = 0.2  # share of a step. Both feet are down for a tenth of the two-step cycle, as in a real walk
TOES_STRAIGHT, FOOT_READY = 0.4, 0.88  # shares of the swing
LEAST_LIFT = 0.014  # metres, for a leg of usual length
MOST_LIFT = 0.25
CLEARANCE = 0.014
HEEL_KICK = 0.07  # a runner's foot rises so much more
LOW_RISER = 0.15
ANKLE_GAP = 0.14  # kept between the ankles as one passes the other
SAMPLES = 12


def humps(share: float) -> Point:
    """Three curves from 0 to 0, which reach 1 at a quarter, a half and three quarters of the way."""
    rest = 1.0 - share
    both = share * rest
    early, late = 256 / 27 * both * rest * rest, 256 / 27 * both * share * share
    return early * early, 16.0 * both * both, late * late


_SHARES = [index / SAMPLES for index in range(SAMPLES + 1)]
# The inner samples, from the middle outwards: the index, the humps there, and which of them is highest.
_CHECKS = [
    (index, humps(share), humps(share).index(max(humps(share))))
    for index, share in sorted(enumerate(_SHARES), key=lambda sample: abs(sample[1] - 0.5))[:-2]
]


class Swing:
    def __init__(
        self,
        ground: Ground,
        skeleton: Skeleton,
        side: float,
        prints: tuple[Footprint, Footprint, Footprint],
        start: Touchdown,
        end: Touchdown,
        push: float,
    ) -> None:
        """The foot of `side` leaves the first of `prints` rolled by `push`, and passes the second."""
        (origin, support, goal), shape, size = prints, skeleton.foot, skeleton.size
        self._shape, self._landing = shape, goal.rolled(shape, end.front_roll)
        self.climbing = ease((goal.at[1] - origin.at[1]) / LOW_RISER) * (not origin.slope)
        if start.trailing:
            self._leaving, speed = start.trailing
            self._slopes = [rate * (end.time - start.time) for rate in speed]
            push = self._roll_slope = 0.0
            self._lifts = [0.0, HEEL_KICK * size * end.carriage.run, 0.0]
        else:  # it takes over the speed with which the heel was rising
            self._leaving = origin.rolled(shape, push)
            self._roll_slope = (push - start.rear_roll) / LIFT_OFF * (1 - LIFT_OFF)
            later = origin.rolled(shape, push + self._roll_slope * 0.01).ankle
            self._slopes = [(b - a) / 0.01 for a, b in zip(self._leaving.ankle, later, strict=True)]
            raised = self._leaving.ankle[1] - origin.at[1] - shape.ankle
            striding = clamp(min(start.carriage.onward, end.carriage.onward), 0.0, 1.0) ** 2
            self._lifts = [LEAST_LIFT * size + STEP.kick * skeleton.leg * striding, 0.0, -STEP.skim * raised]
        self._bends = max(push, 0.0), max(end.front_roll, 0.0)  # of the toes, as it leaves and lands
        self._detour = 0.0, 0.0  # east and south, as it passes the other
        gap = side * left_of(support.at, support.yaw, self.at(0.5).ankle)
        aside = side * max(ANKLE_GAP * size - gap, 0.0)
        self._detour = aside * math.cos(support.yaw), -aside * math.sin(support.yaw)
        self._clear(ground, support.at[1])

    def at(self, share: float) -> Foot:
        """`share` is from 0 to 1."""
        (x, y, z), yaw, pitch, _, bank = self._leaving
        (to_x, to_y, to_z), to_yaw, to_pitch, _, to_bank = self._landing
        (east, up, south), lifts, (early, middle, late) = self._slopes, self._lifts, humps(share)
        onward = upward = share
        if self.climbing:  # up first, to clear the tread
            onward -= self.climbing * share * (1 - share) ** 2 * (1 + share)
            upward += 2 * self.climbing * (share * (1 - share)) ** 2
        ankle = (
            hermite(x, east, to_x, 0.0, onward) + self._detour[0] * middle,
            hermite(y, up, to_y, 0.0, upward) + lifts[0] * early + lifts[1] * middle + lifts[2] * late,
            hermite(z, south, to_z, 0.0, onward) + self._detour[1] * middle,
        )
        ready = share / FOOT_READY
        pitch = hermite(pitch, self._roll_slope / 2, to_pitch, 0.0, ready) if ready < 1.0 else to_pitch
        bend = self._bends[0] if share < 0.5 else self._bends[1]
        bent = bend and bend * ease(1.0 - (0.5 - abs(share - 0.5)) / TOES_STRAIGHT)
        turned = ease(share)
        return Foot(
            ankle, yaw + (to_yaw - yaw) * turned, pitch, pitch - bent, bank + (to_bank - bank) * turned
        )

    def _clear(self, ground: Ground, level: float) -> None:
        """Lifts the swing until toes and heel pass over whatever lies between the two prints."""
        heels, tips = zip(*[self._sole(self.at(share)) for share in _SHARES], strict=True)
        lacks = list(map(max, _depths(ground, level, heels), _depths(ground, level, tips)))
        lifts = self._lifts
        first, second, third = lifts
        for index, heights, highest in _CHECKS:
            early, middle, late = heights
            gained = (lifts[0] - first) * early + (lifts[1] - second) * middle + (lifts[2] - third) * late
            if (lack := lacks[index - 1] + CLEARANCE * middle - gained) > 0:
                lifts[highest] = min(lifts[highest] + lack / heights[highest], MOST_LIFT)

    def _sole(self, foot: Foot) -> tuple[Point, Point]:
        """The heel and the tip of the toes."""
        shape, ((x, y, z), yaw, pitch, toe_pitch, _) = self._shape, foot
        back, heel_up = pitched(-shape.heel, -shape.ankle, pitch)
        ball, ball_up = pitched(shape.ball, shape.ball_height - shape.ankle, pitch)
        toes, toes_up = pitched(shape.tip - shape.ball, -shape.ball_height, toe_pitch)
        east, south, ahead = math.sin(yaw), math.cos(yaw), ball + toes
        heel = x + back * east, y + heel_up, z + back * south
        return heel, (x + ahead * east, y + ball_up + toes_up, z + ahead * south)


def _depths(ground: Ground, level: float, track: tuple[Point, ...]) -> list[float]:
    """Of each inner point, below the highest floor near it: an edge may lie anywhere between two samples."""
    floors = [-math.inf if (y := ground.height((x, level, z))) is None else y for x, _, z in track]
    highest = map(max, floors, floors[1:], floors[2:])
    return [floor - point[1] for floor, point in zip(highest, track[1:], strict=False)]
