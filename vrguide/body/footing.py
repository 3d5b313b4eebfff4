"""Where a foot can be put down: flat on a slope, or on one tread of a stair."""

import math
from typing import NamedTuple

from vrguide.body.curves import clamp
from vrguide.body.skeleton import FootShape
from vrguide.body.solver import Foot
from vrguide.compiled import portable
from vrguide.nav.ground import Ground
from vrguide.space import Point

EVEN = 0.015  # metres: smaller bumps under a sole are not felt
STEEPEST = 0.7  # rise over run of a slope that a foot lies flat on
# What it costs to have nothing under the heel, the ankle, the ball and the tip, in metres of lost stride.
OVERHANG_COSTS = (0.1, 0.4, 1.0, 0.04)
TOE_ROOM = 0.015
HALF_WIDTH = 0.35  # of a sole, in lengths from the ankle to the ball
MOST_BANK = math.radians(22)  # about as far as an ankle rolls


class Footprint(NamedTuple):
    at: Point  # on the ground under the ankle
    yaw: float
    slope: float = 0.0  # positive downhill
    bank: float = 0.0  # positive where the ground rises to the left

    def rolled(self, shape: FootShape, roll: float) -> Foot:
        """The foot with its heel raised about the ball or, for a negative roll, its toes about the heel."""
        at, yaw, slope, bank = self
        ahead, up = (shape.ball, shape.ball_height) if roll > 0 else (-shape.heel, 0.0)
        pivot_ahead, pivot_up = pitched(ahead, up, slope) if slope else (ahead, up)
        ankle_ahead, ankle_up = pitched(-ahead, shape.ankle - up, slope + roll)
        left, up = pitched(0.0, pivot_up + ankle_up, -bank) if bank else (0.0, pivot_up + ankle_up)
        x, y, z = moved(at, yaw, pivot_ahead + ankle_ahead, left)
        return Foot((x, y + up, z), yaw, slope + roll, slope if roll > 0 else slope + roll, bank)


@portable
def pitched(ahead: float, up: float, pitch: float) -> tuple[float, float]:
    sine, cosine = math.sin(pitch), math.cos(pitch)
    return ahead * cosine + up * sine, up * cosine - ahead * sine


@portable
def moved(point: Point, yaw: float, ahead: float, left: float = 0.0) -> Point:
    sine, cosine = math.sin(yaw), math.cos(yaw)
    return point[0] + ahead * sine + left * cosine, point[1], point[2] + ahead * cosine - left * sine


def left_of(origin: Point, yaw: float, point: Point) -> float:
    """How far `point` is to the left of someone at `origin` who faces `yaw`."""
    return (point[0] - origin[0]) * math.cos(yaw) - (point[2] - origin[2]) * math.sin(yaw)


def foothold(ground: Ground, shape: FootShape, near: Point, yaw: float) -> tuple[Footprint, float]:
    """The print of a foot put down at `near`, which never sinks in, and the cost of what overhangs."""
    places = (-shape.heel, 0.0, shape.ball, shape.tip + TOE_ROOM)
    (x, y, z), east, south = near, math.sin(yaw), math.cos(yaw)
    found = [ground.height((x + ahead * east, y, z + ahead * south)) for ahead in places]
    heights = [height for height in found if height is not None]
    if len(heights) == len(places):
        rise = (heights[-1] - heights[0]) / (places[-1] - places[0])
        levels = [height - rise * ahead for height, ahead in zip(heights, places, strict=True)]
        if max(levels) - min(levels) < EVEN and abs(rise) < STEEPEST:
            return Footprint((near[0], max(levels), near[2]), yaw, -math.atan(rise)), 0.0
    top = max(heights, default=near[1])
    costs = zip(OVERHANG_COSTS, found, strict=True)
    overhang = sum(cost for cost, height in costs if height is None or height < top - EVEN)
    return Footprint((near[0], top, near[2]), yaw), overhang


def banked(ground: Ground, shape: FootShape, footprint: Footprint) -> Footprint:
    """The print rolled to a cross slope. Beside an edge, such as a tread's, it stays level."""
    half = HALF_WIDTH * shape.ball
    left, middle, right = (
        ground.height(moved(footprint.at, footprint.yaw, shape.ball / 2, side * half)) for side in (1, 0, -1)
    )
    if left is None or middle is None or right is None or abs(left + right - 2 * middle) > EVEN / 2:
        return footprint
    return footprint._replace(bank=clamp(math.atan2(left - right, 2 * half), -MOST_BANK, MOST_BANK))
