"""Ground baked from a model. Walkers never leave its grid, so they cannot fall off or pass through."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from vrguide.assets.model import Model
from vrguide.cache import UNBAKED, Baked, cached, content_key
from vrguide.errors import InputError
from vrguide.nav.grid import FORMAT, MOST_CELLS, NEIGHBOURS, RADIUS, ROOMY, Grid, bake, grid_size
from vrguide.nav.ground import Route
from vrguide.nav.search import explore, highest_rise, straighten
from vrguide.nav.solids import Solids, solid_triangles
from vrguide.nav.spans import CELL
from vrguide.site.survey import Outline
from vrguide.space import Floats, Point, as_point, flat_distance

_FOOT_REACH = 0.6
_SAME_STOREY = 0.9  # less than half the headroom, so that two nodes of one cell are never both this near
_ARRIVED = 1.0  # a route that ends this near its goal, on the map, is complete
_LINK = {offset: side for side, offset in enumerate(NEIGHBOURS)}


def bake_ground(
    model: Model,
    boundary: Outline,
    start: Point,
    place: str,
    keep_out: Sequence[Outline] = (),
    real: Model | None = None,
    baked: Baked = UNBAKED,
) -> "BakedGround":
    """The ground that can be reached from `start`, from the cache if it is there. `place` is for messages.

    Where `model` is shown over what is `real`, the walls of both block the way, but only real floors bear.
    """
    outline = np.array(boundary, dtype=float)
    if math.prod(grid_size(outline)) > MOST_CELLS:
        side = math.sqrt(MOST_CELLS) * CELL
        raise InputError(
            place,
            f"the ground is larger than {side:.0f} m by {side:.0f} m",
            "Give a smaller ground.boundary.",
        )
    bearing = solid_triangles(real) if real else None
    corners = np.concatenate([solid_triangles(model), *([] if bearing is None else [bearing])])
    holes = [np.array(hole, dtype=float) for hole in keep_out]
    key = content_key(FORMAT, corners.tobytes(), repr((boundary, start, tuple(keep_out), real is None)))
    make = partial(cached, "ground", key, lambda: bake(corners, outline, start, holes, bearing).to_bytes())
    grid = Grid.from_bytes(baked.get("ground", key, make))
    if not len(grid.points):
        raise InputError(
            place,
            f"there is no ground to stand on at the visitor's position {list(start)}",
            "Put visitor.position on a level, open surface, inside ground.boundary and in no keep-out area.",
        )
    return BakedGround(grid, Solids(corners))


class BakedGround:
    def __init__(self, grid: Grid, solids: Solids) -> None:
        self.grid = grid
        self._solids = solids
        self._west, self._north = grid.origin.tolist()
        self._columns, self._rows = grid.size.tolist()
        self._first_node = np.searchsorted(grid.cells, np.arange(self._columns * self._rows + 1)).astype(
            np.int32
        )
        self._graph = grid.points, grid.links, grid.clearance
        anywhere = as_point(grid.points[grid.clearance.argmax()])
        self.route(anywhere, anywhere)  # loads the compiled search before the first frame

    def height(self, near: Point) -> float | None:
        x, y, z = near
        hit = self._solids.ray((x, y + _FOOT_REACH, z), (x, y - _FOOT_REACH, z))
        if hit is not None:
            return hit[1]
        node = self._node_at(near)  # over a crack between planks or flagstones
        return None if node < 0 else float(self.grid.points[node, 1])

    def ray(self, start: Point, end: Point) -> Point | None:
        return self._solids.ray(start, end)

    def slide(self, start: Point, east: float, south: float) -> Point:
        node = self._node_at(start)
        if node < 0:
            return start
        x, _, z = start
        strides = max(1, math.ceil(math.hypot(east, south) / (CELL / 2)))
        for _ in range(strides):
            node, x, z = self._stride(node, x, z, east / strides, south / strides)
        return self._on_surface(node, x, z)

    def nearest(self, point: Point, within: float = 3.0) -> Point | None:
        node = self._node_at(point)
        if node >= 0 and self._room(node, point[0], point[2])[0] >= RADIUS:
            under = self._on_surface(node, point[0], point[2])
            return under if abs(under[1] - point[1]) <= within else None
        node = self._nearest_node(point, within)
        return None if node < 0 else self._on_surface(node, *self.grid.points[node, ::2].tolist())

    def route(self, start: Point, goal: Point, *, step_free: bool = False) -> Route:
        first = self._nearest_node(start, _ARRIVED)
        if first < 0:
            return Route(np.array([start]), complete=False)
        rise = highest_rise(step_free)
        last = self._nearest_node(goal, 3.0)
        costs, before = explore(*self._graph, first, last, rise, math.inf)
        if last < 0 or math.isinf(costs[last]):
            reached = np.flatnonzero(np.isfinite(costs))
            last = int(reached[np.linalg.norm(self.grid.points[reached] - goal, axis=1).argmin()])
        points = self.grid.points[straighten(*self._graph, before, last, rise)[::-1]]
        points[0] = start
        if last == self._node_at(goal):
            points[-1] = self.nearest(goal) or points[-1]
        end = as_point(points[-1])
        # A thing to walk to may be above the floor, as a door handle is, but not a storey above.
        return Route(
            points, complete=flat_distance(end, goal) <= _ARRIVED and -_FOOT_REACH < goal[1] - end[1] < 2
        )

    def distances(self, start: Point, goals: Sequence[Point], *, step_free: bool = False) -> Floats:
        first = self._nearest_node(start, _ARRIVED)
        if first < 0:
            return np.full(len(goals), math.inf)
        costs = np.r_[explore(*self._graph, first, -1, highest_rise(step_free), math.inf)[0], math.inf]
        return np.array([costs[self._nearest_node(goal, _ARRIVED)] for goal in goals])

    def distance(self, start: Point, goal: Point, limit: float) -> float:
        first, last = self._nearest_node(start, _ARRIVED), self._nearest_node(goal, _ARRIVED)
        if first < 0 or last < 0:
            return limit
        return min(float(explore(*self._graph, first, last, highest_rise(False), limit)[0][last]), limit)

    def _cell_of(self, x: float, z: float) -> tuple[int, int]:
        return math.floor((x - self._west) / CELL), math.floor((z - self._north) / CELL)

    def _node_at(self, point: Point) -> int:
        column, row = self._cell_of(point[0], point[2])
        if 0 <= column < self._columns and 0 <= row < self._rows:
            cell = row * self._columns + column
            for node in range(self._first_node.item(cell), self._first_node.item(cell + 1)):
                if abs(self.grid.points.item(node, 1) - point[1]) < _SAME_STOREY:
                    return node
        return -1

    def _nearest_node(self, point: Point, within: float) -> int:
        """The closest node with room to stand, or -1."""
        node = self._node_at(point)
        if node >= 0 and self.grid.clearance[node] >= ROOMY:
            return node
        north, south = np.clip(
            [self._cell_of(0, point[2] + way)[1] for way in (-within, within + CELL)], 0, self._rows
        )
        band = slice(self._first_node[north * self._columns], self._first_node[south * self._columns])
        away = np.linalg.norm(self.grid.points[band] - point, axis=1)
        away[self.grid.clearance[band] < ROOMY] = math.inf
        return int(band.start + away.argmin()) if (away <= within).any() else -1

    def _on_surface(self, node: int, x: float, z: float) -> Point:
        rough = self.grid.points.item(node, 1)
        exact = self.height((x, rough, z))
        return x, rough if exact is None else exact, z

    def _stride(self, node: int, x: float, z: float, east: float, south: float) -> tuple[int, float, float]:
        """Moves less than a cell, and is then pushed back out of any wall."""
        needed = min(RADIUS, self._room(node, x, z)[0])  # one who starts too near a wall may still leave it
        new_x, new_z = x + east, z + south
        for _ in range(4):
            other = self._linked(node, new_x, new_z)
            if other < 0:
                break
            room, slope_x, slope_z = self._room(other, new_x, new_z)
            if room >= needed:
                return other, new_x, new_z
            steepness = math.hypot(slope_x, slope_z)
            if steepness < 0.2:
                break
            push = (RADIUS - room + 1e-4) / steepness**2
            new_x, new_z = new_x + slope_x * push, new_z + slope_z * push
        return node, x, z

    def _linked(self, node: int, x: float, z: float) -> int:
        """The node at a place in or beside this one's cell, or -1 if something bars the way."""
        column, row = self._cell_of(x, z)
        own_row, own_column = divmod(self.grid.cells.item(node), self._columns)
        offset = column - own_column, row - own_row
        if offset == (0, 0):
            return node
        return int(self.grid.links.item(node, _LINK[offset])) if offset in _LINK else -1

    def _room(self, node: int, x: float, z: float) -> tuple[float, float, float]:
        """Clearance at a place in a node's cell, and its slope along x and z."""
        grid = self.grid
        off_x, off_z = (x - grid.points.item(node, 0)) / CELL, (z - grid.points.item(node, 2)) / CELL
        east, south = (1 if off_x >= 0 else -1), (1 if off_z >= 0 else -1)
        others = (grid.links.item(node, _LINK[way]) for way in ((east, 0), (0, south), (east, south)))
        across, down, corner = (grid.clearance.item(other) if other >= 0 else 0.0 for other in others)
        here, u, v = grid.clearance.item(node), abs(off_x), abs(off_z)
        near, far = here + (across - here) * u, down + (corner - down) * u
        slope_x = ((across - here) * (1 - v) + (corner - down) * v) * east / CELL
        return near + (far - near) * v, slope_x, (far - near) * south / CELL
