"""Simplifies a mesh by collapsing edges onto existing vertices, so that every level shares one set of them.

The error is Garland and Heckbert's quadric (1997). Vertices at one place, a *spot*, move together, so
seams in normals and texture coordinates stay closed.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from vrguide.compiled import compiled
from vrguide.space import Floats, Ints, unit

_BORDER_WEIGHT = 2.0  # of the planes that hold seams and open edges in place
_LEAST_AGREEMENT = 0.3  # the cosine by which a collapse may turn a triangle
_LEAST_GAIN = 0.02  # a pass that removes a smaller share of the triangles is a level's last
_FIRST_SHARE = 0.2  # of all moves, the cheapest, that a pass towards a budget may make
_FAIR_GAIN = 0.06
_BATCH = 100_000  # triangles whose planes are in memory at once


def simplified(
    positions: Floats, triangles: Ints, traits: Floats, importance: Floats, errors: Sequence[float]
) -> Iterator[Ints]:
    """The triangles that are left at each of the ascending `errors`, in the units of `positions`.

    `traits` (V, K) are whatever else should be kept: an edge along which they change by 1 counts as an error
    of its own length. `importance` (V,) multiplies the error of moving a vertex.
    """
    mesh = _Collapsing(positions, triangles, traits, importance)
    for error in errors:
        gain = 1.0
        while gain > _LEAST_GAIN and len(mesh.triangles):
            gain = mesh.collapse(mesh.costs(), error**2, len(mesh.triangles))
        yield mesh.triangles


def reduced(positions: Floats, triangles: Ints, traits: Floats, most: int) -> Iterator[Ints]:
    """The triangles after each pass, in their order, until there are `most` or seams allow no fewer."""
    if len(triangles) <= most:
        yield triangles
        return
    mesh, share = _Collapsing(positions, triangles, traits, np.ones(len(positions))), _FIRST_SHARE
    while len(mesh.triangles) > most:
        costs = mesh.costs()
        limit = float(np.quantile(costs[:: 1 + len(costs) // 600_000 * 6], share)) if share < 1 else np.inf
        gain = mesh.collapse(costs, limit, (len(mesh.triangles) - most + 1) // 2)
        yield mesh.triangles
        if share >= 1 and gain < _LEAST_GAIN / 4:
            return
        if gain < _FAIR_GAIN:  # the cheapest moves are those that seams forbid
            share += _FIRST_SHARE / 2
    yield mesh.triangles


class _Collapsing:
    def __init__(self, positions: Floats, triangles: Ints, traits: Floats, importance: Floats) -> None:
        points = np.asarray(positions, np.float64)
        order = np.lexsort(points.T)
        fresh = np.diff(points[order], axis=0, prepend=np.inf).any(axis=1)
        self._spots = np.empty(len(points), np.int64)
        self._spots[order] = np.cumsum(fresh) - 1
        self._places = points[order[fresh]]
        self.triangles = _with_area(np.asarray(triangles, np.int64), self._spots)
        self._quadrics = _quadrics(self._places, self.triangles, self._spots)
        self._traits, self._importance = np.asarray(traits, np.float32), np.asarray(importance, np.float64)

    def costs(self) -> Floats:
        return _costs(
            self.triangles, self._spots, self._places, self._quadrics, self._traits, self._importance
        )

    def collapse(self, costs: Floats, limit: float, most: int) -> float:
        """Makes up to `most` moves that cost `limit` or less. Returns the share of triangles that went."""
        triangles, spots = self.triangles, self._spots
        cheap = np.flatnonzero(costs <= limit)
        around, starts = _fans(spots[triangles].ravel(), len(self._places))
        wanted = cheap[np.argsort(costs[cheap])]
        moves = _collapse(wanted, most, triangles, spots, self._places, self._quadrics, around, starts)
        self.triangles = _with_area(moves[triangles], spots)
        return 1 - len(self.triangles) / len(triangles)


@compiled
def _fans(corners: Ints, count: int) -> tuple[Ints, Ints]:
    """The corners' numbers sorted by spot, and where each spot's begin."""
    starts = np.zeros(count + 2, np.int64)
    for spot in corners:
        starts[spot + 2] += 1
    for spot in range(count):
        starts[spot + 2] += starts[spot + 1]
    around = np.empty(len(corners), np.int64)
    for slot, spot in enumerate(corners):
        around[starts[spot + 1]] = slot
        starts[spot + 1] += 1
    return around, starts[:-1]


def _with_area(triangles: Ints, spots: Ints) -> Ints:
    a, b, c = spots[triangles].T
    kept: Ints = triangles[(a != b) & (b != c) & (c != a)]
    return kept


def _quadrics(places: Floats, triangles: Ints, spots: Ints) -> Floats:
    """(S, 17) for each spot: a 4 x 4 sum of weighted squared distances to planes, then the sum of weights."""
    quadrics = np.zeros((len(places), 17))
    following = np.roll(triangles, -1, axis=1)
    forward, backward = (
        np.sort(triangles * len(spots) + following, axis=None),
        following * len(spots) + triangles,
    )
    order = np.argsort(backward, axis=None)  # searching in order is many times faster
    found = np.searchsorted(forward, backward.ravel()[order]).clip(max=len(forward) - 1)
    borders = np.empty(triangles.size, bool)
    borders[order] = forward[found] != backward.ravel()[order]
    for first in range(0, len(triangles), _BATCH):
        corners = spots[triangles[first : first + _BATCH]]
        edges = places[np.roll(corners, -1, axis=1)] - places[corners]
        crossed = np.cross(edges[:, 0], edges[:, 1])
        normals, areas = unit(crossed), np.linalg.norm(crossed, axis=1) / 2
        face, side = np.nonzero(borders.reshape(-1, 3)[first : first + _BATCH])
        fences = unit(np.cross(edges[face, side], normals[face]))
        lengths = _BORDER_WEIGHT * np.square(edges[face, side]).sum(axis=1)
        owners = np.concatenate([*corners.T, corners[face, side], corners[face, (side + 1) % 3]])
        directions = np.vstack([normals] * 3 + [fences] * 2)
        planes = np.c_[directions, -np.einsum("ij,ij->i", directions, places[owners])]
        _add_planes(quadrics, owners, planes, np.concatenate([areas] * 3 + [lengths] * 2))
    return quadrics


@compiled
def _add_planes(quadrics: Floats, owners: Ints, planes: Floats, weights: Floats) -> None:
    for row, owner in enumerate(owners):
        for i in range(4):
            for j in range(4):
                quadrics[owner, 4 * i + j] += weights[row] * planes[row, i] * planes[row, j]
        quadrics[owner, 16] += weights[row]


@compiled
def _costs(
    triangles: Ints, spots: Ints, places: Floats, quadrics: Floats, traits: Floats, importance: Floats
) -> Floats:
    """(T * 6,) squared errors of moving each corner to the next corner, and to the one after."""
    costs = np.empty(len(triangles) * 6)
    for move in range(len(costs)):
        face, corner = move // 6, move // 2 % 3
        source, target = triangles[face, corner], triangles[face, (corner + 1 + move % 2) % 3]
        here, there = spots[source], spots[target]
        total, length, change = quadrics[here, 15], 0.0, 0.0
        for i in range(3):
            length += (places[there, i] - places[here, i]) ** 2
            total += 2 * quadrics[here, 12 + i] * places[there, i]
            for j in range(3):
                total += quadrics[here, 4 * i + j] * places[there, i] * places[there, j]
        for i in range(traits.shape[1]):
            change += (traits[source, i] - traits[target, i]) ** 2
        costs[move] = (total / (quadrics[here, 16] + 1e-30) + change * length) * importance[source] ** 2
    return costs


@compiled
def _collapse(
    wanted: Ints,
    most: int,
    triangles: Ints,
    spots: Ints,
    places: Floats,
    quadrics: Floats,
    around: Ints,
    starts: Ints,
) -> Ints:
    """Makes up to `most` of the `wanted` moves that do not meet. Returns what each vertex becomes."""
    moves = np.arange(len(spots))
    settled = np.zeros(len(places), np.int64)  # 1: may be a target but may not move; 2: has moved
    for move in wanted:
        face, corner = move // 6, move // 2 % 3
        here, there = spots[triangles[face, corner]], spots[triangles[face, (corner + 1 + move % 2) % 3]]
        fan = around[starts[here] : starts[here + 1]]
        if settled[here] or settled[there] == 2 or not _try_move(fan, there, triangles, spots, places, moves):
            continue
        for slot in fan:
            for other in range(3):
                settled[spots[triangles[slot // 3, other]]] = 1
        settled[here] = 2
        for i in range(quadrics.shape[1]):
            quadrics[there, i] += quadrics[here, i]
        most -= 1
        if most == 0:
            break
    return moves


@compiled
def _try_move(fan: Ints, there: int, triangles: Ints, spots: Ints, places: Floats, moves: Ints) -> bool:
    """Each vertex of the spot needs an edge of its own to `there`, and no triangle may fold over."""
    possible = True
    for slot in fan:
        face, corner = slot // 3, slot % 3
        vertex, second, third = (
            triangles[face, corner],
            triangles[face, corner - 2],
            triangles[face, corner - 1],
        )
        if spots[second] == there or spots[third] == there:
            moves[vertex] = second if spots[second] == there else third
        elif _turns_over(places, spots[vertex], there, spots[second], spots[third]):
            possible = False
    for slot in fan:
        vertex = triangles[slot // 3, slot % 3]
        possible = possible and moves[vertex] != vertex
    if not possible:
        for slot in fan:
            moves[triangles[slot // 3, slot % 3]] = triangles[slot // 3, slot % 3]
    return possible


@compiled
def _turns_over(places: Floats, here: int, there: int, second: int, third: int) -> bool:
    agreement = old_size = new_size = 0.0
    for axis in range(3):
        i, j = axis - 2, axis - 1
        across, along = places[third, i] - places[second, i], places[third, j] - places[second, j]
        old = across * (places[here, j] - places[second, j]) - along * (places[here, i] - places[second, i])
        new = across * (places[there, j] - places[second, j]) - along * (places[there, i] - places[second, i])
        agreement, old_size, new_size = agreement + old * new, old_size + old * old, new_size + new * new
    return bool(agreement <= _LEAST_AGREEMENT * (old_size * new_size) ** 0.5)
