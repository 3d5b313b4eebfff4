"""Which of a site's features or selectable objects a visitor points at."""

import math

from vrguide.body.props import Props
from vrguide.nav.ground import Ground
from vrguide.site.site import Site
from vrguide.space import Point, as_point, unit
from vrguide.visit.exhibits import objects_along

_SIZE = 1.2  # metres round a location that count as the thing itself
_UNSTEADY = math.tan(math.radians(5))  # a hand's aim, which matters for what is far off
_PART_OF_IT = 2.5  # metres from a location, of a surface that the ray meets
_REACH = 400.0  # of the ray against the scenery; locations may lie further off
_UNDERFOOT = 0.15
_OVER_A_FENCE = 2.1  # metres above a location


class Sights:
    def __init__(self, site: Site, ground: Ground, props: Props | None = None) -> None:
        self._site, self._ground, self._props = site, ground, props
        self._all = [
            (feature.id, name, point)
            for feature in site.features.values()
            for name, point in feature.sights().items()
        ]

    def along(self, origin: Point, direction: Point, time: float = 0.0) -> tuple[str, str, Point] | None:
        """The feature, the location's BML name and its place. Ground that she could step onto is nothing.

        An object is both of the first two, and comes before any feature that it stands in.
        """
        if not all(map(math.isfinite, (*origin, *direction))) or not any(direction):
            return None
        way = as_point(unit(direction))
        hit = self._ground.ray(origin, _along(origin, way, _REACH))
        clear = math.dist(origin, hit) if hit else math.inf
        nearest = min(objects_along(self._site, self._props, time, origin, way), default=None)
        if nearest and nearest[0] <= clear + _UNDERFOOT:
            return nearest[1], nearest[1], nearest[2]
        walkable = hit is not None and self._ground.nearest(hit, _UNDERFOOT) is not None
        found = []
        for feature, name, point in self._all:
            ahead = sum((at - start) * step for at, start, step in zip(point, origin, way, strict=True))
            if ahead <= 0:
                continue
            off = math.dist(point, _along(origin, way, ahead))
            size = max(
                min(_SIZE, ahead / 3), ahead * _UNSTEADY
            )  # a thing at her elbow must not fill her view
            if walkable:  # only if the ray went through it on its way there
                meant = off < size / 2 and ahead < clear + _UNDERFOOT
            else:
                on_it = hit is not None and math.dist(hit, point) < max(_PART_OF_IT, size)
                meant = on_it or (off < size and (ahead < clear or self._behind_a_fence(origin, point)))
            if meant:
                found.append((off / ahead, feature, name, point))
        return min(found)[1:] if found else None

    def _behind_a_fence(self, origin: Point, point: Point) -> bool:
        """What is low does not hide a thing: it may be a rail, or an unseen guard round a well."""
        return self._ground.ray(origin, (point[0], point[1] + _OVER_A_FENCE, point[2])) is None


def _along(origin: Point, way: Point, metres: float) -> Point:
    return origin[0] + way[0] * metres, origin[1] + way[1] * metres, origin[2] + way[2] * metres
