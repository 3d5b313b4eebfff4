"""Chooses where the next foot goes. Distances are for a leg of usual length."""

import math
from typing import NamedTuple

from vrguide.body.curves import ease, mix
from vrguide.body.footing import Footprint, banked, foothold, left_of, moved
from vrguide.body.skeleton import Skeleton
from vrguide.body.surroundings import Surroundings
from vrguide.space import ORIGIN, Point

FULL_STEP = 0.65
SHORT_STEP = 0.18
EASY_RISE = 0.2  # from one foot to the other; two treads at once are avoided
RISE_COST = 5.0
SEARCH_SPACING = 0.025
NUDGES = (0.0, -0.03, 0.03, -0.06, 0.06, -0.09, 0.09, -0.13, 0.13, -0.17, 0.17)

STANDING_WIDTH, WALKING_WIDTH, LEAST_WIDTH = 0.115, 0.075, 0.06  # from the middle to an ankle
ANKLES_BEHIND = 0.045
TOE_OUT = math.radians(8)


class Support(NamedTuple):
    """Where the step before left him."""

    waypoint: Point
    heading: float
    foot: Footprint  # that stays


class Placer:
    def __init__(self, skeleton: Skeleton, surroundings: Surroundings) -> None:
        self._skeleton, self._surroundings = skeleton, surroundings
        self._felt = (ORIGIN, math.nan), (Footprint(ORIGIN, 0.0), 0.0)  # the last foothold, and where

    def stand(self, side: float, waypoint: Point, heading: float) -> Footprint:
        return self._settle(side, waypoint, heading, STANDING_WIDTH, None)

    def step(
        self, other: Support, side: float, course: float, distance: float, heading: float
    ) -> tuple[Point, Footprint]:
        """The longest step, up to `distance`, that has a good foothold."""
        ground, size = self._surroundings.ground, self._skeleton.size
        width = mix(STANDING_WIDTH, WALKING_WIDTH, ease(distance / size / FULL_STEP * 1.5))
        start, east, south = other.waypoint, distance * math.sin(course), distance * math.cos(course)
        end = ground.slide(start, east, south) if distance else start
        least, best, shortened = math.inf, 0.0, 0.0
        while shortened < least and distance - shortened >= SHORT_STEP * size:
            share = shortened / distance
            short = mix(end[0], start[0], share), mix(end[1], start[1], share), mix(end[2], start[2], share)
            near = self._beside(side, short, heading, width, other)
            footprint, cost = self._foothold(near, heading + side * TOE_OUT)
            cost += shortened + RISE_COST * max(
                abs(footprint.at[1] - other.foot.at[1]) - EASY_RISE * size, 0.0
            )
            if cost < least:
                least, best = cost, share
            shortened += SEARCH_SPACING
        waypoint = ground.slide(start, east * (1 - best), south * (1 - best)) if best else end
        return waypoint, self._settle(side, waypoint, heading, width, other)

    def _settle(
        self, side: float, waypoint: Point, heading: float, width: float, other: Support | None
    ) -> Footprint:
        """The print beside a waypoint, moved a little forward or back if that keeps it off an edge."""
        near, yaw = self._beside(side, waypoint, heading, width, other), heading + side * TOE_OUT
        least, best = math.inf, Footprint(near, yaw)
        for nudge in NUDGES:
            if abs(nudge) >= least:
                break
            footprint, cost = self._foothold(moved(near, heading, nudge), yaw)
            cost += abs(nudge) + RISE_COST * max(abs(footprint.at[1] - waypoint[1]) - EASY_RISE, 0.0)
            if cost < least:
                least, best = cost, footprint
        return banked(self._surroundings.ground, self._skeleton.foot, best)

    def _foothold(self, near: Point, yaw: float) -> tuple[Footprint, float]:
        """Most steps settle on the place that they tried first."""
        if self._felt[0] != (near, yaw):
            self._felt = (near, yaw), foothold(self._surroundings.ground, self._skeleton.foot, near, yaw)
        return self._felt[1]

    def _beside(
        self, side: float, waypoint: Point, heading: float, width: float, other: Support | None
    ) -> Point:
        size = self._skeleton.size
        near = moved(waypoint, heading, -ANKLES_BEHIND * size, side * width * size)
        if other is None:
            return near
        between = (heading + other.heading) / 2
        crossing = 2 * LEAST_WIDTH * size - side * left_of(other.foot.at, between, near)
        return moved(near, between, 0.0, side * max(crossing, 0.0))
