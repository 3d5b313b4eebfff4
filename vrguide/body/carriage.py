"""How the legs carry the body: the values that a step hands to the next, and the pelvis that they give."""

import math
from typing import NamedTuple

from vrguide.body.cycle import PELVIS_LIST, PELVIS_SURGE, PELVIS_SWAY, PELVIS_TURN, STEP, wave
from vrguide.body.footing import moved
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot
from vrguide.space import Point, flat_distance

KNEE_ROOM = 0.003  # of its length, by which a leg that reaches out stays short of straight
# A short foot gains little height by raising its heel. Its owner stays nearer to it, or he would crouch.
USUAL_LEVER, HOLDING_BACK = 0.15, 0.6  # leg lengths from the ankle to the ball, and a share of what it lacks
RUNNING_SWAY, RUNNING_TURN = 0.3, 1.5  # of a walker's


class Carriage(NamedTuple):
    x: float
    y: float  # of the ground
    z: float
    yaw: float
    sink: float = 0.0  # metres that the pelvis is lowered
    shift: float = 0.0  # metres that it is to the left, over the foot that stays in a slow step
    onward: float = 0.0  # full steps by which the feet land ahead of each other; negative backwards
    pace: float = 0.0  # 0 standing, 1 in a full walk
    lean: float = 0.0  # forward
    run: float = 0.0  # 1 with the bent arms of a runner
    fling: float = 0.0  # both arms swing forward, or back, as in a jump
    cycle: float = 0.0  # as in `cycle`


STILL = Carriage(0.0, 0.0, 0.0, 0.0)


class Touchdown(NamedTuple):
    """The moment between two steps."""

    time: float
    carriage: Carriage
    rates: Carriage = STILL  # per second
    dip: float = 0.0  # metres that the pelvis is below its height over a straight leg
    front_roll: float = 0.0  # see `Footprint.rolled`
    rear_roll: float = 0.0
    trailing: tuple[Foot, Point] | None = None  # a runner's rear foot is in the air, with that velocity


def cycle_at_landing(side: float) -> float:
    return 0.0 if side > 0 else math.pi


def pelvis_motion(skeleton: Skeleton, carriage: Carriage) -> tuple[float, float, float, float]:
    """What the cycle adds: metres ahead and to the left, then yaw and roll."""
    onward, cycle, run = carriage.onward, carriage.cycle, carriage.run
    if not (carriage.pace or onward):
        return 0.0, 0.0, 0.0, 0.0
    lead = STEP.lead - HOLDING_BACK * max(USUAL_LEVER - skeleton.foot.ball / skeleton.leg, 0.0)
    rocking = carriage.pace * (1 - run + RUNNING_SWAY * run)
    return (
        skeleton.leg * onward * (1 - run) * (lead + wave(PELVIS_SURGE, cycle)),
        skeleton.leg * rocking * wave(PELVIS_SWAY, cycle),
        -onward * (1 - run + RUNNING_TURN * run) * wave(PELVIS_TURN, cycle),
        rocking * wave(PELVIS_LIST, cycle),
    )


def overreach(skeleton: Skeleton, carriage: Carriage, side: float, foot: Foot) -> float:
    """How far the pelvis must come down for the leg of `side` to reach its foot."""
    leg, out = skeleton.leg, side * skeleton.hip
    ahead, left, yaw, roll = pelvis_motion(skeleton, carriage)
    hip = moved(carriage[:3], carriage.yaw, ahead - out * yaw, out + left + carriage.shift)
    reach = min(flat_distance(hip, foot.ankle), 0.7 * leg)
    upright = carriage.y - carriage.sink + skeleton.foot.ankle + leg + out * roll
    return upright - foot.ankle[1] - math.sqrt(leg * leg - reach * reach)
