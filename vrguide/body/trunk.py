"""Puts together what walking, standing, gazing and gesturing ask of the pelvis, the chest and the head."""

import math
from typing import NamedTuple, TypeAlias

from vrguide.body import arm_pose
from vrguide.body.arm_swing import hang_arm
from vrguide.body.bearing import Attitude
from vrguide.body.carriage import Carriage
from vrguide.body.curves import clamp, mix
from vrguide.body.cycle import CHEST_LIST, CHEST_TURN, TRUNK_LEAN, wave
from vrguide.body.footing import moved, pitched
from vrguide.body.gaze import NECK_TURN
from vrguide.body.gaze_joints import BACK_SHARE
from vrguide.body.idle import Stir
from vrguide.body.postures import Frame
from vrguide.body.rotations import add
from vrguide.body.skeleton import Skeleton
from vrguide.body.solver import Foot, Trunk, pose_trunk
from vrguide.compiled import compiled, portable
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
LYING_CHIN, LYING_STIFFNESS = math.radians(24), 0.5

PlainFoot: TypeAlias = tuple[Point, float, float, float, float]


class Build(NamedTuple):
    """Of a skeleton, in metres."""

    size: float  # against the usual
    hips: float  # the height of their joints when he stands
    spine: float  # from there to the shoulders

    @classmethod
    def of(cls, skeleton: Skeleton) -> "Build":
        ankle, leg = skeleton.foot.ankle, skeleton.leg
        return cls(skeleton.size, ankle + STANDING_LEG * leg, skeleton.shoulder[1] - ankle - leg)


@compiled
def carried(
    measures: tuple[float, ...],
    waves: Floats,
    gait: tuple[float, ...],
    rocking: tuple[float, float, float, float],
    idling: tuple[float, ...],
    look: tuple[Point, Point, Point, Point],
    posture: tuple[tuple[float, ...], Point, float, float],
    arms: Floats,
) -> tuple[tuple[Point, ...], tuple[Point, float, float, float, float, float]]:
    """The `Trunk` before any gesture moves it, and its `Chest`. It also hangs a copy of `free_arms` from it.

    Named tuples are slow to enter and leave a kernel, so they go as plain ones. `rocking` is the
    `pelvis_motion` and `look` the turns of a `Look`. `posture` is an `Attitude`, then the metres by which
    it has the pelvis to the left.
    """
    build, carriage, stir, frame = Build(*measures), Carriage(*gait), Stir(*idling), Frame(*posture[0])
    attitude, aside, yaw = Attitude(frame, posture[1], posture[2]), posture[3], carriage.yaw
    standing = (1 - carriage.pace) * build.size * attitude.afoot
    aside *= attitude.afoot
    aside += carriage.shift + standing * (WEIGHT_SHIFT * stir.weight + 0.5 * SWAY * stir.aside)
    height = carriage.y - carriage.sink + build.hips - frame.low
    surge, sway, hip_turn, hip_list = rocking
    surge += standing * SWAY * stir.forward - frame.back
    pelvis = moved((carriage.x, height, carriage.z), yaw, surge, aside + sway)
    roll = HIP_DROP * aside / build.size
    waist, twist, neck, head = _reclined(look, yaw, frame.recline) if frame.recline else look
    turn, lean, tilt = _chest_motion(waves, carriage)
    pitch = lean - BREATH * stir.breath + twist[1] + frame.chest
    chest = (yaw + twist[0] + turn, pitch, twist[2] + tilt - 0.35 * roll)
    hips = yaw + HIPS_FOLLOW * attitude.afoot * (BACK_SHARE * twist[0] + waist[0]) + hip_turn
    trunk = Trunk(
        pelvis,
        (hips, 0.5 * lean + frame.hips, roll + hip_list),
        chest,
        (
            head[0] + 0.012 * stir.aside,
            0.01 * stir.forward + head[1] + attitude.head[1],
            head[2] + 0.15 * roll + 0.012 * stir.aside + attitude.head[2],
        ),
        waist,
        neck,
        (yaw, frame.recline, 0.0),
    )
    for arm, side in enumerate((1.0, -1.0)):
        hang_arm(arms[arm], arms[2], side, waves, carriage, chest, stir.breath)
    ahead, up = spine_reach(build.spine, frame)
    shoulders = moved((pelvis[0], height + up, pelvis[2]), yaw, ahead, 0.0)
    return trunk[:], (shoulders, chest[0], pitch - frame.recline, twist[0], twist[1], frame.clearance)


@portable
def _chest_motion(waves: Floats, carriage: Carriage) -> Point:
    """The yaw, pitch and roll that the gait gives it. The head takes none of them, and so stays steady."""
    onward, cycle = carriage.onward, carriage.cycle
    if not carriage.pace:
        return 0.0, carriage.lean, 0.0
    return (
        -onward * (1 + RUNNING_CHEST * carriage.run) * wave(waves[CHEST_TURN], cycle),
        carriage.lean + onward * wave(waves[TRUNK_LEAN], cycle),
        carriage.pace * wave(waves[CHEST_LIST], cycle),
    )


@portable
def spine_reach(length: float, frame: Frame) -> tuple[float, float]:
    """How far the shoulders are ahead of the hip joints, and above them."""
    return pitched(0.0, length, mix(frame.hips, frame.chest, 0.55) - frame.recline)


@portable
def _reclined(
    look: tuple[Point, Point, Point, Point], yaw: float, recline: float
) -> tuple[Point, Point, Point, Point]:
    """A man on his back turns less, and draws in his chin to see what is beyond his feet."""
    share, (waist, chest, neck, (turn, pitch, roll)) = recline / (math.pi / 2), look
    free = 1 - LYING_STIFFNESS * share
    head = yaw + (turn - yaw) * free, pitch * free + LYING_CHIN * share, roll
    return add(waist, waist, -share), add(chest, chest, -share), neck, head


@compiled
def pose_gestured(
    offsets: Floats,
    posed: Floats,
    carried: tuple[Point, ...],
    arms: Floats,
    afoot: float,
    left_foot: PlainFoot,
    right_foot: PlainFoot,
) -> None:
    """As `pose_trunk`, with what the poses of the left and the right of the `arms` ask of the trunk."""
    trunk, left, right = Trunk(*carried), arms[0], arms[1]
    bow = left[arm_pose.BOW] + right[arm_pose.BOW]
    hips, lean = trunk.hips, bow + left[arm_pose.LEAN] + right[arm_pose.LEAN]
    yaw = trunk.chest[0] + left[arm_pose.TURN] - right[arm_pose.TURN]
    gestured = Trunk(
        moved(trunk.pelvis, hips[0], -BOW_BALANCE * lean * afoot, 0.0),
        (hips[0], hips[1] + BOW_AT_HIPS * lean, hips[2]),
        (yaw, trunk.chest[1] + lean, trunk.chest[2] + right[arm_pose.SWAY] - left[arm_pose.SWAY]),
        (
            clamp(trunk.head[0], yaw - NECK_LIMIT, yaw + NECK_LIMIT),
            trunk.head[1] + BOW_OF_HEAD * bow,
            trunk.head[2] + right[arm_pose.TILT] - left[arm_pose.TILT],
        ),
        trunk.waist,
        trunk.neck,
        trunk.tip,
    )
    pose_trunk(offsets, posed, gestured, Foot(*left_foot), Foot(*right_foot))


def lowered_eyes(left: Floats, right: Floats) -> float:
    """The eyes keep their target through a slight lean, but go down with a real bow."""
    return 2 * max(left.item(arm_pose.BOW) + right.item(arm_pose.BOW) - SLIGHT_BOW, 0.0)
