"""Ground baked from a model. Walkers never leave its grid, so they cannot fall off or pass through."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from vrguide.assets.model import Model
from vrguide.cache import UNBAKED, Baked, cached, content_key
from vrguide.errors import InputError
from vrguide.nav.atlas import Atlas
from vrguide.nav.grid import FORMAT, MOST_CELLS, RADIUS, ROOMY, Grid, bake, grid_size
from vrguide.nav.ground import Route
from vrguide.nav.sliding import room_at, slide
from vrguide.nav.solids import Solids, solid_triangles
from vrguide.nav.spans import CELL
from vrguide.site.survey import Outline
from vrguide.space import Floats, Point, as_point, flat_distance

_FOOT_REACH = 0.6
_SAME_STOREY = 0.9  # less than half the headroom, so that two nodes of one cell are never both this near
_ARRIVED = 1.0  # a route that ends this near its goal, on the map, is complete
_MOST_ROUTES, _MOST_REMEMBERED = 8, 1024  # that are kept; and rows of distances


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
        self._graph, self.atlas = (grid.points, grid.links, grid.clearance), Atlas(grid)
        self._routes: dict[object, Route] = {}  # the latest
        # Each takes a search of the whole ground, and every new visit asks for the same.
        self._distances: dict[tuple[int, tuple[int, ...], bool], Floats] = {}
        anywhere = as_point(grid.points[grid.clearance.argmax()])
        self.route(anywhere, (anywhere[0], anywhere[1] + 10, anywhere[2]))  # loads the compiled searches
        self.slide(anywhere, 0.0, 0.0)

    def height(self, near: Point) -> float | None:
        x, y, z = near
        if (top := self._solids.below((x, y + _FOOT_REACH, z), 2 * _FOOT_REACH)) is not None:
            return top
        node = self._node_at(near)  # over a crack between planks or flagstones
        return None if node < 0 else float(self.grid.points[node, 1])

    def ray(self, start: Point, end: Point) -> Point | None:
        return self._solids.ray(start, end)

    def slide(self, start: Point, east: float, south: float) -> Point:
        node = self._node_at(start)
        if node < 0:
            return start
        return self._on_surface(
            *slide(*self._graph, node, float(start[0]), float(start[2]), float(east), float(south))
        )

    def nearest(self, point: Point, within: float = 3.0) -> Point | None:
        node = self._node_at(point)
        if node >= 0 and room_at(*self._graph, node, float(point[0]), float(point[2]))[0] >= RADIUS:
            under = self._on_surface(node, point[0], point[2])
            return under if abs(under[1] - point[1]) <= within else None
        node = self._nearest_node(point, within)
        return None if node < 0 else self._on_surface(node, *self.grid.points[node, ::2].tolist())

    def route(self, start: Point, goal: Point, *, step_free: bool = False) -> Route:
        """A walk asks for the same one when it is planned and when it begins."""
        if (asked := (tuple(start), tuple(goal), step_free)) not in self._routes:
            if len(self._routes) >= _MOST_ROUTES:
                del self._routes[next(iter(self._routes))]
            self._routes[asked] = self._find_route(start, goal, step_free=step_free)
            self._routes[asked].points.flags.writeable = False
        return self._routes[asked]

    def _find_route(self, start: Point, goal: Point, *, step_free: bool) -> Route:
        first = self._nearest_node(start, _ARRIVED)
        if first < 0:
            return Route(np.array([start]), complete=False)
        goal = as_point(goal)
        corners = self.atlas.way(first, self._nearest_node(goal, 3.0), goal, step_free=step_free)
        points = self.grid.points[corners]
        points[0] = start
        if corners[-1] == self._node_at(goal):
            points[-1] = self.nearest(goal) or points[-1]
        end = as_point(points[-1])
        # A thing to walk to may be above the floor, as a door handle is, but not a storey above.
        return Route(
            points, complete=flat_distance(end, goal) <= _ARRIVED and -_FOOT_REACH < goal[1] - end[1] < 2
        )

    def distances(self, start: Point, goals: Sequence[Point], *, step_free: bool = False) -> Floats:
        first, *lasts = (self._nearest_node(point, _ARRIVED) for point in (start, *goals))
        if first < 0:
            return np.full(len(goals), math.inf)
        if (asked := (first, tuple(lasts), step_free)) not in self._distances:
            if len(self._distances) >= _MOST_REMEMBERED:
                self._distances.clear()
            self._distances[asked] = np.r_[self.atlas.costs_from(first, step_free=step_free), math.inf][lasts]
        return self._distances[asked].copy()

    def distance(self, start: Point, goal: Point, limit: float) -> float:
        first, last = self._nearest_node(start, _ARRIVED), self._nearest_node(goal, _ARRIVED)
        if first < 0 or last < 0:
            return limit
        return self.atlas.cost(first, last, limit)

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
        x, _, z = point = as_point(point)
        (west, north), (east, south) = (self._cell_of(x + way, z + way) for way in (-within, within + CELL))
        rows = np.arange(min(max(north, 0), self._rows), max(min(south, self._rows), 0))
        columns = [min(max(column, 0), self._columns) for column in (west, east)]
        spans = self._first_node[rows[:, None] * self._columns + columns].astype(np.int64)
        node = self.atlas.nearest(point, spans)
        return node if node >= 0 and math.dist(self.grid.points[node].tolist(), point) <= within else -1

    def _on_surface(self, node: int, x: float, z: float) -> Point:
        rough = self.grid.points.item(node, 1)
        exact = self.height((x, rough, z))
        return x, rough if exact is None else exact, z
