"""Finds how each bone of a rest pose is turned from the T-pose, using joint positions alone.

In the T-pose the body faces +Z, the limbs are straight, the palms face down, the elbows would bend the
forearms forward, and the thumbs point half way between outward and forward.
"""

import math

import numpy as np

from vrguide.body import bones
from vrguide.space import Bools, Floats, rotation_matrices, unit

LEAST_ELBOW_BEND = math.radians(12)  # a straighter elbow does not show which way it bends
FORWARD, DOWN = np.array([0.0, 0.0, 1.0]), np.array([0.0, -1.0, 0.0])


def likely_positions(known: dict[str, Floats]) -> Floats:
    """(B, 3) in an upright body that faces +Z. A bone that it lacks is given a likely place."""
    at = np.zeros((len(bones.NAMES), 3))
    for bone, name in enumerate(bones.NAMES):
        at[bone] = known.get(name, at[bones.PARENTS[bone]])
    at[bones.NECK] = known.get("neck", at[bones.HEAD])
    for first, side in ((bones.LEFT, 1.0), (bones.RIGHT, -1.0)):
        leg = np.linalg.norm(at[first + bones.UPPER_LEG] - at[first + bones.FOOT])
        likely = {
            bones.EYE: at[bones.HEAD] + np.array([0.035 * side, 0.07, 0.1]) * leg,
            bones.TOES: at[first + bones.FOOT] * (1, 0, 1) + (0, 0, 0.15 * leg),
            bones.SHOULDER: at[first + bones.UPPER_ARM],
            bones.UPPER_ARM_TWIST: at[first + bones.UPPER_ARM],
        }
        for bone, position in likely.items():
            at[first + bone] = known.get(bones.NAMES[first + bone], position)
    return at


def rest_from_tpose(at: Floats, present: Bools) -> Floats:
    """(B, 3, 3), from the (B, 3) rest positions of a body that stands upright and faces +Z."""
    turns = np.tile(np.eye(3), (len(at), 1, 1))
    for first, side in ((bones.LEFT, 1.0), (bones.RIGHT, -1.0)):
        _leg(at[first:], turns[first:])
        _arm(at[first:], turns[first:], side)
        _hand(at[first:], turns[first:], present[first:], side)
    return turns


def _leg(at: Floats, turns: Floats) -> None:
    east, _, south = at[bones.TOES] - at[bones.FOOT]
    foot = _about((0.0, 1.0, 0.0), math.atan2(east, south))
    turns[bones.FOOT] = turns[bones.TOES] = foot
    for bone in (bones.UPPER_LEG, bones.LOWER_LEG):
        turns[bone] = _aimed(foot, DOWN, at[bone + 1] - at[bone])


def _arm(at: Floats, turns: Floats, side: float) -> None:
    outward = np.array([side, 0.0, 0.0])
    upper, lower = unit(np.diff(at[bones.UPPER_ARM : bones.HAND + 1], axis=0))
    if upper @ lower < math.cos(LEAST_ELBOW_BEND):
        turns[bones.UPPER_ARM] = _frame(side * upper, lower)
    else:
        turns[bones.UPPER_ARM] = _aimed(np.eye(3), outward, upper)
    turns[bones.LOWER_ARM] = _aimed(turns[bones.UPPER_ARM], outward, lower)


def _hand(at: Floats, turns: Floats, present: Bools, side: float) -> None:
    outward = np.array([side, 0.0, 0.0])
    forearm = hand = turns[bones.LOWER_ARM]
    knuckles = [at[finger] for finger in range(bones.INDEX, bones.LITTLE + 1, 3) if present[finger]]
    if len(knuckles) > 1:
        along = np.mean(knuckles[:3], axis=0) - at[bones.HAND]
        if np.linalg.norm(np.cross(unit(along), unit(across := knuckles[0] - knuckles[-1]))) > 0.1:
            hand = _frame(side * unit(along), across)
    turns[bones.HAND] = hand

    _, down, forward = forearm.T @ hand @ FORWARD * (1, -1, 1)
    twist = math.atan2(down, forward) * bones.FOREARM_TWIST_SHARE
    turns[bones.LOWER_ARM_TWIST] = forearm @ _about((1.0, 0.0, 0.0), twist)

    for digit in range(bones.THUMB, bones.LITTLE + 1, 3):
        straight = unit(outward + FORWARD) if digit == bones.THUMB else outward
        turn = hand
        for bone in range(digit, digit + 3):
            if bone < digit + 2 and present[bone] and present[bone + 1]:
                turn = _aimed(turn, straight, at[bone + 1] - at[bone])
            turns[bone] = turn


def _frame(x: Floats, towards_z: Floats) -> Floats:
    y = unit(np.cross(towards_z, x))
    return np.stack([x, y, np.cross(x, y)], axis=1)


def _aimed(turn: Floats, axis: Floats, direction: Floats) -> Floats:
    """`turn`, swung the shortest way until it takes `axis` to `direction`."""
    start, end = turn @ axis, unit(direction)
    return rotation_matrices(unit([*np.cross(start, end), 1 + start @ end])) @ turn


def _about(axis: tuple[float, float, float], angle: float) -> Floats:
    return rotation_matrices([*(part * math.sin(angle / 2) for part in axis), math.cos(angle / 2)])
