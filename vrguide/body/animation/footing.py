"""Mends a retargeted clip's feet: a planted one neither slides, floats nor sinks."""

import math
from typing import NamedTuple

import numpy as np
import scipy  # which loads its parts at their first use

from vrguide.body.animation.turns import about, arcs, turned
from vrguide.body.skeleton import FootShape
from vrguide.space import Bools, Floats, compose_all, unit

# A foot is planted while heel or ball is this slow and this near to the floor, for a leg of usual length.
PLANTED_SPEED, PLANTED_HEIGHT = 0.3, 0.07
FLAT_SPEED, SKID_SPEED = 0.1, 0.7
NEARLY_FLAT = (math.radians(5), math.radians(16))  # made wholly flat, and left as it is
BRIEFEST = 4  # frames of a contact, or of a gap in one
MOST_ASKEW = math.radians(30)  # a foot that stands more tilted does so on purpose
CLEARANCE = 0.015
ON_THE_SPOT = 0.4  # a clip with a smaller share of planted frames
FLOOR_PERCENTILE = 10
UP = np.array([0.0, 1.0, 0.0])


class Footwork(NamedTuple):
    """One foot in F frames."""

    ball: Floats  # (F, 3) the toes' joint
    turn: Floats  # (F, 4)
    toes: Floats  # (F, 4)


def planted_feet(
    shape: FootShape, size: float, rate: float, feet: list[tuple[Floats, Floats, Floats]]
) -> tuple[list[Footwork], Floats]:
    """Each of `feet` has the ankle's places and the foot's and the toes' turns. Also gives (F,) how far the
    whole body is to be raised."""
    feet = [(ankle, *_levelled(shape, size, rate, ankle, turn, toes)) for ankle, turn, toes in feet]
    soles = [_sole(shape, ankle, turn) for ankle, turn, _ in feet]
    lowest = np.array([sole[..., 1].min(axis=1) for sole in soles])
    floor = np.percentile(lowest.min(axis=0), FLOOR_PERCENTILE)
    planted = [_contacts(_speeds(sole, rate) / size, (sole[..., 1] - floor) / size) for sole in soles]
    feet = [
        (ankle, *_flattened(turn, toes, still))
        for (ankle, turn, toes), still in zip(feet, planted, strict=True)
    ]
    soles = [_sole(shape, ankle, turn) for ankle, turn, _ in feet]
    lowest = np.array([sole[..., 1].min(axis=1) for sole in soles])
    down = np.any(planted, axis=0)
    if down.mean() < ON_THE_SPOT:  # the feet run backwards under him, and only their height tells the floor
        down = down | (lowest.min(axis=0) < floor + PLANTED_HEIGHT * size)
    rise = scipy.ndimage.gaussian_filter1d(_bridged(-lowest.min(axis=0), down), rate / 20, mode="nearest")
    works = []
    for (ankle, turn, toes), sole, low, still in zip(feet, soles, lowest, planted, strict=True):
        ball = ankle + turned(turn, (0, shape.ball_height - shape.ankle, shape.ball))
        ball[:, ::2] += _against_sliding(sole, still)
        ball[:, 1] += np.maximum(rise + _bridged(-low - rise, still), size * _clearance(still) - low)
        works.append(Footwork(ball, turn, _toes_up(shape, ball, toes)))
    return works, rise


def _sole(shape: FootShape, ankle: Floats, turn: Floats) -> Floats:
    """(F, 2, 3): the heel, and the ground under the ball, about whose joint the foot rolls."""
    heel = ankle + turned(turn, (0, -shape.ankle, -shape.heel))
    ball = ankle + turned(turn, (0, shape.ball_height - shape.ankle, shape.ball)) - UP * shape.ball_height
    return np.stack([heel, ball], axis=1)


def _speeds(points: Floats, rate: float) -> Floats:
    velocities = (
        scipy.ndimage.gaussian_filter1d(np.gradient(points, axis=0), rate / 40, axis=0, mode="nearest") * rate
    )
    speeds: Floats = np.linalg.norm(velocities, axis=-1)
    return speeds


def _levelled(
    shape: FootShape, size: float, rate: float, ankle: Floats, turn: Floats, toes: Floats
) -> tuple[Floats, Floats]:
    """A rest pose may hold the feet tilted. They are flat when heel and ball are both at rest and low."""
    still = _speeds(_sole(shape, ankle, turn), rate).max(axis=1) < FLAT_SPEED * size
    still &= ankle[:, 1] < ankle[:, 1].min() + 0.4 * PLANTED_HEIGHT * size
    if still.sum() < BRIEFEST:
        return turn, toes
    up = unit(np.median(turned(turn[still] * (-1, -1, -1, 1), UP), axis=0))
    if up[1] < math.cos(MOST_ASKEW):
        return turn, toes
    return compose_all(turn, arcs(UP, up)), compose_all(toes, arcs(UP, up))


def _contacts(speeds: Floats, heights: Floats) -> Bools:
    """From (F, 2) values of heel and ball. One that has begun goes on through a brief skid."""
    low, speed = heights.min(axis=1) < PLANTED_HEIGHT, speeds.min(axis=1)
    planted = scipy.ndimage.binary_dilation(
        low & (speed < PLANTED_SPEED), iterations=BRIEFEST, mask=speed < SKID_SPEED
    )
    padded, brief = np.pad(planted, 2 * BRIEFEST, mode="edge"), np.ones(BRIEFEST, bool)
    tidy: Bools = scipy.ndimage.binary_opening(scipy.ndimage.binary_closing(padded, brief), brief)[
        2 * BRIEFEST : -2 * BRIEFEST
    ]
    return tidy


def _flattened(turn: Floats, toes: Floats, planted: Bools) -> tuple[Floats, Floats]:
    """A planted foot that is nearly flat is made so, since a recording trembles."""
    up = turned(turn, UP)
    tilt = np.arccos(np.clip(up[:, 1], -1, 1))
    share = np.interp(tilt, NEARLY_FLAT, (1, 0)) * scipy.ndimage.gaussian_filter1d(
        planted.astype(float), 1, mode="nearest"
    )
    righting = arcs(up, unit(up + (UP - up) * share[:, None]))
    return compose_all(righting, turn), compose_all(righting, toes)


def _bridged(values: Floats, known: Bools) -> Floats:
    """The known ones, with straight lines between them."""
    frames = np.arange(len(values))
    return np.interp(frames, frames[known], values[known]) if known.any() else np.zeros(len(values))


def _clearance(planted: Bools) -> Floats:
    """A foot that is about to land, or has just left, is kept from scraping the ground."""
    frames = scipy.ndimage.distance_transform_edt(~planted) if planted.any() else np.zeros(len(planted))
    heights: Floats = np.interp(frames, (0, 3, 6, 12), (0, CLEARANCE, CLEARANCE, 0))
    return heights


def _against_sliding(sole: Floats, planted: Bools) -> Floats:
    """(F, 2) shifts on the map that hold the lower of heel and ball still through each contact."""
    pivots = (sole[1:, 0, 1] > sole[1:, 1, 1] - 1e-3).astype(int)
    slips = np.diff(sole, axis=0)[np.arange(len(pivots)), pivots][:, ::2]
    shifts = -np.concatenate([np.zeros((1, 2)), np.cumsum(slips, axis=0)])
    edges = np.flatnonzero(np.diff(planted, prepend=False, append=False))
    for first, end in edges.reshape(-1, 2):
        shifts[first:end] -= shifts[first:end].mean(axis=0)
    return np.stack([_bridged(column, planted) for column in shifts.T], axis=1)


def _toes_up(shape: FootShape, ball: Floats, toes: Floats) -> Floats:
    """Bends them as far as keeps their tips out of the ground."""
    length = max(shape.tip - shape.ball, 0.01)
    lowest = np.arcsin(np.clip((shape.ball_height - ball[:, 1]) / length, -1, 0))
    pitch = np.arcsin(np.clip(turned(toes, (0.0, 0.0, 1.0))[:, 1], -1, 1))
    return compose_all(toes, about(0, -np.maximum(lowest - pitch, 0)))
