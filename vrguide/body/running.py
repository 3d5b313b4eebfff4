"""A runner's step: the foot that he lands on leaves the ground before the other comes down."""

import math

from vrguide.body.carriage import Carriage, Touchdown, cycle_at_landing, overreach
from vrguide.body.curves import bump, clamp, ease, glide, hermite
from vrguide.body.footing import Footprint, left_of, moved
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.body.stride import Stride
from vrguide.space import Point, flat_distance

# Metres, for a leg of usual length.
LANDING_LEAD = 0.3  # from the body to the waypoint of the foot that lands
PUSHED_FROM = 0.42  # by which the body has passed a foot when it leaves the ground
TRAILING = (0.5, 0.24)  # the other foot at touchdown: behind the body, and above its print
LANDING_KNEE = 0.024  # of its length, by which the leg that lands is short of straight
TOE_ROOM = 0.02  # by which that foot is lifted on its way there
LANDING_SINK, GIVE = 0.04, 0.03  # of the pelvis at touchdown, and further under his weight
FALLING_SPEED, KICK_SPEED = 0.5, 1.0  # m/s at touchdown; the last is the other heel's
TRAILING_SPEED = 0.75  # of the body's
LANDING_ROLL, PUSH, TRAILING_PITCH = math.radians(-9), math.radians(48), math.radians(76)
HEEL_OFF = 0.42  # share of the time on the ground
LEAN = math.radians(9)


def running_touchdown(
    skeleton: Skeleton,
    time: float,
    seconds: float,
    side: float,
    way: tuple[Carriage, Carriage],
    prints: tuple[Footprint, Footprint],
) -> Touchdown:
    """After a step along `way`, the foot of `side` lands on the second print. The other left the first."""
    (before, after), (left_behind, front), size = way, prints, skeleton.size
    course, length = math.atan2(after.x - before.x, after.z - before.z), flat_distance(before[:3], after[:3])
    y, yaw = (left_behind.at[1] + 3 * front.at[1]) / 4, (before.yaw + 2 * after.yaw) / 3
    x, _, z = moved(after[:3], course, -LANDING_LEAD * size)
    carriage = Carriage(
        x,
        y,
        z,
        yaw,
        LANDING_SINK * size,
        onward=1.0,
        pace=1.0,
        lean=LEAN,
        run=1.0,
        cycle=cycle_at_landing(side),
    )
    east, rise, south, turn = ((b - a) / seconds for a, b in zip(before[:4], after[:4], strict=True))
    rates = Carriage(east, rise, south, turn, sink=FALLING_SPEED)

    ahead = max(length - (LANDING_LEAD + TRAILING[0]) * size, 0.0) + skeleton.foot.ball * 0.5
    trail_x, trail_y, trail_z = moved(left_behind.at, course, max(ahead, 1.2 * skeleton.foot.ball))
    ankle = (trail_x, max(trail_y, y) + skeleton.foot.ankle + TRAILING[1] * size, trail_z)
    trailing = Foot(ankle, left_behind.yaw, TRAILING_PITCH, TRAILING_PITCH)
    dip = overreach(skeleton, carriage, side, front.rolled(skeleton.foot, LANDING_ROLL))
    return Touchdown(
        time,
        carriage,
        rates,
        max(dip + LANDING_KNEE * skeleton.leg, 0.0),
        LANDING_ROLL,
        trailing=(trailing, (TRAILING_SPEED * east, KICK_SPEED, TRAILING_SPEED * south)),
    )


class RunningStride(Stride):
    """A stride that ends in a `running_touchdown`."""

    def _dip(self, share: float) -> float:
        return super()._dip(share) + GIVE * self._skeleton.size * self.start.carriage.run * bump(share / 0.7)

    def _supporting(self, share: float) -> Foot:
        start, end, size = self.start.carriage[:3], self.end.carriage[:3], self._skeleton.size
        lead = left_of(start, self.end.carriage.yaw - math.pi / 2, self._support.at)
        off = clamp((lead + PUSHED_FROM * size) / flat_distance(start, end), 0.4, 0.66)
        if share <= off or not self.end.trailing:
            return self._pushing(share / off)
        (goal, speed), leaving, flight = self.end.trailing, self._pushing(1.0), 1 - off
        earlier, flown = self._pushing(1 - 0.01 * flight / off), (share - off) / flight
        x, y, z = (
            hermite(at, (at - before) / 0.01, to, rate * flight * self._seconds, flown)
            for before, at, to, rate in zip(earlier.ankle, leaving.ankle, goal.ankle, speed, strict=True)
        )
        pitch = hermite(leaving.pitch, (leaving.pitch - earlier.pitch) / 0.02, goal.pitch, 0.0, flown)
        ankle: Point = (x, y + TOE_ROOM * size * bump(flown), z)
        return Foot(ankle, goal.yaw, pitch, goal.toe_pitch * glide(flown) ** 2, leaving.bank * (1 - flown))

    def _pushing(self, share: float) -> Foot:
        """`share` is of its time on the ground."""
        roll = self.start.front_roll * (1 - ease(share / HEEL_OFF))
        return self._support.rolled(
            self._skeleton.foot, roll + PUSH * (max(share - HEEL_OFF, 0.0) / (1 - HEEL_OFF)) ** 2
        )
