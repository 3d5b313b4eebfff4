"""Reads an arm's pose as `gestures.toml` and `postures.toml` write it."""

import functools
import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from vrguide.body import arm_pose
from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.space import Floats, unit

Hands: TypeAlias = Mapping[str, Floats]  # arm poses with only the fingers set, by name in lower case

_FINGER_ANGLES = {
    "spread": (arm_pose.SPREAD, -5, 16),
    "knuckles": (arm_pose.KNUCKLES, *np.degrees(arm_pose.KNUCKLE_RANGE).round()),
}
_ANGLES = _FINGER_ANGLES | {
    "swivel": (arm_pose.SWIVEL, *np.degrees(arm_pose.SWIVELS).round()),
    "twist": (arm_pose.TWIST, *np.degrees(arm_pose.TWISTS).round()),
    "flex": (arm_pose.FLEX, *np.degrees(arm_pose.FLEXES).round()),
    "deviation": (arm_pose.DEVIATION, *np.degrees(arm_pose.DEVIATIONS).round()),
    "shrug": (arm_pose.SHRUG, -8, 20),
    "bow": (arm_pose.BOW, -10, 45),
    "lean": (arm_pose.LEAN, -15, 30),
    "turn": (arm_pose.TURN, -25, 25),
    "tilt": (arm_pose.TILT, -20, 20),
    "sway": (arm_pose.SWAY, -12, 12),
}
_WRIST = ((-0.7, 1.0), (-1.0, 1.0), (-0.5, 1.0))
_FROM_EYES = ((-0.4, 0.7), (-0.7, 0.5), (-0.3, 0.7))
_THUMB = ((-45, 45), (-20, 115), (-15, 60))
_DIRECTIONS = {
    "out": (1, 0, 0),
    "in": (-1, 0, 0),
    "up": (0, 1, 0),
    "down": (0, -1, 0),
    "forward": (0, 0, 1),
    "back": (0, 0, -1),
}
_UPPER_ARM = 0.51  # of a usual arm
_STRAIN = 0.12  # how much a straight wrist counts against the directions asked for


def read_hand(fields: Fields) -> Floats:
    pose = np.zeros(arm_pose.SIZE)
    _read_parts(fields, pose, _FINGER_ANGLES, arm_pose.CURL_RANGE)
    return pose


def read_arm(fields: Fields, hands: Hands, before: Floats | None = None) -> Floats:
    """What is left out stays as `before`. With no pose before it, it must place the wrist."""
    pose = (hands["relaxed"] if before is None else before).copy()
    if name := fields.get("hand", str, "").strip().casefold():
        if name not in hands:
            fields.complain("hand", f'there is no hand shape "{name}"', suggest(name, hands))
        pose[arm_pose.FINGERS] = hands.get(name, pose)[arm_pose.FINGERS]
    wrist = _numbers(fields, "wrist", "out, up, forward", _WRIST)
    by_head = _numbers(fields, "head", "out, up, forward", _FROM_EYES)
    if wrist and by_head:
        fields.complain("head", "the wrist is placed twice", "Give either wrist or head.")
    elif place := wrist or by_head:
        pose[: arm_pose.FORWARD + 1] = np.add(place, arm_pose.USUAL_EYES if by_head else 0.0)
        pose[arm_pose.BY_HEAD] = bool(by_head)
        if np.linalg.norm(pose[: arm_pose.FORWARD + 1]) < arm_pose.NEAREST:
            remedy = f"Place it at least {arm_pose.NEAREST} arm lengths from there."
            fields.complain("head" if by_head else "wrist", "no wrist gets so near to the shoulder", remedy)
    elif before is None and not {"wrist", "head"} & {key.strip().casefold() for key in fields.names()}:
        fields.complain("wrist", "this setting is missing", "Add wrist = [out, up, forward].")
    _read_parts(fields, pose, _ANGLES, arm_pose.CURL_RANGE)
    palm, fingers = _direction(fields, "palm"), _direction(fields, "fingers")
    if palm.any() or fingers.any():
        pose[arm_pose.TWIST : arm_pose.DEVIATION + 1] = _wrist_angles(pose, palm, fingers)
    return pose


def read_swing(fields: Fields) -> Floats:
    """What is added to a pose, to and fro."""
    swing = np.zeros(arm_pose.SIZE)
    swing[: arm_pose.FORWARD + 1] = _numbers(fields, "wrist", "out, up, forward", ((-0.4, 0.4),) * 3) or 0.0
    angles = {key: (at, (low - high) / 2, (high - low) / 2) for key, (at, low, high) in _ANGLES.items()}
    _read_parts(fields, swing, angles, (-0.5, 0.5))
    return swing


def _read_parts(fields: Fields, pose: Floats, angles: Mapping[str, Any], curl: tuple[float, float]) -> None:
    if thumb := _numbers(fields, "thumb", "in, under, bent", _THUMB):
        pose[arm_pose.THUMB_IN : arm_pose.THUMB_CURL + 1] = np.radians(thumb)
    if curls := _numbers(fields, "curls", "index, middle, ring, little", (curl,) * 4):
        pose[arm_pose.CURLS : arm_pose.SPREAD] = curls
    for key, (place, least, most) in angles.items():
        pose[place] = math.radians(fields.number(key, math.degrees(pose[place]), least, most))


def _numbers(fields: Fields, key: str, names: str, limits: tuple[tuple[float, float], ...]) -> list[float]:
    return fields.numbers(key, dict(zip(names.split(", "), limits, strict=True)))


def _direction(fields: Fields, key: str) -> Floats:
    """Words add up, so "up up forward" is steeper than "up forward". Zero if none is given."""
    total, words = np.zeros(3), fields.get(key, str, "").casefold().replace(",", " ").split()
    for word in words:
        if word not in _DIRECTIONS:
            fields.complain(key, f'there is no direction "{word}"', suggest(word, _DIRECTIONS))
            return total
        total += _DIRECTIONS[word]
    if words and not total.any():
        fields.complain(key, "its directions cancel each other", "Remove one of them.")
    return unit(total) if total.any() else total


def _wrist_angles(pose: Floats, palm: Floats, fingers: Floats) -> Floats:
    """The twist, flex and deviation within their limits that come nearest to both directions."""
    wrist = pose[: arm_pose.FORWARD + 1]
    span = min(max(float(np.linalg.norm(wrist)), arm_pose.NEAREST), 0.999)
    axis = unit(np.add(wrist, (0, 0, 1e-6)))
    # As in `arm_solver`: the elbow's direction for an arm held forward, carried to where the arm is.
    pole = np.array([math.sin(pose[arm_pose.SWIVEL]), -math.cos(pose[arm_pose.SWIVEL]), 0.0])
    pole -= (pole @ axis) / (1 + max(axis[2], -0.99)) * np.add(axis, (0, 0, 1))
    along = (span**2 + _UPPER_ARM**2 - (1 - _UPPER_ARM) ** 2) / (2 * span)
    x = unit(axis * (span - along) - pole * math.sqrt(_UPPER_ARM**2 - along**2))
    y = np.cross(axis, pole)
    forearm = np.array([x, y, np.cross(x, y)])
    angles, palms, pointing, strain = _wrists()
    best: Floats = angles[np.argmax(palms @ (forearm @ palm) + pointing @ (forearm @ fingers) - strain)]
    return best


@functools.cache
def _wrists() -> tuple[Floats, Floats, Floats, Floats]:
    """In steps: the angles, where palm and fingers face in a left forearm's frame, and the strain."""
    limits = (arm_pose.TWISTS, arm_pose.FLEXES, arm_pose.DEVIATIONS)
    steps = [np.arange(low, high, math.radians(4))[1:] for low, high in limits]
    angles = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 3)
    (sin_t, sin_f, sin_d), (cos_t, cos_f, cos_d) = np.sin(angles.T), np.cos(angles.T)

    def turned(along: Floats, up: Floats) -> Floats:
        aside = along * sin_d
        return np.stack([along * cos_d, up * cos_t + aside * sin_t, aside * cos_t - up * sin_t], axis=1)

    strain = _STRAIN * (angles**2 @ (0.1, 1.0, 4.0))
    return angles, turned(-sin_f, -cos_f), turned(cos_f, -sin_f), strain
