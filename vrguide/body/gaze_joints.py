"""Which joints a gaze moves, and what share of the way to its target each of them takes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from math import radians
from typing import get_args

from vrguide.bml.actions import Gaze, GazeJoint, GazeKey, Influence
from vrguide.body.curves import clamp, mix
from vrguide.space import Point

JOINTS: tuple[GazeJoint, ...] = get_args(GazeJoint)  # from the hips up
LOWEST: dict[Influence | None, GazeJoint] = {"EYES": "EYES", "HEAD": "NECK", "SHOULDER": "CHEST"}
NECK_SHARE, BACK_SHARE = 0.45, 0.4  # of an even turn of the head, and of the trunk
HEAD_AIM, HEAD_PITCH_AIM = 0.85, 0.65  # the eyes do the rest
USUAL_SMOOTHING = 0.8  # SmartBody's, for back and neck


@dataclass(frozen=True, slots=True)
class Reach:
    """How far a joint turns on the one below it."""

    aside: float
    up: float
    down: float
    roll: float


REACHES: dict[GazeJoint, Reach] = {
    "BACK": Reach(radians(22), radians(10), radians(30), radians(12)),
    "CHEST": Reach(radians(28), radians(14), radians(24), radians(12)),
    "NECK": Reach(radians(31), radians(20), radians(24), radians(16)),
    "HEAD": Reach(radians(37), radians(24), radians(24), radians(20)),
}


@dataclass(frozen=True, slots=True)
class Share:
    """The joint covers a part of what the joints below it leave of the way to its aim."""

    part: float
    pitch_aim: float  # a share of the target's elevation
    aim: float = 1.0  # and of its azimuth
    free: float = 0.0  # an angle that it leaves to the joints above
    pitch_part: float = 1.0


_HEAD_SHARES: dict[GazeJoint, Share] = {
    "NECK": Share(NECK_SHARE, HEAD_PITCH_AIM, HEAD_AIM, pitch_part=NECK_SHARE),
    "HEAD": Share(1.0, HEAD_PITCH_AIM, HEAD_AIM),
}
_TRUNK_SHARES: dict[Influence | None, dict[GazeJoint, Share]] = {
    None: {"BACK": Share(0.144, 0.056, free=radians(32)), "CHEST": Share(0.25, 0.14, free=radians(32))},
    "SHOULDER": {"CHEST": Share(0.45, 0.2)},
    "WAIST": {"BACK": Share(0.3, 0.12), "CHEST": Share(0.5, 0.28)},
    "WHOLE": {"BACK": Share(0.2, 0.08), "CHEST": Share(0.35, 0.2)},
}


@dataclass(frozen=True, slots=True)
class Rule:
    """What one gaze asks of one joint."""

    share: Share
    key: GazeKey | None

    def turn(self, reach: Reach, azimuth: float, elevation: float, below: Point, otherwise: Point) -> Point:
        """Yaw, pitch and roll on the joint `below`. Without this gaze they would be `otherwise`."""
        share, key, free = self.share, self.key, self.share.free
        left = azimuth * share.aim - below[0]
        yaw = share.part * (left - free if left > free else left + free if left < -free else 0.0)
        pitch, roll = share.pitch_part * (-elevation * share.pitch_aim - below[1]), 0.0
        if key:
            yaw = mix(otherwise[0], yaw + key.heading, key.blend)
            pitch = limited_pitch(key, mix(otherwise[1], pitch + key.pitch, key.blend))
            roll = clamp(mix(otherwise[2], key.roll, key.blend), -reach.roll, reach.roll)
        if -reach.aside < yaw < reach.aside and -reach.up < pitch < reach.down:
            return yaw, pitch, roll
        return clamp(yaw, -reach.aside, reach.aside), clamp(pitch, -reach.up, reach.down), roll


def limited_pitch(key: GazeKey, pitch: float) -> float:
    least = -math.inf if key.least_pitch is None else key.least_pitch
    return clamp(pitch, least, math.inf if key.most_pitch is None else key.most_pitch)


def joints_of(gaze: Gaze) -> tuple[GazeJoint, ...]:
    if gaze.joints:
        return tuple(joint for joint in JOINTS if joint in gaze.joints)
    return JOINTS[JOINTS.index(LOWEST.get(gaze.influence, "BACK")) :]


def rules_of(gaze: Gaze) -> dict[GazeJoint, Rule]:
    manner = gaze.influence, bool(gaze.joints), gaze.priority_joint, gaze.keys, gaze.roll
    return dict(_rules(joints_of(gaze), *manner))


@lru_cache(maxsize=64)
def _rules(
    joints: tuple[GazeJoint, ...],
    trunk: Influence | None,
    listed: bool,
    priority: GazeJoint | None,
    written: tuple[GazeKey, ...],
    roll: float,
) -> Mapping[GazeJoint, Rule]:
    """`listed`: the gaze names its `joints` itself."""
    if listed and trunk != "WHOLE":
        trunk = "WAIST" if "BACK" in joints else "SHOULDER"
    shares = _TRUNK_SHARES.get(trunk, {}) | _HEAD_SHARES
    on_target = priority if priority and priority in joints else joints[-1]
    bending = [joint for joint in joints if joint != "EYES"]
    keys = {key.joint: key for key in written}
    rules: dict[GazeJoint, Rule] = {}
    for joint in bending:
        share = shares.get(joint) or _TRUNK_SHARES[None][joint]
        if on_target != "EYES" and (joint in _HEAD_SHARES or on_target not in _HEAD_SHARES):
            part = 1 / max(JOINTS.index(on_target) - JOINTS.index(joint) + 1, 1)
            share = Share(part, 1.0, pitch_part=part)
        key = keys.get(joint)
        if roll and joint in bending[-2:]:
            key = key or GazeKey(joint)
            key = replace(key, roll=key.roll + roll / len(bending[-2:]))
        rules[joint] = Rule(share, key)
    if "EYES" in joints:
        rules["EYES"] = Rule(Share(1.0, 1.0), keys.get("EYES"))
    return rules


def slowness(smoothing: float) -> float:
    """How many times its usual time a joint takes at that smoothing."""
    return math.sqrt((1 - USUAL_SMOOTHING) / (1 - clamp(smoothing, 0.0, 0.99)))


def eye_delay(smoothing: float) -> float:
    """The seconds in which smoothed eyes cover two thirds of their way."""
    smoothing = clamp(smoothing, 0.0, 0.97)
    return 0.03 * smoothing / (1 - smoothing)
