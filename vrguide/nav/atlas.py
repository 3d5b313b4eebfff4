"""What is worked out once of a grid, so that no search for a way has to cover all of it."""

import math
from functools import partial

import numpy as np

from vrguide.nav.grid import ROOMY, Grid
from vrguide.nav.search import explore, highest_rise, nearest_among, regions_of, straighten
from vrguide.prepared import Prepared, fingerprint
from vrguide.space import Floats, Ints, Point

_SURVEYS = Prepared("landmark-costs", "vrguide.nav")
_LARGE = 20_000  # nodes, from which a survey is worth keeping
_LANDMARKS = 6
_MOST_SURVEYED = 3_000_000  # nodes times landmarks: a second or two of baking, and 24 MB
_EAGERNESS = 1.1  # a way may be this much longer than the shortest, which spares trying all its equals


class Atlas:
    """Places are node numbers. A search costs as much as it covers, whatever the size of the grid."""

    def __init__(self, grid: Grid) -> None:
        self._graph, count = (grid.points, grid.links, grid.clearance), len(grid.points)
        self._costs, self._before = np.full(count, math.inf), np.empty(count, np.int32)
        self._regions = {level: regions_of(*self._graph, highest_rise(level)) for level in (False, True)}
        self._landmarks = np.zeros((2, count, 0), np.float32)  # with steps, and without
        if (wanted := min(_LANDMARKS, _MOST_SURVEYED // count)) > 1 and grid.clearance.max() >= ROOMY:
            survey = partial(self._survey, wanted)
            self._landmarks = _SURVEYS.named(fingerprint(self._graph), survey) if count > _LARGE else survey()

    def way(self, start: int, end: int, goal: Point, *, step_free: bool) -> Ints:
        """The corners to `end`. If that is -1 or cut off, they lead as near to `goal` as one can get."""
        points, regions, rise = self._graph[0], self._regions[step_free], highest_rise(step_free)
        if end < 0 or regions[end] != regions[start]:
            end = nearest_among(points, regions, int(regions[start]), np.array([[0, len(points)]]), *goal)
        reached, _ = self._explore(start, end, step_free, math.inf, _EAGERNESS)
        if end not in reached:  # a link may lead one way only
            end = int(reached[np.linalg.norm(points[reached] - goal, axis=1).argmin()])
        return straighten(*self._graph, self._before, end, rise)[::-1]

    def cost(self, start: int, end: int, limit: float) -> float:
        reached, costs = self._explore(start, end, False, limit, 1.0)
        return float(costs[reached == end].min(initial=limit))

    def costs_from(self, start: int, *, step_free: bool, limit: float = math.inf) -> Floats:
        """(N,), infinite where there is no way within `limit`."""
        reached, costs = self._explore(start, -1, step_free, limit, 1.0)
        everywhere = np.full(len(self._costs), math.inf)
        everywhere[reached] = costs
        return everywhere

    def nearest(self, point: Point, spans: Ints) -> int:
        """The closest with room to stand, of the (S, 2) ranges of nodes; or -1."""
        return nearest_among(self._graph[0], self._regions[False], -1, spans, *point)

    def _explore(
        self, start: int, end: int, step_free: bool, limit: float, eagerness: float
    ) -> tuple[Ints, Floats]:
        scratch, rise = (self._costs, self._before), highest_rise(step_free)
        landmarks = self._landmarks[int(step_free)]
        return explore(*self._graph, landmarks, *scratch, start, end, rise, float(limit), eagerness)

    def _survey(self, count: int) -> Floats:
        return np.stack([self._from_landmarks(count, step_free) for step_free in (False, True)])

    def _from_landmarks(self, count: int, step_free: bool) -> Floats:
        """(N, count) costs from landmarks, each as far as can be from those before."""
        regions = self._regions[step_free]
        landmark = int((regions == np.bincount(regions[regions >= 0]).argmax()).argmax())
        columns: list[Floats] = []
        for _ in range(count):
            columns.append(np.nan_to_num(self.costs_from(landmark, step_free=step_free), posinf=0.0))
            landmark = int(np.min(columns, axis=0).argmax())
        return np.stack(columns, axis=1, dtype=np.float32)
