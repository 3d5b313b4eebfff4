"""What walking, running and jumping do to an arm that hangs free."""

import math

from vrguide.body import arm_pose
from vrguide.body.carriage import Carriage
from vrguide.body.cycle import ARM, ELBOW
from vrguide.space import Floats

ELBOW_LAG, WRIST_LAG = 0.3, 1.6  # radians of the cycle by which they trail their recorded curves
WRIST_GIVE = 0.6  # of the arm's swing
WALKING_BACK, WALKING_BEND = math.radians(6), math.radians(4)  # from the arm at rest
JUMPING_SWING, JUMPING_BEND = math.radians(55), math.radians(40)
RUNNING_ARM = ((0.1, -0.5, 0.22), (-0.13, 0.16, 0.24))  # the wrist's middle place, and its swing forward


def swing_arm(pose: Floats, running: Floats, side: float, carriage: Carriage) -> None:
    """Swings a hanging `pose` about its shoulder. `running` has a runner's hand and elbow."""
    onward, fling = carriage.onward, carriage.fling
    if not (carriage.pace or fling):
        return
    cycle = carriage.cycle + math.pi * (side < 0)
    out, up, forward = pose[: arm_pose.FORWARD + 1].tolist()
    resting = 2 * math.acos(min(math.hypot(out, up, forward), 1.0))
    bend = WALKING_BEND * carriage.pace + onward * ELBOW(cycle - ELBOW_LAG)
    bend += JUMPING_BEND * (0.3 * abs(fling) + 0.7 * max(fling, 0.0))
    angle = math.atan2(forward, -up) + onward * ARM(cycle) - WALKING_BACK * carriage.pace
    angle += bend / 2 + JUMPING_SWING * fling
    down = math.sqrt(max(math.cos((resting + bend) / 2) ** 2 - out * out, 0.0))
    pose[arm_pose.UP], pose[arm_pose.FORWARD] = -down * math.cos(angle), down * math.sin(angle)
    pose[arm_pose.DEVIATION] += WRIST_GIVE * onward * ARM(cycle - WRIST_LAG)
    if carriage.run > 0:
        running, ahead = running.copy(), -math.cos(cycle + 0.4)  # furthest as the other foot leaves
        running[: arm_pose.FORWARD + 1] = [at + ahead * way for at, way in zip(*RUNNING_ARM, strict=True)]
        pose += (running - pose) * carriage.run
