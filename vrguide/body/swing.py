"""A foot's way through the air, from one print to the next and clear of what lies between."""

import math

import numpy as np

from vrguide.body.carriage import Touchdown
from vrguide.body.curves import clamp, ease, hermite
from vrguide.body.cycle import STEP
from vrguide.body.footing import Footprint, left_of, moved, pitched
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.compiled import compiled
from vrguide.nav.ground import Ground
from vrguide.space import Floats, Point

LIFT_OFF = 0.2  # share of a step. Both feet are down for a tenth of the two-step cycle, as in a real walk
TOES_STRAIGHT, FOOT_READY = 0.4, 0.88  # shares of the swing
LEAST_LIFT = 0.014  # metres, for a leg of usual length
MOST_LIFT = 0.25
CLEARANCE = 0.014
HEEL_KICK = 0.07  # a runner's foot rises so much more
LOW_RISER = 0.15
ANKLE_GAP = 0.14  # kept between the ankles as one passes the other
SAMPLES = 12
_ALONG = np.repeat(np.linspace(0.0, 1.0, SAMPLES + 1), 2)  # the share of the way of each of the `_soles`
_OUTWARDS = np.array(sorted(range(1, SAMPLES), key=lambda sample: abs(sample / SAMPLES - 0.5)))

# A swing's `way` has these columns, and a row for the foot as it leaves, its slopes then, and as it lands.
X, Y, Z, YAW, PITCH, BANK, BEND = range(7)  # the bend is the toes'
LEAVING, SLOPES, LANDING = range(3)
# Its last row has the lift for each of the `humps`, the detour round the other foot, and `climbing`.
BULGES, EAST, SOUTH, CLIMBING = 3, 3, 4, 5


class Swing:
    def __init__(
        self,
        ground: Ground | None,
        skeleton: Skeleton,
        side: float,
        prints: tuple[Footprint, Footprint, Footprint],
        start: Touchdown,
        end: Touchdown,
        push: float,
    ) -> None:
        """The foot of `side` leaves the first of `prints` rolled by `push`, and passes the second.

        With no `ground` it takes that to run evenly from the one to the other.
        """
        (origin, support, goal), shape, size = prints, skeleton.foot, skeleton.size
        self.climbing = ease((goal.at[1] - origin.at[1]) / LOW_RISER) * (not origin.slope)
        if start.trailing:
            leaving, speed = start.trailing
            slopes = [rate * (end.time - start.time) for rate in speed]
            push = rolling = 0.0
            lifts = 0.0, HEEL_KICK * size * end.carriage.run, 0.0
        else:  # it takes over the speed with which the heel was rising
            leaving, rolling = (
                origin.rolled(shape, push),
                (push - start.rear_roll) / LIFT_OFF * (1 - LIFT_OFF),
            )
            later = origin.rolled(shape, push + rolling * 0.01).ankle
            slopes = [(b - a) / 0.01 for a, b in zip(leaving.ankle, later, strict=True)]
            raised = leaving.ankle[1] - origin.at[1] - shape.ankle
            striding = clamp(min(start.carriage.onward, end.carriage.onward), 0.0, 1.0) ** 2
            lifts = LEAST_LIFT * size + STEP.kick * skeleton.leg * striding, 0.0, -STEP.skim * raised
        landing = goal.rolled(shape, end.front_roll)
        way = self._way = np.array(
            [
                (*leaving.ankle, leaving.yaw, leaving.pitch, leaving.bank, max(push, 0.0)),
                (*slopes, 0.0, rolling / 2, 0.0, 0.0),
                (*landing.ankle, landing.yaw, landing.pitch, landing.bank, max(end.front_roll, 0.0)),
                (*lifts, 0.0, 0.0, self.climbing, 0.0),
            ]
        )
        gap = side * left_of(support.at, support.yaw, _foot(way, 0.5)[0])
        aside = side * max(ANKLE_GAP * size - gap, 0.0)
        way[BULGES, EAST], way[BULGES, SOUTH] = aside * math.cos(support.yaw), -aside * math.sin(support.yaw)

        soles = _soles(way, (shape.ankle, shape.heel, shape.ball, shape.ball_height, shape.tip))
        if ground is None:
            _clear(way, soles, origin.at[1] + (goal.at[1] - origin.at[1]) * _ALONG)
            return
        level = support.at[1]
        floors = [ground.height((x, level, z)) for x, _, z in soles.tolist()]
        _clear(way, soles, np.array([-math.inf if floor is None else floor for floor in floors]))

    def at(self, share: float) -> Foot:
        """`share` is from 0 to 1."""
        return Foot(*_foot(self._way, share))


@compiled
def humps(share: float) -> Point:
    """Three curves from 0 to 0, which reach 1 at a quarter, a half and three quarters of the way."""
    both = share * (1 - share)
    early, late = 256 / 27 * both * (1 - share) * (1 - share), 256 / 27 * both * share * share
    return early * early, 16 * both * both, late * late


@compiled
def _foot(way: Floats, share: float) -> tuple[Point, float, float, float, float]:
    """The fields of a `Foot`."""
    (early, middle, late), both, climbing = humps(share), share * (1 - share), way[BULGES, CLIMBING]
    onward = share - climbing * both * (1 - share * share)  # up first, to clear the tread
    upward = share + 2 * climbing * both * both
    leaving, slopes, landing = way[LEAVING], way[SLOPES], way[LANDING]

    def channel(column: int, progress: float) -> float:
        return hermite(leaving[column], slopes[column], landing[column], 0.0, progress)

    lift = way[BULGES, 0] * early + way[BULGES, 1] * middle + way[BULGES, 2] * late
    ankle = (
        channel(X, onward) + way[BULGES, EAST] * middle,
        channel(Y, upward) + lift,
        channel(Z, onward) + way[BULGES, SOUTH] * middle,
    )
    pitch = channel(PITCH, min(share / FOOT_READY, 1.0))
    bent = leaving[BEND] * ease(1 - share / TOES_STRAIGHT)
    bent += landing[BEND] * ease(1 - (1 - share) / TOES_STRAIGHT)
    return ankle, channel(YAW, share), pitch, pitch - bent, channel(BANK, share)


@compiled
def _soles(way: Floats, shape: tuple[float, float, float, float, float]) -> Floats:
    """(2 * (SAMPLES + 1), 3): the heel and then the toes' tip at each sample. `shape` is a `FootShape`."""
    ankle, heel, ball, ball_height, tip = shape
    soles = np.empty((2 * (SAMPLES + 1), 3))
    for row in range(len(soles)):
        (x, y, z), yaw, pitch, toe_pitch, _ = _foot(way, row // 2 / SAMPLES)
        ahead, up = pitched(-heel, -ankle, pitch)
        if row % 2:
            ahead, up = pitched(ball, ball_height - ankle, pitch)
            further, higher = pitched(tip - ball, -ball_height, toe_pitch)
            ahead, up = ahead + further, up + higher
        soles[row, X], soles[row, Y], soles[row, Z] = moved((x, y + up, z), yaw, ahead, 0.0)
    return soles


@compiled
def _clear(way: Floats, soles: Floats, floors: Floats) -> None:
    """Lifts the swing until toes and heel pass over the `floors` that are under its `soles`."""
    first, second, third = way[BULGES, 0], way[BULGES, 1], way[BULGES, 2]
    for sample in _OUTWARDS:
        heights = early, middle, late = humps(sample / SAMPLES)
        lifted = (way[BULGES, 0] - first) * early + (way[BULGES, 1] - second) * middle
        lifted += (way[BULGES, 2] - third) * late
        lack = 0.0
        for row in (2 * sample, 2 * sample + 1):
            floor = max(floors[row - 2], floors[row], floors[row + 2])  # an edge may lie between two samples
            lack = max(lack, floor + CLEARANCE * middle - soles[row, Y] - lifted)
        hump = 1 if middle >= max(early, late) else 0 if early > late else 2
        way[BULGES, hump] = min(way[BULGES, hump] + lack / heights[hump], MOST_LIFT)


def warm_up() -> None:
    way = np.zeros((BULGES + 1, BEND + 1))
    _foot(way, humps(0.0)[0])
    soles = _soles(way, (0.0, 0.0, 0.0, 0.0, 0.0))
    _clear(way, soles, np.zeros(len(soles)))
