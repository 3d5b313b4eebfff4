"""The order in which a tour's features are visited."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vrguide.nav.ground import Ground
from vrguide.site.site import Site, Tour
from vrguide.space import Floats

_EFFORT = 100  # every stop of a tour of ten is tried as the first; a longer tour gets fewer tries
_END = -1  # a last row and column of zeros: the way may end anywhere
_MOST_SETBACKS = 3  # stories that she left or walks that failed, before a feature is given up


def short_way(distances: Floats, start: int, stops: Sequence[int]) -> list[int]:
    """The stops in an order that makes the walk from `start` short."""
    between = np.pad(distances, (0, 1))
    openings = sorted(stops, key=between[start].__getitem__)[: 1 + _EFFORT // max(len(stops), 1)]
    ways = [_improved([start, first], [s for s in stops if s != first], between) for first in openings]
    return min(ways, key=lambda way: sum(between[a, b] for a, b in pairwise(way)), default=[start])[1:]


def _improved(way: list[int], left: list[int], between: Floats) -> list[int]:
    """Goes on to the nearest stop each time, and then untangles the result."""
    while left:
        way.append(left.pop(int(between[way[-1], left].argmin())))
    while _reverse_a_stretch(way, between) or _move_a_stop(way, between):
        pass
    return way


def _reverse_a_stretch(way: list[int], between: Floats) -> bool:
    """Rows are a stretch's first stop, and columns its last."""
    before, stops, after = np.array([way[:-1], way[1:], [*way[2:], _END]])
    old = between[before, stops][:, None] + between[stops, after]
    new = between[before[:, None], stops] + between[stops[:, None], after]
    for first, last in np.argwhere(np.triu(new < old - 1e-6, 1))[:1] + 1:
        way[first : last + 1] = way[last : first - 1 : -1]
        return True
    return False


def _move_a_stop(way: list[int], between: Floats) -> bool:
    """Rows are stops, and columns the legs into which they may be put."""
    origins, ends = np.array([way, [*way[1:], _END]])
    before, stops, after, rows = origins[:-1], origins[1:], ends[1:], np.arange(len(way) - 1)
    with np.errstate(invalid="ignore"):  # a way that leads one way only is infinite
        own = between[before, stops] + between[stops, after] - between[before, after]
        detours = between[origins, stops[:, None]] + between[stops[:, None], ends] - between[origins, ends]
    detours[rows, rows] = detours[rows, rows + 1] = math.inf
    for row in np.flatnonzero(detours.min(axis=1) < own - 1e-6)[:1]:
        leg = int(detours[row].argmin())
        way.insert(leg + 1 if leg < row else leg, way.pop(row + 1))
        return True
    return False


class Itinerary:
    """The features still to be shown. Those that cannot be walked to are left out from the start."""

    def __init__(self, site: Site, tour: Tour, ground: Ground) -> None:
        self._names = ["", *tour.features]  # the first is the visitor's starting place
        stands = [site.visitor.position, *(site.features[name].guide_points[0] for name in tour.features)]
        from_start = ground.distances(stands[0], stands, step_free=tour.step_free)
        reachable = [at for at in range(1, len(stands)) if math.isfinite(from_start[at])]
        self._distances: Floats | None = None
        if not tour.ordered:
            rows = np.array(
                [from_start, *(ground.distances(s, stands, step_free=tour.step_free) for s in stands[1:])]
            )
            self._distances = (rows + rows.T) / 2
            reachable = short_way(self._distances, 0, reachable)
        self.remaining = [self._names[at] for at in reachable]
        self.done: list[str] = []  # told, skipped or given up
        self._setbacks: Counter[str] = Counter()
        # Proposed zones may lie on one another's routes, and the order of the rows must still hold.
        self._in_turn = tour.ordered and site.texts_lead

    def awaited(self, *, roaming: bool) -> list[str]:
        """Those that start as soon as she enters them."""
        return self.remaining[:1] if self._in_turn and not roaming else self.remaining

    def take_up(self, done: Sequence[str], order: Sequence[str]) -> None:
        """Goes on from another itinerary. What that could not reach comes last."""
        self.done = list(done)
        ahead = dict.fromkeys([*order, *self.remaining])
        self.remaining = [feature for feature in ahead if feature in self.remaining and feature not in done]

    def abandon(self) -> None:
        self.done += self.remaining
        self.remaining = []

    def set_back(self, feature: str) -> None:
        self._setbacks[feature] += 1
        if self._setbacks[feature] >= _MOST_SETBACKS:
            self.strike(feature, from_here=False)

    def strike(self, feature: str, *, from_here: bool) -> None:
        """Takes a feature off. If she went there out of turn, the rest is planned anew `from_here`."""
        if feature not in self.remaining:
            return
        in_turn = self.remaining[0] == feature
        self.remaining.remove(feature)
        self.done.append(feature)
        if from_here and not in_turn and self._distances is not None:
            left = [self._names.index(name) for name in self.remaining]
            self.remaining = [
                self._names[at] for at in short_way(self._distances, self._names.index(feature), left)
            ]
