"""Puts together what walking, standing, gazing and gesturing ask of the pelvis, the chest and the head."""

import math

from vrguide.body import arm_pose
from vrguide.body.arms import Chest
from vrguide.body.bearing import UPRIGHT, Attitude
from vrguide.body.carriage import Carriage, pelvis_motion
from vrguide.body.curves import clamp, mix
from vrguide.body.cycle import CHEST_LIST, CHEST_TURN, TRUNK_LEAN
from vrguide.body.footing import moved, pitched
from vrguide.body.gaze import NECK_TURN, Look
from vrguide.body.gaze_joints import BACK_SHARE
from vrguide.body.idle import Stir
from vrguide.body.postures import Frame
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Trunk
from vrguide.space import Floats, Point

STANDING_LEG = 0.999  # of the leg's length, from the ankle up to the hip
RUNNING_CHEST = 1.2  # by which a runner turns it more than a walker
HIP_DROP = 1.9  # radians of roll for each metre that the pelvis is to one side: the free hip sinks
WEIGHT_SHIFT, SWAY = 0.032, 0.007  # metres
BREATH = math.radians(0.6)
HIPS_FOLLOW = 0.4  # share of the lower back's turn
BOW_AT_HIPS, BOW_OF_HEAD = 0.45, 1.3
SLIGHT_BOW = math.radians(5)
BOW_BALANCE = 0.16  # metres that the pelvis goes back for each radian of a bow
NECK_LIMIT = NECK_TURN + math.radians(10)
NECK_FOLLOWS = 0.5  # share of the chest's lean
LYING_CHIN, LYING_STIFFNESS = math.radians(24), 0.5


def carried(
    skeleton: Skeleton, carriage: Carriage, stir: Stir, look: Look, attitude: Attitude, aside: float
) -> tuple[Trunk, Chest]:
    """The trunk before any gesture moves it. A posture has the pelvis `aside` to the left."""
    frame, yaw = attitude.frame, carriage.yaw
    standing = (1 - carriage.pace) * skeleton.size * attitude.afoot
    aside *= attitude.afoot
    aside += carriage.shift + standing * (WEIGHT_SHIFT * stir.weight + 0.5 * SWAY * stir.aside)
    height = carriage.y - carriage.sink + skeleton.foot.ankle + STANDING_LEG * skeleton.leg - frame.low
    surge, sway, hip_turn, hip_list = pelvis_motion(skeleton, carriage)
    surge += standing * SWAY * stir.forward - frame.back
    pelvis = moved((carriage.x, height, carriage.z), yaw, surge, aside + sway)
    roll = HIP_DROP * aside / skeleton.size
    if frame.recline:
        look = _reclined(look, yaw, frame.recline)
    turn, lean, tilt = _chest_motion(carriage)
    pitch = lean - BREATH * stir.breath + look.chest[1] + frame.chest
    chest = (yaw + look.chest[0] + turn, pitch, look.chest[2] + tilt - 0.35 * roll)
    waist = BACK_SHARE * look.chest[0] + look.waist[0]
    hips = yaw + HIPS_FOLLOW * attitude.afoot * waist + hip_turn
    trunk = Trunk(
        pelvis,
        (hips, 0.5 * lean + frame.hips, roll + hip_list),
        chest,
        (
            look.head[0] + 0.012 * stir.aside,
            0.01 * stir.forward + look.head[1] + attitude.head[1],
            look.head[2] + 0.15 * roll + 0.012 * stir.aside + attitude.head[2],
        ),
        look.waist,
        look.neck,
        (yaw, frame.recline, 0.0),
    )
    ahead, up = _spine(skeleton, frame)
    shoulders = moved((pelvis[0], height + up, pelvis[2]), yaw, ahead)
    return trunk, Chest(
        shoulders, chest[0], pitch - frame.recline, look.chest[0], look.chest[1], frame.clearance
    )


def _chest_motion(carriage: Carriage) -> Point:
    """The yaw, pitch and roll that the gait gives it. The head takes none of them, and so stays steady."""
    onward, cycle = carriage.onward, carriage.cycle
    if not carriage.pace:
        return 0.0, carriage.lean, 0.0
    return (
        -onward * (1 + RUNNING_CHEST * carriage.run) * CHEST_TURN(cycle),
        carriage.lean + onward * TRUNK_LEAN(cycle),
        carriage.pace * CHEST_LIST(cycle),
    )


def between_the_eyes(
    skeleton: Skeleton, feet: Point, yaw: float, head_yaw: float, attitude: Attitude
) -> Point:
    """Within a few centimetres, without solving the body."""
    _, height, face = skeleton.eyes
    if attitude is UPRIGHT:
        return moved((feet[0], feet[1] + height, feet[2]), head_yaw, face)
    frame = attitude.frame
    ahead, up = _spine(skeleton, frame)
    tipped = LYING_CHIN * frame.recline / (math.pi / 2) - frame.recline
    neck = pitched(0.0, height - skeleton.shoulder[1], tipped + NECK_FOLLOWS * frame.chest)
    level, above = pitched(face, 0.0, tipped)
    y = feet[1] + skeleton.foot.ankle + skeleton.leg - frame.low + up + neck[1] + above
    return moved(moved((feet[0], y, feet[2]), yaw, ahead + neck[0] - frame.back), head_yaw, level)


def _spine(skeleton: Skeleton, frame: Frame) -> tuple[float, float]:
    """How far the shoulders are ahead of the hip joints, and above them."""
    length = skeleton.shoulder[1] - skeleton.foot.ankle - skeleton.leg
    return pitched(0.0, length, mix(frame.hips, frame.chest, 0.55) - frame.recline)


def _reclined(look: Look, yaw: float, recline: float) -> Look:
    """A man on his back turns less, and draws in his chin to see what is beyond his feet."""
    share = recline / (math.pi / 2)
    free, (turn, pitch, roll) = 1 - LYING_STIFFNESS * share, look.head
    return look._replace(
        waist=_scaled(look.waist, 1 - share),
        chest=_scaled(look.chest, 1 - share),
        head=(yaw + (turn - yaw) * free, pitch * free + LYING_CHIN * share, roll),
    )


def _scaled(turn: Point, share: float) -> Point:
    return turn[0] * share, turn[1] * share, turn[2] * share


def lowered_eyes(left: Floats, right: Floats) -> float:
    """The eyes keep their target through a slight lean, but go down with a real bow."""
    return 2 * max(float(left[arm_pose.BOW] + right[arm_pose.BOW]) - SLIGHT_BOW, 0.0)


def gestured(trunk: Trunk, left: Floats, right: Floats, afoot: float) -> Trunk:
    """Adds what the arms' poses ask of the trunk."""
    left_bow, left_turn, left_tilt = left[arm_pose.BOW : arm_pose.TILT + 1].tolist()
    right_bow, right_turn, right_tilt = right[arm_pose.BOW : arm_pose.TILT + 1].tolist()
    bow, hips = left_bow + right_bow, trunk.hips
    lean = bow + float(left[arm_pose.LEAN] + right[arm_pose.LEAN])
    yaw = trunk.chest[0] + left_turn - right_turn
    return Trunk(
        moved(trunk.pelvis, hips[0], -BOW_BALANCE * lean * afoot),
        (hips[0], hips[1] + BOW_AT_HIPS * lean, hips[2]),
        (yaw, trunk.chest[1] + lean, trunk.chest[2] + float(right[arm_pose.SWAY] - left[arm_pose.SWAY])),
        (
            clamp(trunk.head[0], yaw - NECK_LIMIT, yaw + NECK_LIMIT),
            trunk.head[1] + BOW_OF_HEAD * bow,
            trunk.head[2] + right_tilt - left_tilt,
        ),
        trunk.waist,
        trunk.neck,
        trunk.tip,
    )
