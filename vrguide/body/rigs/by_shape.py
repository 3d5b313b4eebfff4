"""Finds the limbs and the head where names say nothing: two pairs of long chains that mirror each other."""

import itertools
from typing import NamedTuple

import numpy as np

from vrguide.body.rigs.armature import SIDES, Armature
from vrguide.space import unit

ALIKE = 0.85  # the least ratio of the lengths of twins
SHORTEST_ARM = 0.35  # against the longest limb
STRAIGHT = 0.97  # a cosine
MOST_LIMBS = 64  # the longest chains that are compared


class _Limb(NamedTuple):
    joints: tuple[int, int, int]  # its two long bones lie between these
    length: float


def shaped_bones(armature: Armature) -> dict[str, int]:
    """Empty if the skeleton is not shaped like a person's."""
    pairs = _pairs(armature)
    if len(pairs) < 2:
        return {}
    # The legs branch off nearest to the root, and the arms next. A skirt is shorter, and plaits come later.
    long = [pair for pair in pairs if pair[0].length > SHORTEST_ARM * pairs[0][0].length]
    legs, *others = sorted(long, key=lambda pair: _depth(armature, pair))
    if not others:
        return {}
    arms = next((pair for pair in others if _depth(armature, pair) > _depth(armature, legs)), others[0])
    found: dict[str, int] = {}
    toes = [_toes(armature, leg.joints[2]) for leg in legs]
    _, knee, ankle = armature.at[list(legs[0].joints)]
    if toes[0] is not None and unit(armature.at[toes[0]] - ankle) @ unit(ankle - knee) > STRAIGHT:
        return {}  # that is no foot, but more of a shin with a twist joint
    leftward = armature.at[legs[0].joints[0]] - armature.at[legs[1].joints[0]]
    if not _first_is_left(armature, legs, arms, toes):
        legs, toes, leftward = legs[::-1], toes[::-1], -leftward
    arms = sorted(arms, key=lambda arm: -armature.at[arm.joints[0]] @ leftward)
    chest = armature.fork(arms[0].joints[0], arms[1].joints[0])
    for side, leg, arm, toe in zip(SIDES, legs, arms, toes, strict=True):
        parts = ("UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand", "Toes", "Shoulder")
        line = armature.line(arm.joints[0])
        collar = line[line.index(chest) + 1 : -1] if chest is not None else []
        joints = (*leg.joints, *arm.joints, toe, collar[0] if collar else None)
        found |= {side + part: joint for part, joint in zip(parts, joints, strict=True) if joint is not None}
    return found


def shaped_head(armature: Armature, found: dict[str, int]) -> int | None:
    """On the middle line above the shoulders, the last joint that bears weight before the line branches."""
    at = armature.at
    left, right = (at[found[side + "UpperArm"]] for side in SIDES)
    up = unit(left + right - at[found["leftUpperLeg"]] - at[found["rightUpperLeg"]])
    middle, span = (left + right) / 2, np.linalg.norm(left - right)

    def central(joint: int) -> bool:
        offset = at[joint] - middle
        return bool(offset @ up > 0 and np.linalg.norm(offset - up * (offset @ up)) < 0.4 * span) and (
            abs(offset @ unit(left - right)) < 0.05 * span
        )

    joints = [j for j in armature.joints if central(j) and (j in armature.weighted or not armature.weighted)]
    if not joints:
        return None
    line = [j for j in armature.line(max(joints, key=lambda j: at[j] @ up)) if j in joints]
    for joint in line[1:]:
        if len(armature.children[joint]) > 1:
            return joint
    is_tip = len(line) > 2 or "end" in armature.labels[line[-1]].words
    return line[-2] if is_tip and len(line) > 1 and not armature.weighted else line[-1]


def _pairs(armature: Armature) -> list[list[_Limb]]:
    """Longest first, and none within another."""
    limbs = []
    for end in armature.joints:
        if (middle := armature.parents[end]) is not None and (top := armature.parents[middle]) is not None:
            length = min(armature.distance(top, middle), armature.distance(middle, end))
            limbs.append(_Limb((top, middle, end), length))
    limbs = sorted((limb for limb in limbs if limb.length > 0), key=lambda limb: -limb.length)[:MOST_LIMBS]
    pairs: list[list[_Limb]] = []
    used: set[int] = set()
    for a, b in itertools.combinations(limbs, 2):
        if _twins(armature, a, b) and used.isdisjoint(a.joints + b.joints):
            pairs.append([a, b])
            for top in (a.joints[0], b.joints[0]):
                used.update([top, *armature.below(top)])
    return sorted(pairs, key=lambda pair: -pair[0].length)


def _twins(armature: Armature, a: _Limb, b: _Limb) -> bool:
    tops = a.joints[0], b.joints[0]
    if tops[0] == tops[1] or len(armature.line(tops[0])) != len(armature.line(tops[1])):
        return False
    fork = armature.fork(*tops)
    near, far = (1.0, 1.0) if fork is None else sorted(armature.distance(fork, top) for top in tops)
    return b.length > ALIKE * a.length and near >= ALIKE * far


def _depth(armature: Armature, pair: list[_Limb]) -> int:
    fork = armature.fork(pair[0].joints[0], pair[1].joints[0])
    return 0 if fork is None else len(armature.line(fork))


def _toes(armature: Armature, foot: int) -> int | None:
    return max(armature.children[foot], key=lambda joint: armature.distance(foot, joint), default=None)


def _first_is_left(armature: Armature, legs: list[_Limb], arms: list[_Limb], toes: list[int | None]) -> bool:
    """By a side in the name; else by where the toes point; else he faces +Z, as glTF asks."""
    at, (hip, _, ankle) = armature.at, legs[0].joints
    if hip in armature.labels and (side := armature.labels[hip].side):
        return side == "left"
    across = at[hip] - at[legs[1].joints[0]]
    up = at[arms[0].joints[0]] + at[arms[1].joints[0]] - 2 * at[hip] + across
    ahead = np.array([0.0, 0.0, 1.0]) if toes[0] is None else at[toes[0]] - at[ankle]
    return bool(np.cross(up, ahead) @ across >= 0)
