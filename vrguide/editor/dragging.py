"""A pin that follows the mouse over the site's surfaces. Nothing is written until it is let go."""

from dataclasses import dataclass, replace

from vrguide.editor.camera import Sight
from vrguide.editor.surfaces import Surfaces
from vrguide.editor.things import ON_FOOT, Handle
from vrguide.space import Point, as_point, flat_distance

LEAST_RADIUS, MOST_RADIUS = 0.5, 500.0  # metres, as site.toml allows
_STANDING = (*ON_FOOT, "object", "prop")
_HANGING = ("light", "sound")
_OFF_THE_WALL = 0.3


@dataclass(frozen=True, slots=True)
class Drag:
    start: Handle
    grip: str  # "inner" or "outer" sets that radius, and any other moves the thing
    offset: tuple[float, float] = (0.0, 0.0)  # pixels from the mouse to the pin, so that it does not jump
    hover: float = 0.0  # metres over the floor, which a light or a sound keeps

    @classmethod
    def of(cls, start: Handle, grip: str, offset: tuple[float, float], surfaces: Surfaces) -> "Drag":
        floor = surfaces.below(start.position) if start.thing.kind in _HANGING else None
        return cls(start, grip, offset, start.position[1] - floor[1] if floor else 0.0)

    def to(self, x: float, y: float, sight: Sight, surfaces: Surfaces) -> Handle | None:
        """None where the mouse is over nothing, so that the pin stays where it last was."""
        x, y, start = x + self.offset[0], y + self.offset[1], self.start
        if start.radii and self.grip in ("inner", "outer"):
            rim = sight.on_level(x, y, start.position[1])
            return rim and replace(
                start, radii=resized(start.radii, self.grip, flat_distance(rim, start.position))
            )
        point = self._landing(
            sight.pose.position, sight.ray(x, y), surfaces, sight.on_level(x, y, start.position[1])
        )
        return point and replace(start, position=point)

    def _landing(self, eye: Point, way: Point, surfaces: Surfaces, level: Point | None) -> Point | None:
        kind, hit = self.start.thing.kind, surfaces.hit(eye, way)
        if kind in _STANDING:
            return surfaces.footing(eye, way) or (level if kind in ("corner", "edge") else None)
        if kind in _HANGING and self.hover > _OFF_THE_WALL:
            if level and not (hit and flat_distance(eye, hit) < flat_distance(eye, level)):
                return level
            return hit and as_point(hit + surfaces.normal(eye, way) * _OFF_THE_WALL)
        return hit


def resized(radii: tuple[float, float], which: str, radius: float) -> tuple[float, float]:
    """The other gives way, since the outer is never the smaller."""
    radius = round(min(max(radius, LEAST_RADIUS), MOST_RADIUS), 1)
    return (radius, max(radii[1], radius)) if which == "inner" else (min(radii[0], radius), radius)
