"""Which selectable object a visitor points at."""

import math
from collections.abc import Iterator

from vrguide.body.props import Props
from vrguide.site.site import Site
from vrguide.space import Point, Pose, as_point, rotate, yaw_pitch_rotation

_UNSTEADY = math.tan(math.radians(1.5))  # a box grows by this share of its distance: a coin can be hit


def objects_along(
    site: Site, props: Props | None, time: float, origin: Point, way: Point
) -> Iterator[tuple[float, str, Point]]:
    """The distance to each one's box, its name and its middle. `way` is a unit vector."""
    for name, each in site.objects.items():
        if not each.selectable:
            continue
        if each.movable and props and (prop := props.all.get(name)):
            site_from_box = Pose(prop.middle(time), prop.pose(time).orientation)
        else:
            site_from_box = Pose(each.middle, yaw_pitch_rotation(each.yaw, 0.0))
        box_from_site, slack = site_from_box.inverse(), math.dist(origin, site_from_box.position) * _UNSTEADY
        halves = as_point([side / 2 + slack for side in each.size])
        entry = _entry(box_from_site.apply(origin), rotate(box_from_site.orientation, way), halves)
        if entry is not None:
            yield entry, name, site_from_box.position


def _entry(origin: Point, way: Point, halves: Point) -> float | None:
    """None for a miss, and for a box that the ray starts in: a hut must not fill the view of one inside."""
    near, far = -math.inf, math.inf
    for start, step, half in zip(origin, way, halves, strict=True):
        if abs(step) > 1e-9:
            first, last = sorted(((-half - start) / step, (half - start) / step))
            near, far = max(near, first), min(far, last)
        elif abs(start) > half:
            return None
    return near if 0 < near <= far else None
