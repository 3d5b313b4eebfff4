"""What a curator adds to her model: objects and lights."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.site.props import Prop
from vrguide.space import ORIGIN, Point, as_point

MOST_OBJECTS = 500
MOST_LIGHTS = 200
_HEX = re.compile(r"#?([0-9a-f]{6})", re.IGNORECASE)

Namer = Callable[[Fields], str]  # reads a table's id, which must be free


@dataclass(frozen=True, slots=True)
class SiteObject:
    model: str
    position: Point  # of the middle of its underside
    yaw: float = 0.0
    scale: float = 1.0
    solid: bool = True
    selectable: bool = False  # a visitor can point at it, and the guide tells of it
    movable: bool = False  # it is also a prop, and then never solid
    periods: tuple[str, ...] = ()  # none: all
    size: Point = ORIGIN  # of its box, scaled; known once the model is loaded

    @property
    def middle(self) -> Point:
        x, y, z = self.position
        return x, y + self.size[1] / 2, z

    def stands_in(self, period: str | None) -> bool:
        """Whether it is part of that period's scenery."""
        return not self.movable and (not self.periods or period in self.periods)


@dataclass(frozen=True, slots=True)
class SiteLight:
    position: Point
    colour: Point = (1.0, 0.85, 0.65)  # sRGB, 0 to 1
    intensity: float = 6.0  # the sun's is about 3, which this gives at 1.4 m
    reach: float = 8.0
    flicker: float = 0.0
    periods: tuple[str, ...] = ()


def read_objects(root: Fields, periods: Collection[str], claim: Namer) -> dict[str, SiteObject]:
    objects = {}
    for fields in _at_most(root, "objects", MOST_OBJECTS):
        name, movable = claim(fields), fields.get("movable", bool, False)
        objects[name] = SiteObject(
            fields.get("model", str).strip(),
            fields.point("position"),
            math.radians(fields.number("turn", 0.0, -3600, 3600)),
            fields.number("scale", 1.0, 1e-4, 1e3),
            fields.get("solid", bool, True),
            fields.get("selectable", bool, False),
            movable,
            read_period_names(fields, periods),
        )
        if movable and objects[name].periods:
            fields.complain("periods", "a movable object is there in every period", "Remove one of the two.")
    return objects


def read_lights(root: Fields, periods: Collection[str], claim: Namer) -> dict[str, SiteLight]:
    usual = SiteLight((0.0, 0.0, 0.0))
    return {
        claim(fields): SiteLight(
            fields.point("position"),
            read_colour(fields, "colour", usual.colour),
            fields.number("intensity", usual.intensity, 0, 1000),
            fields.number("reach", usual.reach, 0.1, 200),
            fields.number("flicker", usual.flicker, 0, 1),
            read_period_names(fields, periods),
        )
        for fields in _at_most(root, "lights", MOST_LIGHTS)
    }


def movable_props(objects: Mapping[str, SiteObject]) -> dict[str, Prop]:
    return {
        name: Prop(each.model, each.position, each.yaw, each.scale)
        for name, each in objects.items()
        if each.movable
    }


def read_colour(fields: Fields, key: str, default: Point) -> Point:
    if not fields.has_text(key):
        return as_point(fields.numbers(key, dict.fromkeys(("red", "green", "blue"), (0, 1))) or default)
    written = fields.get(key, str, "").strip()
    if not (digits := _HEX.fullmatch(written)):
        fields.complain(key, f'"{written[:60]}" is no colour', 'Write it as "#ffd9a6" or [1, 0.85, 0.65].')
        return default
    return as_point([part / 255 for part in bytes.fromhex(digits[1])])


def read_period_names(fields: Fields, periods: Collection[str]) -> tuple[str, ...]:
    names = tuple(name.casefold() for name in fields.texts("periods", []))
    for name in names:
        if name not in periods:
            fields.complain("periods", f'there is no period "{name[:60]}"', suggest(name[:60], periods))
    return names


def _at_most(root: Fields, key: str, most: int) -> Iterator[Fields]:
    for number, fields in enumerate(root.tables(key)):
        if number == most:
            root.complain(key, f"there are more than {most}", "Remove some.")
        yield fields
