"""Shortest ways over the walkable grid."""

import heapq
import math

import numpy as np

from vrguide.compiled import compiled
from vrguide.nav.grid import LINK_LENGTHS, ROOMY
from vrguide.nav.spans import CELL, CLIMB
from vrguide.space import Floats, Ints

STEP_FREE_RISE = 0.09  # metres from one cell to the next; any stair's riser is higher
COMFORTABLE = 0.9  # people keep this far from walls where they can
_WALL_AVERSION = 3.0  # extra cost of a metre walked, for each metre nearer than that


def highest_rise(step_free: bool) -> float:
    return STEP_FREE_RISE if step_free else CLIMB


@compiled
def regions_of(points: Floats, links: Ints, clearance: Floats, rise: float) -> Ints:
    """Nodes that can be reached from each other have one number. Those with no room to stand have -1."""
    regions, waiting = np.full(len(points), -1, np.int32), np.empty(len(points), np.int32)
    for seed in range(len(points)):
        count = 0
        if regions[seed] < 0 and clearance[seed] >= ROOMY:
            regions[seed], waiting[0], count = seed, seed, 1
        while count:
            count -= 1
            node = waiting[count]
            for side in range(8):
                other = links[node, side]
                if other < 0 or regions[other] >= 0 or clearance[other] < ROOMY:
                    continue
                if abs(points[other, 1] - points[node, 1]) <= rise:
                    regions[other], waiting[count] = seed, other
                    count += 1
    return regions


@compiled
def nearest_among(
    points: Floats, regions: Ints, region: int, spans: Ints, x: float, y: float, z: float
) -> int:
    """Of the nodes in the (S, 2) ranges that are in `region`, or in any if that is -1. -1 if none is."""
    best, least = -1, math.inf
    for span in range(len(spans)):
        for node in range(spans[span, 0], spans[span, 1]):
            if regions[node] >= 0 and (region < 0 or regions[node] == region):
                away = (points[node, 0] - x) ** 2 + (points[node, 1] - y) ** 2 + (points[node, 2] - z) ** 2
                if away < least:
                    best, least = node, away
    return best


@compiled
def explore(
    points: Floats,
    links: Ints,
    clearance: Floats,
    landmarks: Floats,
    costs: Floats,
    before: Ints,
    start: int,
    goal: int,
    rise: float,
    limit: float,
    eagerness: float,
) -> tuple[Ints, Floats]:
    """A* to `goal`, or Dijkstra to everywhere if it is -1. Gives the nodes that it settled, and their costs.

    What is left of a way is at least the difference of its ends' costs from any of the (N, L) `landmarks`
    (Goldberg and Harrelson, 2005). `costs` is scratch space, found and left infinite. `before` is given the
    node before each.
    """
    settled, paid = np.empty(len(points), np.int32), np.empty(len(points))
    costs[start], before[start], count = 0.0, -1, 0
    frontier = [(0.0, start)]
    while frontier:
        promise, node = heapq.heappop(frontier)
        so_far = costs[node]
        if promise > limit:
            costs[node] = math.inf
            break
        if so_far < 0:
            continue
        settled[count], paid[count], costs[node] = node, so_far, -1.0  # no later way to it counts
        count += 1
        if node == goal:
            break
        for side in range(8):
            other = np.int64(links[node, side])
            if other < 0 or clearance[other] < ROOMY or abs(points[other, 1] - points[node, 1]) > rise:
                continue
            cost = so_far + LINK_LENGTHS[side] * (1 + _WALL_AVERSION * max(COMFORTABLE - clearance[other], 0))
            if cost >= costs[other]:
                continue
            costs[other], before[other], left = cost, node, 0.0
            if goal >= 0:
                east, south = abs(points[goal, 0] - points[other, 0]), abs(points[goal, 2] - points[other, 2])
                left = max(east, south) + 0.4143 * min(east, south)
                for mark in range(landmarks.shape[1]):
                    left = max(left, abs(landmarks[goal, mark] - landmarks[other, mark]))
            heapq.heappush(frontier, (cost + eagerness * left, other))  # type: ignore[misc]
    for index in range(count):
        costs[settled[index]] = math.inf
    for entry in frontier:
        costs[entry[1]] = math.inf
    return settled[:count], paid[:count]


@compiled
def _in_sight(
    points: Floats, links: Ints, clearance: Floats, start: int, end: int, room: float, rise: float
) -> bool:
    """Whether the straight line between two nodes keeps `room` from all walls."""
    east, south = (
        round((points[end, 0] - points[start, 0]) / CELL),
        round((points[end, 2] - points[start, 2]) / CELL),
    )
    across, down = abs(east), abs(south)
    node, gone_across, gone_down = start, 0, 0
    while gone_across < across or gone_down < down:
        if (1 + 2 * gone_across) * down < (1 + 2 * gone_down) * across:
            other = links[node, 0 if east > 0 else 1]
            gone_across += 1
        else:
            other = links[node, 2 if south > 0 else 3]
            gone_down += 1
        if other < 0 or clearance[other] < room or abs(points[other, 1] - points[node, 1]) > rise:
            return False
        node = other
    return bool(node == end)


@compiled
def straighten(points: Floats, links: Ints, clearance: Floats, before: Ints, goal: int, rise: float) -> Ints:
    """The corners of the way to `goal`, last first. A short cut is no tighter than what it replaces."""
    corners = np.empty(len(points) + 1, dtype=np.int64)
    corners[0], count = goal, 1
    node, room = goal, min(clearance[goal], COMFORTABLE)
    while before[node] >= 0:
        ahead = int(before[node])
        room = min(room, clearance[ahead])
        wanted = max(room - 0.12, ROOMY)
        if node != corners[count - 1] and not _in_sight(
            points, links, clearance, corners[count - 1], ahead, wanted, rise
        ):
            corners[count] = node
            count += 1
            room = min(clearance[node], clearance[ahead], COMFORTABLE)
        node = ahead
    corners[count] = node
    return corners[: count + 1]
