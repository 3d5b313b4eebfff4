"""Proposes where people stand: within reach, in sight of the thing, and clear of one another's zones."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from vrguide.nav.baked import BakedGround
from vrguide.nav.grid import ROOMY
from vrguide.site.site import LEAST_INNER, ZONE_HEIGHT, Activation, Feature, Placement
from vrguide.space import Floats, Ints, Point, as_point, flat_distance, yaw_towards

EYE_HEIGHT = 1.55
OUTER_MARGIN = 3.0  # from a new zone's inner radius to its outer

_NEAREST_VIEW, _FARTHEST_VIEW = 2.7, 12.0  # metres from the thing; further back for one that is high up
_ROOM_INNER, _OPEN_INNER = 1.3, 2.5  # a zone's radius under a ceiling, and under the sky
_ZONE_GAP = 0.2
_TALKING_DISTANCE = 2.1
_GUIDE_ASIDE = math.radians(33)  # from her line of sight, so that she sees both him and the thing
_ELBOW_ROOM = 0.9
_ITS_OWN_SKIN = 0.5  # a point may lie this far inside the thing that it marks
_HIDDEN = 6.0  # the cost of not seeing, in metres from the best spot
_MOST_TRIED = 400  # spots, each with a ray
_MOST_SPOTS = 20_000
_CLOSE = 4.0  # metres; most things have ground this near, which spares a search of all of it
_FIRST_WALK = 6.0
_BETWEEN_STOPS = 7.0
_WAYS = [(math.sin(turn), math.cos(turn)) for turn in np.arange(16) * math.tau / 16]


def propose_feature(
    ground: BakedGround, name: str, location: Point, others: Iterable[Feature], start: Point | None = None
) -> Feature:
    """A feature for the thing at `location`. Its zone keeps clear of the `others`, and of the `start`."""
    zones = _zones(others, start)
    spots, cramped = _spots(ground, location)
    away, gaps = _flat(spots, location), _gaps(spots, zones)
    rise = np.abs(location[1] - spots[:, 1] - EYE_HEIGHT)
    wanted = np.clip(_NEAREST_VIEW + np.maximum(rise - 1, 0), None, _FARTHEST_VIEW)
    crowded = np.maximum(2 * _ROOM_INNER - LEAST_INNER - gaps, 0)
    ahead = (spots - location)[:, ::2] @ _front(ground, location) / np.maximum(away, 0.1)
    costs = np.abs(away - wanted) + rise + 3 * cramped + crowded / 2 - 3 * ahead
    costs += 100 * (gaps < LEAST_INNER + _ZONE_GAP)
    listener = _best(ground, spots, costs, lambda spot: _hidden(ground, spot, location))
    return _feature(ground, name, location, listener, zones)


def propose_anywhere(ground: BakedGround, name: str, others: Sequence[Feature], start: Point) -> Feature:
    """For a thing whose place nobody has given: a short walk on from the last of the `others`."""
    zones = _zones(others, start)
    last = others[-1].activations[0].position if others else start
    spots, cramped = _spots(ground, last)
    gaps = _gaps(spots, zones)
    costs = 0.2 * np.abs(np.linalg.norm(spots - last, axis=1) - _BETWEEN_STOPS) + 3 * cramped
    costs += 2 * np.abs(spots[:, 1] - last[1])  # no stairs for nothing
    costs += np.maximum(2 * _OPEN_INNER - gaps, 0) + 100 * (gaps < LEAST_INNER + _ZONE_GAP)
    listener = _best(ground, spots, costs, lambda spot: 0.0)
    return _feature(ground, name, _something_near(ground, listener), listener, zones)


def propose_start(ground: BakedGround, locations: Sequence[Point]) -> tuple[Placement, Placement]:
    """The visitor's and the guide's: face to face, a short walk from the first thing and beside none."""
    middle = as_point(np.median(ground.grid.points, axis=0))
    first = locations[0] if locations else middle
    spots, cramped = _spots(ground, first)
    costs = 0.3 * np.abs(np.linalg.norm(spots - first, axis=1) - _FIRST_WALK) + 6 * cramped
    for location in locations:
        costs += np.maximum(_NEAREST_VIEW + 2 - _flat(spots, location), 0)
    visitor = _best(ground, spots, costs, lambda spot: _hidden(ground, spot, first) / 4)
    guide = _guide_point(ground, visitor, first, _GUIDE_ASIDE / 2)
    return Placement(visitor, yaw_towards(visitor, guide)), Placement(guide, yaw_towards(guide, visitor))


def _feature(
    ground: BakedGround, name: str, location: Point, listener: Point, zones: Sequence[Activation]
) -> Feature:
    guide = _guide_point(ground, listener, location, _GUIDE_ASIDE)
    x, y, z = listener
    indoors = ground.ray((x, y + EYE_HEIGHT, z), (x, y + 15, z)) is not None
    gap = float(_gaps(np.array([listener]), zones)[0]) - _ZONE_GAP
    inner = min(_ROOM_INNER if indoors else _OPEN_INNER, gap, _room_within_walls(ground, listener))
    inner = max(math.floor(inner * 10) / 10, LEAST_INNER)
    outer = round(max(inner + OUTER_MARGIN, flat_distance(listener, guide) + 1), 1)
    return Feature(name, (Activation(listener, inner, outer),), (guide,), (location,))


def _guide_point(ground: BakedGround, listener: Point, location: Point, aside: float) -> Point:
    spots, cramped = _spots(ground, listener, reach=4.0)
    east, _, south = (spots - listener).T
    turn = np.abs((np.arctan2(east, south) - yaw_towards(listener, location) + math.pi) % math.tau - math.pi)
    costs = 2 * np.abs(_flat(spots, listener) - _TALKING_DISTANCE) + 2 * np.abs(turn - aside) + 2 * cramped
    costs += 3 * np.abs(spots[:, 1] - listener[1]) + 4 * np.maximum(1.3 - _flat(spots, location), 0)

    def unseen(spot: Point) -> float:
        detour = ground.distance(listener, spot, 12.0) > 2 * math.dist(listener, spot) + 1
        face = (listener[0], listener[1] + EYE_HEIGHT, listener[2])
        return 2 * _hidden(ground, spot, face) + _hidden(ground, spot, location) / 4 + _HIDDEN * detour

    return _best(ground, spots, costs, unseen)


def _zones(features: Iterable[Feature], start: Point | None) -> list[Activation]:
    """She starts in no zone, or the first story would cut the welcome short."""
    zones = [zone for feature in features for zone in feature.activations]
    return zones if start is None else [*zones, Activation(start, LEAST_INNER, LEAST_INNER)]


def _spots(ground: BakedGround, near: Point, reach: float = 25.0) -> tuple[Floats, Floats]:
    """Places to stand, up to `reach` beyond the nearest; and by how much each lacks elbow room."""
    grid = ground.grid
    nodes = _band(ground, near, reach + _CLOSE)
    away = _flat(grid.points[nodes], near)
    if away.min(initial=math.inf) > _CLOSE:
        nodes = _band(ground, near, math.inf)
        away = _flat(grid.points[nodes], near)
    nodes = nodes[away <= away.min() + reach]
    nodes = nodes[:: math.ceil(len(nodes) / _MOST_SPOTS)]
    return grid.points[nodes], np.maximum(_ELBOW_ROOM - grid.clearance[nodes], 0)


def _band(ground: BakedGround, near: Point, reach: float) -> Ints:
    """The roomy nodes within `reach` to the north and south. Nodes are in order of z."""
    points = ground.grid.points
    first, last = (bisect(points[:, 2], near[2] + way) for way in (-reach, reach))
    return first + np.flatnonzero(ground.grid.clearance[first:last] >= ROOMY)


def _best(ground: BakedGround, spots: Floats, costs: Floats, further_cost: Callable[[Point], float]) -> Point:
    """The further cost takes rays, so it is found only for spots that can still win."""
    order = np.argsort(costs, kind="stable")
    dense = order[: _MOST_TRIED // 2]
    hopeful = order[len(dense) : np.searchsorted(costs[order], costs[order[0]] + 3 * _HIDDEN)]
    least, best = math.inf, order[0]
    for at in (*dense, *hopeful[:: len(hopeful) // len(dense) + 1]):
        if costs[at] >= least:
            break
        if (cost := costs[at] + further_cost(as_point(spots[at]))) < least:
            least, best = cost, at
    rough = as_point(spots[best])
    return as_point(np.round(ground.nearest(rough) or rough, 2))


def _hidden(ground: BakedGround, feet: Point, thing: Point) -> float:
    hit = ground.ray((feet[0], feet[1] + EYE_HEIGHT, feet[2]), thing)
    if hit is None:
        return 0.0
    # What hides it from far in front is another thing. Close by, it is likely the thing's own side.
    depth = math.dist(hit, thing)
    return _HIDDEN * min(depth / _ITS_OWN_SKIN, 1.0) + min(depth, _HIDDEN) if depth > 0.05 else 0.0


def _front(ground: BakedGround, location: Point) -> Floats:
    """(2,): towards open space, as from a wall into the room. It is short where all sides are alike."""
    x, y, z = location
    hits = (ground.ray(location, (x + 5 * east, y, z + 5 * south)) for east, south in _WAYS)
    free = np.array([math.dist(hit, location) if hit else 5.0 for hit in hits])
    return np.asarray(free @ _WAYS / max(free.sum(), 10.0))


def _flat(spots: Floats, point: Point) -> Floats:
    return np.asarray(np.hypot(spots[:, 0] - point[0], spots[:, 2] - point[2]))


def _gaps(spots: Floats, zones: Sequence[Activation]) -> Floats:
    """From each spot to the rim of the nearest zone on its storey."""
    gaps = np.full(len(spots), math.inf)
    for zone in zones:
        level = np.abs(spots[:, 1] - zone.position[1]) < ZONE_HEIGHT + 0.1
        gaps = np.minimum(gaps, np.where(level, _flat(spots, zone.position) - zone.inner, math.inf))
    return gaps


def _room_within_walls(ground: BakedGround, listener: Point) -> float:
    """The radius up to which a zone takes in no ground that is a long way round."""
    grid = ground.grid
    near = _band(ground, listener, _OPEN_INNER + 1)
    away = np.linalg.norm(grid.points[near] - listener, axis=1)
    near, away = near[away < _OPEN_INNER + 1], away[away < _OPEN_INNER + 1]
    if not len(near):
        return LEAST_INNER
    here = int(near[away.argmin()])
    walks = ground.atlas.costs_from(here, step_free=False, limit=20.0)
    return float(away[walks[near] > 2 * away + 3].min(initial=math.inf)) - 0.3


def _something_near(ground: BakedGround, listener: Point) -> Point:
    """The nearest wall or thing that she can see whole, or else a point in the air."""
    x, y, z = listener
    level = y + 1.2
    hits = (ground.ray((x, level, z), (x + 6 * east, level, z + 6 * south)) for east, south in _WAYS)
    found = [hit for hit in hits if hit] or [(x, level, z - _NEAREST_VIEW)]
    return as_point(
        np.round(min(found, key=lambda hit: abs(flat_distance(hit, listener) - _NEAREST_VIEW)), 2)
    )
