"""The layered grid of walkable ground, and its baking. One cell may hold several nodes, one above another."""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.nav.spans import CELL, CLIMB, HEADROOM, Floors, find_floors
from vrguide.space import Bools, Floats, Ints, Point

FORMAT = "walkable grid 1"
RADIUS = 0.3  # of a walker
ROOMY = RADIUS + 0.03  # routes keep a little further off than collision does
MOST_CELLS = 9_000_000  # 600 m by 600 m

# A node's links as (east, south) in cells: the four sides, then the four corners.
NEIGHBOURS = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1))
LINK_LENGTHS = np.hypot(*np.transpose(NEIGHBOURS)) * CELL
_FAR_FROM_WALLS = 1.4
_CELL_SPAN = 1e6  # metres: more than any height


@dataclass(frozen=True, slots=True, eq=False)
class Grid:
    origin: Floats  # (2,) x and z of the north-west corner
    size: Ints  # (2,) columns and rows
    cells: Ints  # (N,) ascending: row * columns + column
    points: Floats  # (N, 3) the middle of each node
    links: Ints  # (N, 8) the node towards each of NEIGHBOURS, or -1
    clearance: Floats  # (N,) metres to the nearest wall or edge, smoothed

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        for array in (self.origin, self.size, self.cells, self.points, self.links, self.clearance):
            np.save(file, array)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Grid":
        file = io.BytesIO(data)
        return cls(*(np.load(file) for _ in range(6)))


def grid_size(boundary: Floats) -> tuple[int, int]:
    columns, rows = np.ceil(np.ptp(boundary, axis=0) / CELL)
    return int(columns), int(rows)


def bake(
    corners: Floats,
    boundary: Floats,
    start: Point | None,
    holes: Sequence[Floats] = (),
    real: Floats | None = None,
) -> Grid:
    """The ground inside `boundary` (K, 2) and outside all `holes` that can be reached from `start`.

    `corners` is (T, 3, 3): the solid triangles. If only some of them are `real`, only those bear a walker.
    With no `start`, every floor is kept: roofs and closed rooms too.
    """
    origin, (columns, rows) = boundary.min(axis=0), grid_size(boundary)
    floors = find_floors(corners, origin[0], origin[1], columns, rows)
    row, column = np.divmod(floors.cells, max(columns, 1))
    points = np.c_[origin[0] + (column + 0.5) * CELL, floors.heights, origin[1] + (row + 0.5) * CELL]
    allowed = _inside(points[:, ::2], boundary)
    for hole in holes:
        allowed &= ~_inside(points[:, ::2], hole)
    if real is not None:
        allowed &= _borne(floors, find_floors(real, origin[0], origin[1], columns, rows))
    links = _link(floors, columns, allowed)
    clearance = _clearance(links)
    kept = allowed if start is None else _reachable(points, links, clearance, start)
    renumbered = np.r_[np.where(kept, np.cumsum(kept) - 1, -1), -1].astype(np.int32)
    size = np.array([columns, rows])
    return Grid(origin, size, floors.cells[kept], points[kept], renumbered[links[kept]], clearance[kept])


def _inside(places: Floats, polygon: Floats) -> Bools:
    odd = np.zeros(len(places), dtype=bool)
    for (x0, z0), (x1, z1) in zip(polygon, np.roll(polygon, -1, axis=0), strict=True):
        if z0 != z1:
            crossing = x0 + (places[:, 1] - z0) * (x1 - x0) / (z1 - z0)
            odd ^= ((z0 > places[:, 1]) != (z1 > places[:, 1])) & (places[:, 0] < crossing)
    return odd


def _borne(floors: Floors, real: Floors) -> Bools:
    """Which floors have a real one within a step of them."""
    # One number for cell and height keeps their order, so that one search finds the neighbours.
    wanted, found = (f.cells * _CELL_SPAN + f.heights for f in (floors, real))
    borne: Bools = np.searchsorted(found, wanted + CLIMB) > np.searchsorted(found, wanted - CLIMB)
    return borne


def _link(floors: Floors, columns: int, allowed: Bools) -> Ints:
    count = len(floors.cells)
    links = np.full((count + 1, 8), -1, dtype=np.int32)  # the spare row lets -1 lead to -1
    column = floors.cells % max(columns, 1)
    for side, (east, south) in enumerate(NEIGHBOURS[:4]):
        beside = floors.cells + south * columns + east
        other, end = np.searchsorted(floors.cells, beside), np.searchsorted(floors.cells, beside, "right")
        node = np.flatnonzero(allowed & (column + east >= 0) & (column + east < columns) & (other < end))
        while len(node):  # once for each storey
            here, there = floors.heights[node], floors.heights[other[node]]
            gap = np.minimum(floors.ceilings[node], floors.ceilings[other[node]]) - np.maximum(here, there)
            joined = node[(np.abs(here - there) <= CLIMB) & (gap >= HEADROOM) & allowed[other[node]]]
            links[joined, side] = other[joined]
            other[node] += 1
            node = node[other[node] < end[node]]
    for corner, (east, south) in enumerate(NEIGHBOURS[4:], start=4):
        across, down = NEIGHBOURS.index((east, 0)), NEIGHBOURS.index((0, south))
        one_way, other_way = links[links[:, across], down], links[links[:, down], across]
        links[:, corner] = np.where(one_way == other_way, one_way, -1)
    return links[:count]


def _clearance(links: Ints) -> Floats:
    # A wall lies somewhere in the first blocked cell, so on average a whole cell from the last free one.
    distance = np.r_[np.full(len(links), _FAR_FROM_WALLS), 0.0]
    for _ in range(math.ceil(_FAR_FROM_WALLS / CELL)):
        distance[:-1] = np.minimum(distance[:-1], (distance[links] + LINK_LENGTHS).min(axis=1))
    # Smoothing turns the staircase outline of a slanting wall into a line that one can slide along.
    smoothed: Floats = np.minimum(distance[:-1], (distance[:-1] + distance[links].mean(axis=1)) / 2)
    return smoothed


def _reachable(points: Floats, links: Ints, clearance: Floats, start: Point) -> Bools:
    """The roomy nodes joined to `start`, and the rim of tight ones round them that collision needs."""
    from scipy.sparse import coo_matrix, csgraph  # late: only baking needs it

    roomy = np.r_[clearance >= ROOMY, False]
    distances = np.where(roomy[:-1], np.linalg.norm(points - start, axis=1), np.inf)
    if not (distances < 1.5).any():
        return np.zeros(len(points), dtype=bool)
    node, side = np.nonzero(roomy[:-1, None] & roomy[links])
    graph = coo_matrix((np.ones(len(node), dtype=bool), (node, links[node, side])), (len(points),) * 2)
    island = csgraph.connected_components(graph, directed=False)[1]
    kept: Bools = np.r_[island == island[distances.argmin()], False]
    for _ in range(2):
        kept[:-1] |= kept[links].any(axis=1) & ~roomy[:-1]
    return kept[:-1]
