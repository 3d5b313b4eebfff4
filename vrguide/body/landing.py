"""The body at the moment that a walker's foot lands: on the level, backwards, on a slope or on a stair."""

import math

from vrguide.body.carriage import KNEE_ROOM, Carriage, Touchdown, cycle_at_landing, overreach
from vrguide.body.curves import clamp, ease, mix
from vrguide.body.cycle import STEP
from vrguide.body.footing import Footprint, left_of
from vrguide.body.placing import EASY_RISE
from vrguide.body.skeleton import Skeleton

TOES_FIRST = math.radians(24)  # the landing on a lower tread, or backwards
TOES_LAST = math.radians(14)  # backwards, a foot leaves the ground by its heel
BACKING = 0.5  # full steps
STAIR_HEEL_RISE = math.radians(26)
SLOPE_GIVE = 0.7  # share of a slope by which the rear heel rises more uphill, and less downhill
LEAST_PUSH = math.radians(9)
HEEL_GOES_ON = 1.8  # a heel rises at least so many times as far by lift-off as by touchdown
GENTLE_SLOPE = math.radians(5)  # a rise to a foot that slopes more is a hill, not a stair
CLIMBING_SINK, DESCENDING_SINK = 0.22, 0.1  # shares of the rise by which the pelvis is low
CLIMBING_PAUSE = 0.5  # share of his mean speed upward that he has as a foot lands on a tread
WALKING_LEAN, CLIMBING_LEAN, DESCENDING_LEAN = math.radians(3), math.radians(12), math.radians(4)


def standing_touchdown(time: float, at: Carriage, prints: tuple[Footprint, Footprint]) -> Touchdown:
    """With the feet side by side."""
    low, high = sorted(footprint.at[1] for footprint in prints)
    return Touchdown(time, at._replace(y=(low + high) / 2, sink=(high - low) / 2))


def walking_touchdown(
    skeleton: Skeleton,
    time: float,
    seconds: float,
    side: float,
    way: tuple[Carriage, Carriage],
    prints: tuple[Footprint, Footprint],
    onward: float,
) -> Touchdown:
    """After a step along `way`, the foot of `side` lands on the second print, `onward` full steps ahead."""
    (before, after), (rear, front) = way, prints
    rise = rise_between(rear, front)
    steep = clamp(rise / (EASY_RISE * skeleton.size), -1.0, 1.0)
    stairs = clamp(steep / 0.6, -1.0, 1.0) * (1 - ease(abs(front.slope) / GENTLE_SLOPE))
    ahead, back = clamp(onward, 0.0, 1.0), ease(-onward / BACKING)
    carriage = Carriage(
        (before.x + after.x) / 2,
        (rear.at[1] + front.at[1]) / 2,
        (before.z + after.z) / 2,
        (before.yaw + after.yaw) / 2,
        sink=max(CLIMBING_SINK * rise, -DESCENDING_SINK * rise) + abs(front.at[1] - rear.at[1] - rise) / 2,
        onward=onward,
        pace=min(abs(onward) + 0.3 * abs(stairs) * ahead, 1.0),
        lean=WALKING_LEAN * abs(onward)
        + max(CLIMBING_LEAN * steep, -DESCENDING_LEAN * steep) * ease(4 * ahead),
        cycle=cycle_at_landing(side),
    )
    rates = Carriage(
        (after.x - before.x) / seconds,
        (CLIMBING_PAUSE if stairs > 0 else 1.0) * rise / seconds if onward else 0.0,
        (after.z - before.z) / seconds,
        (after.yaw - before.yaw) / seconds,
        sink=STEP.fall * skeleton.leg * ahead**2 * (1 - abs(stairs)) / seconds,
    )
    front_roll = -STEP.heel_strike * ahead * (1 - abs(stairs)) + TOES_FIRST * max(-stairs, back)
    rear_roll = max(STEP.heel_rise * max(onward, 0.0) ** 2, STAIR_HEEL_RISE * abs(stairs))
    rear_roll = max(rear_roll - SLOPE_GIVE * rear.slope * ahead**2, 0.0)
    dip = max(
        overreach(skeleton, carriage, side, front.rolled(skeleton.foot, front_roll)),
        overreach(skeleton, carriage, -side, rear.rolled(skeleton.foot, rear_roll)),
    )
    return Touchdown(time, carriage, rates, max(dip + KNEE_ROOM * skeleton.leg, 0.0), front_roll, rear_roll)


def push_off(start: Touchdown, effort: float) -> float:
    """The roll with which the rear foot leaves the ground. `effort` is 1 between two full steps."""
    if start.carriage.onward < -BACKING / 2 and not start.rear_roll:
        return -TOES_LAST
    return max(mix(LEAST_PUSH, STEP.toe_off, effort), HEEL_GOES_ON * start.rear_roll)


def rise_between(rear: Footprint, front: Footprint) -> float:
    """Without what a cross slope adds, which is no climb."""
    across = left_of(rear.at, (rear.yaw + front.yaw) / 2, front.at) * math.tan((rear.bank + front.bank) / 2)
    return front.at[1] - rear.at[1] - across
