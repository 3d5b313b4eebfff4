"""Gives a captured clip to a skeleton of other proportions."""

import math

import numpy as np
import scipy  # which loads its parts at their first use

from vrguide.body import bones
from vrguide.body.animation.capture import Capture
from vrguide.body.animation.clip import BALLS, EYES, HEADING, PELVIS, WIDTH, Retargeted
from vrguide.body.animation.footing import planted_feet
from vrguide.body.animation.turns import about, arcs, continuous, inverted, turned
from vrguide.body.postures import ARMS
from vrguide.body.skeleton import Skeleton
from vrguide.site.figures import SYNC_POINTS, ClipEntry
from vrguide.space import Floats, compose_all, wrap_angle

BLEND = 0.35  # seconds in which a clip comes and goes
USUAL_POINTS = {"strokeStart": 0.3, "stroke": 0.5, "strokeEnd": 0.7}  # shares of a clip's length
STRAIGHT = math.radians(20)  # a loop that turns less in a round is meant to go straight
HAND_ROOM, MOST_ROOM = 0.06, math.radians(9)  # in arm lengths; and the most that an arm gives way
HEADING_SECONDS = 0.25  # over which the hips' swing is smoothed out of his heading
_SIDES = ((bones.LEFT, 1.0), (bones.RIGHT, -1.0))
_PARENTS = list(bones.PARENTS)
_IN_CLIP_SPACE = [bones.HIPS, bones.LEFT + bones.FOOT, bones.RIGHT + bones.FOOT]
_LEGS = [
    bones.HIPS,
    *(first + bone for first, _ in _SIDES for bone in range(bones.UPPER_LEG, bones.TOES + 1)),
]
_LEFT, _RIGHT = ([*range(first + bones.SHOULDER, first + bones.LITTLE + 3)] for first, _ in _SIDES)
_UPPER = [*range(bones.SPINE, bones.HEAD + 1), *_LEFT, *_RIGHT]
_PARTS = {
    "whole": _LEGS + _UPPER,
    "upper": _UPPER,
    "legs": _LEGS,
    "arms": _LEFT + _RIGHT,
    "left_arm": _LEFT,
    "right_arm": _RIGHT,
    "head": [bones.NECK, bones.HEAD],
}
_CLAIMS = {bones.HIPS: "legs", _LEFT[0]: ARMS[1.0], _RIGHT[0]: ARMS[-1.0]}


def retarget(capture: Capture, skeleton: Skeleton) -> Retargeted:
    """Each bone points as it does in the capture. The way that he goes grows with his legs."""
    rate = (len(capture.turns) - 1) / capture.seconds
    heading = _heading(capture.turns[:, bones.HIPS], rate)
    start = about(1, -heading[0])
    turns = compose_all(start, capture.turns)
    pelvis = turned(start, (capture.pelvis - capture.pelvis[0]) * skeleton.leg)
    for first, side in _SIDES:
        _make_room(skeleton, turns, first, side, rate)
        _help_arm(turns[:, first:], turns[:, bones.UPPER_CHEST], side, skeleton.resting_arms[int(side < 0)])

    feet: list[tuple[Floats, Floats, Floats]] = [
        (pelvis + _ankle(skeleton, turns, first), turns[:, first + bones.FOOT], turns[:, first + bones.TOES])
        for first, _ in _SIDES
    ]
    works, rise = planted_feet(skeleton.foot, skeleton.size, rate, feet)
    pelvis[:, 1] += rise
    frames = np.empty((len(turns), WIDTH))
    frames[:, PELVIS : PELVIS + 3], frames[:, HEADING] = pelvis, heading - heading[0]
    frames[:, EYES : EYES + 3] = pelvis + _eyes(skeleton, turns)
    for (first, _), work, column in zip(_SIDES, works, BALLS, strict=True):
        turns[:, first + bones.FOOT], turns[:, first + bones.TOES] = work.turn, work.toes
        frames[:, column : column + 3] = work.ball
    local = compose_all(inverted(turns[:, _PARENTS]), turns)
    local[:, _IN_CLIP_SPACE] = turns[:, _IN_CLIP_SPACE]
    frames[:, :PELVIS] = continuous(local).reshape(len(turns), -1)

    moved = np.zeros(len(bones.NAMES))
    moved[_PARTS[capture.entry.part]] = 1
    for digit in (first + each for first, _ in _SIDES for each in range(bones.THUMB, bones.LITTLE + 1, 3)):
        moved[digit : digit + 3] *= capture.present[digit]
    claims = frozenset(claim for bone, claim in _CLAIMS.items() if moved[bone])
    points = _points(capture.entry, capture.seconds)
    return Retargeted(capture.entry.name, frames.astype(np.float32), points, moved, claims, *_lap(frames))


def _heading(hips: Floats, rate: float) -> Floats:
    """By the line through the hip joints, which stays level when he bends or lies."""
    east, _, south = turned(hips, (1.0, 0.0, 0.0)).T
    smooth: Floats = scipy.ndimage.gaussian_filter1d(
        np.unwrap(np.arctan2(-south, east)), rate * HEADING_SECONDS, mode="reflect"
    )
    return smooth


def _make_room(skeleton: Skeleton, turns: Floats, first: int, side: float, rate: float) -> None:
    """Swings out a hanging arm that would brush through a body stouter than the performer's."""
    line = (*range(bones.SPINE, bones.NECK), *range(first + bones.SHOULDER, first + bones.HAND + 1))
    way = np.cumsum([turned(turns[:, bones.PARENTS[bone]], skeleton.offsets[bone]) for bone in line], axis=0)
    x, y, z = turned(inverted(turns[:, bones.HIPS]), way[-1]).T / skeleton.arm
    width = skeleton.girth[int(side < 0)] / skeleton.arm + HAND_ROOM
    beside = np.clip(1 - (z / 0.6) ** 2, 0, 1) * np.clip(2 - np.abs(y) / 0.25, 0, 1) * (side * x > width / 2)
    angle = np.clip(width - side * x, 0, MOST_ROOM) * beside
    chest = turns[:, bones.UPPER_CHEST]
    swing = about(2, side * scipy.ndimage.gaussian_filter1d(angle, rate / 10, mode="nearest"))
    arm = slice(first + bones.UPPER_ARM, first + bones.LITTLE + 3)
    turns[:, arm] = compose_all(
        compose_all(compose_all(chest, swing), inverted(chest))[:, None], turns[:, arm]
    )


def _help_arm(turns: Floats, chest: Floats, side: float, resting: Floats) -> None:
    """Drives the twist helpers, and a collar bone that the clip leaves still. `turns` begin with the side."""
    upper = turned(turns[:, bones.UPPER_ARM], (side, 0.0, 0.0))
    collar = compose_all(inverted(chest), turns[:, bones.SHOULDER])
    if np.abs(collar[:, 3]).min() > 1 - 1e-5:
        _, up, forward = turned(inverted(chest), upper).T
        lift = about(2, side * (0.14 * np.maximum(up + 0.6, 0) ** 2 - 0.05))
        turns[:, bones.SHOULDER] = compose_all(compose_all(chest, about(1, -0.14 * side * forward)), lift)
    shoulder = turns[:, bones.SHOULDER]
    turns[:, bones.UPPER_ARM_TWIST] = compose_all(arcs(turned(shoulder, resting), upper), shoulder)
    wrist = compose_all(inverted(turns[:, bones.LOWER_ARM]), turns[:, bones.HAND])
    twist = np.unwrap(2 * np.arctan2(wrist[:, 0], wrist[:, 3]))
    twist -= math.tau * np.round(np.median(twist) / math.tau)
    helper = about(0, twist * bones.FOREARM_TWIST_SHARE)
    turns[:, bones.LOWER_ARM_TWIST] = compose_all(turns[:, bones.LOWER_ARM], helper)


def _ankle(skeleton: Skeleton, turns: Floats, first: int) -> Floats:
    """(F, 3) from between the hip joints."""
    offsets, leg = skeleton.offsets, first + bones.UPPER_LEG
    hip = offsets[leg] - (offsets[bones.LEFT + bones.UPPER_LEG] + offsets[bones.RIGHT + bones.UPPER_LEG]) / 2
    knee = turned(turns[:, bones.HIPS], hip) + turned(turns[:, leg], offsets[leg + 1])
    return knee + turned(turns[:, leg + 1], offsets[leg + 2])


def _eyes(skeleton: Skeleton, turns: Floats) -> Floats:
    """(F, 3) from between the hip joints."""
    offsets, line = (
        skeleton.offsets * (0, 1, 1),
        (*range(bones.SPINE, bones.HEAD + 1), bones.LEFT + bones.EYE),
    )
    way = np.sum([turned(turns[:, bones.PARENTS[bone]], offsets[bone]) for bone in line], axis=0)
    eyes: Floats = way - turned(turns[:, bones.HIPS], offsets[bones.LEFT + bones.UPPER_LEG])
    return eyes


def _points(entry: ClipEntry, seconds: float) -> tuple[float, ...]:
    """Those that are not given keep their usual shares between those that are."""
    edge = min(BLEND / seconds, 0.2)
    usual = {"ready": edge, **USUAL_POINTS, "relax": 1 - edge}
    given = [(usual[point], min(time - entry.span[0], seconds)) for point, time in entry.points]
    shares, times = zip((0.0, 0.0), *given, (1.0, seconds), strict=True)
    return 0.0, *np.interp([usual[point] for point in SYNC_POINTS], shares, times).tolist(), seconds


def _lap(frames: Floats) -> tuple[tuple[float, float, float], Floats]:
    last = frames[-1].copy()
    east, south, yaw = last[PELVIS], last[PELVIS + 2], last[HEADING]
    yaw = 0.0 if abs(wrap_angle(yaw)) < STRAIGHT else yaw
    back = about(1, -yaw)
    turns = last[:PELVIS].reshape(-1, 4)
    turns[_IN_CLIP_SPACE] = compose_all(back, turns[_IN_CLIP_SPACE])
    turns *= np.where(np.sum(turns * frames[0, :PELVIS].reshape(-1, 4), axis=1, keepdims=True) < 0, -1, 1)
    last[PELVIS:HEADING] = turned(back, last[PELVIS:HEADING].reshape(-1, 3) - (east, 0, south)).ravel()
    last[HEADING] = wrap_angle(last[HEADING] - yaw)
    return (float(east), float(south), float(yaw)), last - frames[0]
