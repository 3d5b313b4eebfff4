"""What a scan needs before one can walk in it: no stray pieces, no small holes, and a calm floor."""

from dataclasses import replace

import numpy as np

from vrguide.assets.model import Primitive
from vrguide.assets.simplify import reduced, simplified
from vrguide.authoring.scans.source import with_triangles
from vrguide.authoring.scans.welding import clustered, components, crossed, equal_rows, welded
from vrguide.space import Bools, Floats, Ints, unit

WIDEST_HOLE = 1.5  # metres. A wider one may be a stairwell or a well, and is left for people to walk round
_GRAIN = 0.12  # metres: collision averages over this, which is more than a scan's noise and less than a tread
_LOWEST_STEP = 0.1
_COLLISION_ERRORS = (0.005, 0.01, 0.02)
_MOST_COLLIDING = 200_000
_TOUCHING = 0.15
_SPECK = 0.6  # metres across: a loose piece below this is no obstacle
_BODY = 0.98  # the share of the surface, in its largest pieces, that is surely the site
_MARGIN = 5.0  # metres round the site, or its own size if that is more, beyond which a piece has strayed
_LEVEL = 0.7  # the least upward share of a floor's normal


def loose_pieces(shape: Primitive, *, scanned: bool) -> tuple[Bools, Bools]:
    """For each triangle: whether it has strayed far from the site, and whether it is in a floating speck.

    A scan's pieces count by their triangles, since a piece of sky that it took for a surface may be huge.
    """
    coarse = clustered(shape, _TOUCHING)
    edges = np.concatenate([coarse.triangles[:, :2], coarse.triangles[:, 1:]])
    labels = components(edges[edges[:, 0] != edges[:, 1]], len(coarse.positions))
    pieces = labels[coarse.triangles[:, 0]]
    areas = np.bincount(pieces, None if scanned else np.linalg.norm(crossed(shape), axis=1), labels.max() + 1)
    lows, highs = _boxes(coarse.positions, labels)
    order = np.argsort(-areas)
    body = order[: np.searchsorted(np.cumsum(areas[order]), _BODY * areas.sum()) + 1]
    low, high = lows[body].min(axis=0), highs[body].max(axis=0)
    margin = max(_MARGIN, (high - low).max())
    strays = ((lows > high + margin) | (highs < low - margin)).any(axis=1)
    specks = (highs - lows).max(axis=1) < _SPECK
    specks[body] = False
    return strays[pieces], specks[pieces]


def floor_patches(shape: Primitive) -> tuple[Ints, Ints]:
    """The rims of small holes in level ground: edges (E, 2) of `shape`, and each one's hole."""
    firsts, spots = equal_rows(shape.positions)
    sides = np.stack([shape.triangles, np.roll(shape.triangles, -1, axis=1)], axis=2).reshape(-1, 2)
    ends = np.sort(spots[sides], axis=1).astype(np.int64)
    _, once, uses = np.unique(ends[:, 0] * len(firsts) + ends[:, 1], return_index=True, return_counts=True)
    rim = once[uses == 1]
    if not len(rim):
        return sides[rim], rim
    holes = np.unique(components(ends[rim], len(firsts))[ends[rim, 0]], return_inverse=True)[1]
    start, end = shape.positions[sides[rim, 0]], shape.positions[sides[rim, 1]]
    lows, highs = _boxes(np.concatenate([start, end]), np.tile(holes, 2))
    size = highs - lows
    normals = unit(crossed(replace(shape, triangles=shape.triangles[rim // 3])))
    # The patch must lie across each edge from its triangle: the outline of an island is no hole.
    patches = np.cross((lows + highs)[holes] / 2 - start, end - start)
    agreeing = np.bincount(holes, np.einsum("ij,ij->i", patches, normals))
    outward = agreeing > 0.4 * np.bincount(holes, np.linalg.norm(patches, axis=1))
    level = np.bincount(holes, np.abs(patches[:, 1])) > _LEVEL * np.bincount(
        holes, np.linalg.norm(patches, axis=1)
    )
    wanted = (outward & level & (size.max(axis=1) <= WIDEST_HOLE))[holes]
    return sides[rim[wanted]], np.unique(holes[wanted], return_inverse=True)[1]


def patch_over(positions: Floats, colours: Floats, holes: Ints) -> Primitive:
    """A fan over each hole, from its edges' ends (E, 2, 3) and their colours (E, 2, 4)."""

    def with_middles(values: Floats) -> Floats:
        sums = np.stack([np.bincount(holes, column) for column in values.mean(axis=1).T], axis=1)
        return np.concatenate([values.reshape(len(values) * 2, -1), sums / np.bincount(holes)[:, None]])

    starts = np.arange(len(holes)) * 2
    triangles = np.c_[starts + 1, starts, 2 * len(holes) + holes]
    return Primitive(with_middles(positions), triangles, colours=with_middles(colours).astype(np.float32))


def collision_shape(shape: Primitive) -> Primitive:
    """Smooth, without cracks, and light. Noise makes a floor's own triangles too steep to walk on."""
    coarse = clustered(shape, _GRAIN)
    points, triangles = coarse.positions, coarse.triangles
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    triangles = triangles[equal_rows(np.sort(triangles, axis=1))[0]]
    points[:, 1] = _calmed_heights(points, triangles)
    plain = np.zeros((len(points), 0))
    if len(triangles):
        *_, triangles = simplified(points, triangles, plain, np.ones(len(points)), _COLLISION_ERRORS)
        *_, triangles = reduced(points, triangles, plain, _MOST_COLLIDING)
    return welded(with_triangles(coarse, triangles))


def _calmed_heights(points: Floats, triangles: Ints) -> Floats:
    """Each the mean of its near neighbours', but not of those across a step."""
    ahead = np.roll(triangles, 1, axis=1).ravel()
    here, there = np.r_[triangles.ravel(), ahead], np.r_[ahead, triangles.ravel()]
    apart = np.abs(points[here] - points[there])
    near = (apart[:, 1] < _LOWEST_STEP) & (apart.max(axis=1) < 2.5 * _GRAIN)
    here, there, heights = here[near], there[near], points[:, 1]
    counts = np.bincount(here, minlength=len(points))
    for _ in range(2):
        heights = (2 * heights + np.bincount(here, heights[there], len(points))) / (2 + counts)
    return heights


def _boxes(points: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """The least and greatest corner for each label, all of which must be in use."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    return np.minimum.reduceat(points[order], starts), np.maximum.reduceat(points[order], starts)
