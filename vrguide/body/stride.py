"""One step, from a foot's touchdown to the other's, as curves in time. Planted feet never move."""

import math

from vrguide.body.carriage import KNEE_ROOM, Carriage, Touchdown, cycle_at_landing, overreach
from vrguide.body.curves import bump, clamp, ease, hermite, mix
from vrguide.body.cycle import STEP
from vrguide.body.footing import Footprint, left_of, moved, pitched
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.nav.ground import Ground
from vrguide.space import Point

# Shares of a step. Both feet are down for a tenth of the two-step cycle, as in a real walk.
LIFT_OFF = 0.2
HEEL_DOWN = 0.42  # after landing on the toes
TOES_STRAIGHT, FOOT_READY = 0.4, 0.88  # shares of the swing
LEAST_LIFT = 0.014  # metres, for a leg of usual length
MOST_LIFT = 0.25
CLEARANCE = 0.014
HEEL_KICK = 0.07  # a runner's foot rises so much more
LOW_RISER = 0.15
CLIMBING_ROOM = 0.015  # of the leg, added to `KNEE_ROOM`: a knee that straightens just before it lifts snaps
ANKLE_GAP = 0.14  # kept between the ankles as one passes the other
SWING_SAMPLES = 12


class Stride:
    def __init__(
        self,
        ground: Ground,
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
        """
        self.side, self.start, self.end, shape = side, start, end, skeleton.foot
        self._shape, self._size, self._push, self._shift = shape, skeleton.size, push, shift
        self._origin, self._support, self._goal = prints
        self._seconds = end.time - start.time
        self._leaving = self._origin.rolled(shape, push)
        self._landing = self._goal.rolled(shape, end.front_roll)

        # The swing takes over the speed with which the heel was rising.
        self._push_slope = (push - start.rear_roll) / LIFT_OFF
        self._roll_slope = self._push_slope * (1 - LIFT_OFF)
        later = self._origin.rolled(shape, push + self._roll_slope * 0.01).ankle
        self._slopes = [(b - a) / 0.01 for a, b in zip(self._leaving.ankle, later, strict=True)]

        self._climbing = ease((self._goal.at[1] - self._origin.at[1]) / LOW_RISER) * (not self._origin.slope)
        raised = self._leaving.ankle[1] - self._origin.at[1] - shape.ankle
        striding = clamp(min(start.carriage.onward, end.carriage.onward), 0.0, 1.0) ** 2
        kick = LEAST_LIFT * skeleton.size + STEP.kick * skeleton.leg * striding
        self._detour, self._lifts = 0.0, [kick, 0.0, -STEP.skim * raised]
        self._lift_off = LIFT_OFF
        if start.trailing:
            self._leaving, speed = start.trailing
            self._slopes = [rate * self._seconds for rate in speed]
            self._lift_off = self._push = self._roll_slope = 0.0
            self._lifts = [0.0, HEEL_KICK * skeleton.size * end.carriage.run, 0.0]
        gap = side * left_of(self._support.at, self._support.yaw, self._swinging(0.5).ankle)
        self._detour = side * max(ANKLE_GAP * skeleton.size - gap, 0.0)
        self._clear(ground)
        self._crouches = [0.0, 0.0]  # metres, early and late in the step
        self._crouch(skeleton)

    def root(self, time: float) -> tuple[Point, float]:
        """Position and yaw alone, which is all that a tick needs."""
        x, y, z, yaw = self._channels(self._share(time), 4)
        return (x, y, z), yaw

    def carriage(self, time: float) -> Carriage:
        share = self._share(time)
        x, y, z, yaw, sink, _, onward, pace, lean, run = self._channels(share, 10)
        sink += (self.start.dip if share < 0.5 else self.end.dip) * math.cos(math.pi * share) ** 2
        early, _, late = _humps(share)
        sink += self._crouches[0] * early + self._crouches[1] * late
        shift = -self.side * self._shift * bump(share)
        cycle = cycle_at_landing(-self.side) + math.pi * share
        return Carriage(x, y, z, yaw, sink, shift, onward, pace, lean, run, 0.0, cycle)

    def feet(self, time: float) -> tuple[Foot, Foot]:
        """Left, then right."""
        share = self._share(time)
        standing = self._supporting(share)
        if share < self._lift_off:
            rising = 2 * self.start.rear_roll / (1 - STEP.heel_off) * LIFT_OFF
            roll = hermite(
                self.start.rear_roll, rising, self._push, self._push_slope * LIFT_OFF, share / LIFT_OFF
            )
            moving = self._origin.rolled(self._shape, roll)
        else:
            moving = self._swinging((share - self._lift_off) / (1 - self._lift_off))
        return (moving, standing) if self.side > 0 else (standing, moving)

    def _supporting(self, share: float) -> Foot:
        roll = self.start.front_roll * (
            1 - ease(share / (HEEL_DOWN if self.start.front_roll > 0 else STEP.foot_flat))
        )
        roll += self.end.rear_roll * (max(share - STEP.heel_off, 0.0) / (1 - STEP.heel_off)) ** 2
        return self._support.rolled(self._shape, roll)

    def _share(self, time: float) -> float:
        return min(max((time - self.start.time) / self._seconds, 0.0), 1.0)

    def _channels(self, share: float, count: int) -> list[float]:
        arrived, rest = ease(share), 1 - share
        leaving, arriving = share * rest * rest * self._seconds, share * share * rest * self._seconds
        start, end = self.start, self.end
        return [
            a + (b - a) * arrived + a_rate * leaving - b_rate * arriving
            for a, b, a_rate, b_rate in zip(
                start.carriage[:count], end.carriage, start.rates, end.rates, strict=False
            )
        ]

    def _swinging(self, share: float) -> Foot:
        leaving, landing = self._leaving, self._landing
        onward = share - self._climbing * share * (1 - share) ** 2 * (1 + share)  # up first, to clear it
        upward = share + 2 * self._climbing * (share * (1 - share)) ** 2
        x, y, z = (
            hermite(leaving.ankle[axis], self._slopes[axis], landing.ankle[axis], 0.0, progress)
            for axis, progress in enumerate((onward, upward, onward))
        )
        y += sum(lift * hump for lift, hump in zip(self._lifts, _humps(share), strict=True))
        pitch = hermite(leaving.pitch, self._roll_slope / 2, landing.pitch, 0.0, min(share / FOOT_READY, 1.0))
        bent = max(self._push, 0.0) * (1 - ease(share / TOES_STRAIGHT))
        bent += max(self.end.front_roll, 0.0) * ease((share - 1) / TOES_STRAIGHT + 1)
        ankle = moved((x, y, z), self._support.yaw, 0.0, self._detour * bump(share))
        yaw, bank = mix(leaving.yaw, landing.yaw, ease(share)), mix(leaving.bank, landing.bank, ease(share))
        return Foot(ankle, yaw, pitch, pitch - bent, bank)

    def _clear(self, ground: Ground) -> None:
        """Lifts the swing until toes and heel pass over whatever lies between the two prints."""
        shares = [index / SWING_SAMPLES for index in range(SWING_SAMPLES + 1)]
        level = self._support.at[1]
        floors = [
            [ground.height((x, level, z)) for x, _, z in self._sole(self._swinging(share))]
            for share in shares
        ]
        for index in sorted(range(1, SWING_SAMPLES), key=lambda index: abs(shares[index] - 0.5)):
            share, lack = shares[index], 0.0
            for part, point in enumerate(self._sole(self._swinging(share))):
                # An edge may lie anywhere between two samples.
                near = [floor for row in floors[index - 1 : index + 2] if (floor := row[part]) is not None]
                lack = max(lack, max(near, default=-math.inf) + CLEARANCE * bump(share) - point[1])
            hump, place = max((hump, place) for place, hump in enumerate(_humps(share)))
            self._lifts[place] = min(self._lifts[place] + lack / hump, MOST_LIFT)

    def _crouch(self, skeleton: Skeleton) -> None:
        """Keeps the pelvis down in good time where a leg would not reach, as behind him on a stair."""
        room = (KNEE_ROOM + CLIMBING_ROOM * self._climbing) * skeleton.leg
        for late, share in ((0, LIFT_OFF), (0, 0.25), (0, 0.3), (0, 0.1), (1, 0.8), (1, 0.9)):
            time = mix(self.start.time, self.end.time, share)
            lack = overreach(skeleton, self.carriage(time), self.side, self.feet(time)[self.side < 0])
            self._crouches[late] += max(lack + room, 0.0) / _humps(share)[2 * late]

    def _sole(self, foot: Foot) -> list[Point]:
        """The heel and the tip of the toes."""
        shape = self._shape
        ball = pitched(shape.ball, shape.ball_height - shape.ankle, foot.pitch)
        toes = pitched(shape.tip - shape.ball, -shape.ball_height, foot.toe_pitch)
        ends = pitched(-shape.heel, -shape.ankle, foot.pitch), (ball[0] + toes[0], ball[1] + toes[1])
        x, y, z = foot.ankle
        return [moved((x, y + up, z), foot.yaw, ahead) for ahead, up in ends]


def _humps(share: float) -> tuple[float, float, float]:
    """Three curves from 0 to 0, which reach 1 at a quarter, a half and three quarters of the way."""
    both = 256 / 27 * share * (1 - share)
    return (both * (1 - share) ** 2) ** 2, bump(share), (both * share**2) ** 2
