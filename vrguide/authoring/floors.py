"""Which of a model's level surfaces visitors are meant to walk on: the floor, and not the roof."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_matrix, csgraph

from vrguide.nav.grid import ROOMY, Grid, bake
from vrguide.nav.spans import CELL, CLIMB, find_floors
from vrguide.site.survey import Outline
from vrguide.space import Bools, Floats, Ints, Point, as_point

_LEAST_AREA = 2.0  # square metres on which two people can stand
_REACH = 120.0  # metres from the middle, where no place is known
_MARGIN = 60.0  # round the places that are known
_WIDEST = 300.0  # a quarter of what can be baked: a model in the wrong unit must not take minutes
_UNLIKELY = 0.05  # what a roof, or the inside of a solid, counts for
_ROOF_SHARE = 0.2  # of a surface, that lies over other ground; eaves and walls take much of the rest
_IN_REACH = 4.0  # metres from a thing
_MOST_ISLANDS = 30


def find_ground(corners: Floats, locations: Sequence[Point]) -> tuple[Point, Outline] | None:
    """A place on the best connected ground, and a boundary. `corners` (T, 3, 3) are the solid triangles."""
    if not len(corners):
        return None
    low, high = _box(corners, locations)
    grid = bake(corners, np.array(_outline(low, high)), None)
    islands = _islands(grid)
    sizes = np.bincount(islands[islands >= 0], minlength=1)
    standing = (islands >= 0) & (sizes[islands] * CELL**2 >= _LEAST_AREA)
    if not standing.any():
        return None
    worth = np.bincount(islands[standing], _likelihood(grid, islands, standing, corners)[standing])
    likely = [island for island in np.argsort(-worth)[:_MOST_ISLANDS] if worth[island] > 0]

    def merit(island: int) -> float:
        """Being beside the things outweighs size."""
        points = grid.points[islands == island]
        beside = [_beside(points[:: len(points) // 20_000 + 1], each) for each in locations]
        return math.log(worth[island]) + 8 * float(np.mean(beside or [0]))

    chosen = np.flatnonzero(islands == max(likely, key=merit))
    flat = grid.points[standing][:, ::2]
    boundary = _outline(np.floor(flat.min(axis=0)) - 2, np.ceil(flat.max(axis=0)) + 2)
    return as_point(np.round(grid.points[chosen[grid.clearance[chosen].argmax()]], 2)), boundary


def _box(corners: Floats, locations: Sequence[Point]) -> tuple[Floats, Floats]:
    """What is worth searching, in whole metres so that the cells are those of the later baking."""
    flat = corners[:, :, ::2].reshape(-1, 2)
    low, high = flat.min(axis=0) - 1.0, flat.max(axis=0) + 1.0
    known = np.array([(x, z) for x, _, z in locations]).reshape(-1, 2)
    known = known[((known > low - _MARGIN) & (known < high + _MARGIN)).all(axis=1)]
    middle = np.median(known if len(known) else flat, axis=0)
    if len(known) and np.ptp(known, axis=0).max() > _WIDEST:  # half way between them may be none
        middle = known[np.linalg.norm(known - middle, axis=1).argmin()]
    wanted = np.r_[known - _MARGIN, known + _MARGIN, [middle - _REACH, middle + _REACH]]
    low = np.max([low, wanted.min(axis=0), middle - _WIDEST / 2], axis=0)
    high = np.min([high, wanted.max(axis=0), middle + _WIDEST / 2], axis=0)
    return np.floor(low), np.ceil(high)


def _outline(low: Floats, high: Floats) -> Outline:
    (west, north), (east, south) = low.tolist(), high.tolist()
    return (west, north), (east, north), (east, south), (west, south)


def _islands(grid: Grid) -> Ints:
    """A number for each node, equal where there is a way between them; -1 where there is no room."""
    roomy = np.r_[grid.clearance >= ROOMY, False]
    node, side = np.nonzero(roomy[:-1, None] & roomy[grid.links[:, :4]])
    joined = coo_matrix((np.ones(len(node), bool), (node, grid.links[node, side])), (len(grid.points),) * 2)
    return np.where(roomy[:-1], csgraph.connected_components(joined, directed=False)[1], -1)


def _likelihood(grid: Grid, islands: Ints, standing: Bools, corners: Floats) -> Floats:
    """Of two surfaces, one over the other, the upper is a roof; unless the lower is a plinth's underside."""
    nodes = np.flatnonzero(standing)
    stacked = grid.cells[nodes[1:]] == grid.cells[nodes[:-1]]
    lower, upper = nodes[:-1][stacked], nodes[1:][stacked]
    likelihood = np.ones(len(grid.points))
    if len(lower):
        built_on = corners[:, :, 1].max() - grid.points[upper, 1] > 1.0
        buried = built_on & ~_faces_up(grid, lower, corners)
        likelihood[lower[buried]] = _UNLIKELY
        sizes = np.bincount(islands[nodes])
        covering = np.bincount(
            islands[upper[~buried & (islands[upper] != islands[lower])]], minlength=len(sizes)
        )
        likelihood[np.isin(islands, np.flatnonzero(covering > _ROOF_SHARE * sizes))] = _UNLIKELY
    return likelihood


def _faces_up(grid: Grid, nodes: Ints, corners: Floats) -> Bools:
    upwards = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 0
    if not upwards.any():
        return np.zeros(len(nodes), bool)
    floors = find_floors(corners[upwards], *grid.origin.tolist(), *grid.size.tolist())
    span = 1e6  # more than any height, so that one number orders cells and heights
    wanted, found = grid.cells[nodes] * span + grid.points[nodes, 1], floors.cells * span + floors.heights
    return np.asarray(np.searchsorted(found, wanted + CLIMB) > np.searchsorted(found, wanted - CLIMB))


def _beside(points: Floats, location: Point) -> float:
    """1 if one can stand by it, and less from further off. Things are above their floor, not under it."""
    offsets = location - points
    below = np.maximum(-offsets[:, 1] - 0.3, 0)
    away = np.hypot(offsets[:, 0], offsets[:, 2]) + 10 * below + np.maximum(offsets[:, 1] - 2.5, 0)
    return float(_IN_REACH / max(away.min(), _IN_REACH))
