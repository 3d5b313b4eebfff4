"""Distances along a route, on the map."""

import bisect
import itertools

from vrguide.body.curves import clamp
from vrguide.nav.ground import Route
from vrguide.space import Point, flat_distance


class Path:
    def __init__(self, route: Route) -> None:
        self._points = [(x, y, z) for x, y, z in route.points.astype(float).tolist()]
        lengths = (flat_distance(a, b) for a, b in itertools.pairwise(self._points))
        self._marks = [0.0, *itertools.accumulate(lengths)]
        self.length, self.end, self.complete = self._marks[-1], self._points[-1], route.complete

    def at(self, distance: float) -> Point:
        if distance >= self.length:
            return self.end
        if distance <= 0.0:
            return self._points[0]
        marks, leg = self._marks, bisect.bisect_right(self._marks, distance)
        (x, y, z), (to_x, to_y, to_z) = self._points[leg - 1], self._points[leg]
        share = (distance - marks[leg - 1]) / (marks[leg] - marks[leg - 1])
        return x + (to_x - x) * share, y + (to_y - y) * share, z + (to_z - z) * share

    def nearest(self, point: Point, start: float, end: float) -> float:
        """The distance along the path, between two limits, at which it comes closest to `point`."""
        candidates = [start]
        for leg in range(bisect.bisect_right(self._marks, start) - 1, len(self._points) - 1):
            (a, b), (first, last) = self._points[leg : leg + 2], self._marks[leg : leg + 2]
            if first > end:
                break
            if last > first:
                along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[2] - a[2]) * (b[2] - a[2])) / (
                    last - first
                )
                candidates.append(clamp(first + along, max(first, start), min(last, end)))
        return min(candidates, key=lambda distance: flat_distance(self.at(distance), point))

    def climb(self, start: float, end: float) -> float:
        """The height gained and lost between two distances."""
        inner = (p for p, mark in zip(self._points, self._marks, strict=True) if start < mark < end)
        return sum(abs(b[1] - a[1]) for a, b in itertools.pairwise([self.at(start), *inner, self.at(end)]))
