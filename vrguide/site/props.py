"""Things that characters pick up, as a site or a stage declares them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from vrguide.errors import suggest
from vrguide.site.fields import Fields
from vrguide.space import ORIGIN, Point

MOST_PROPS = 200
CARRIES = ("low", "raised", "hanging")
_SIDES = {"left": 1.0, "right": -1.0}
_THINNEST, _THICKEST = 0.003, 0.05  # metres: the radius of what a hand closes round


@dataclass(frozen=True, slots=True)
class GripSite:
    """In the model's own space, after its `scale`."""

    position: Point  # the middle of the fist
    along: Point  # the handle, towards the thumb
    knuckles: Point | None = None  # the way that they point, which is that of a blow
    radius: float | None = None  # None: measured


@dataclass(frozen=True, slots=True)
class Prop:
    model: str
    position: Point = ORIGIN  # of the middle of its underside
    yaw: float = 0.0
    scale: float = 1.0
    holder: str = ""  # the character who has it at first, and takes it with him when he goes
    side: float = -1.0  # of the hand that he has it in
    carry: str = ""  # one of `CARRIES`; empty: as its shape suggests
    grips: Mapping[str, GripSite] = field(default_factory=dict)  # the first is the usual one
    face: Point | None = None  # with which it strikes
    work: Point | None = None  # which is held under the other hand's blows


def read_props(table: Fields, characters: Collection[str]) -> dict[str, Prop]:
    """By their names as written."""
    if len(table.names()) > MOST_PROPS:
        table.complain("", f"there are more than {MOST_PROPS}", "Remove some.")
    props = {name: _prop(table.table(name), characters) for name in table.names()}
    hands: dict[tuple[str, float], str] = {}
    for name, prop in props.items():
        if prop.holder and (other := hands.setdefault((prop.holder, prop.side), name)) != name:
            cause = f'"{prop.holder}" has "{other}" in that hand already'
            table.complain(f"{name}.hand", cause, "Choose the other hand, or give it a position instead.")
    return props


def _prop(fields: Fields, characters: Collection[str]) -> Prop:
    written = fields.get("holder", str, "").strip()
    holder = next((name for name in characters if name.casefold() == written.casefold()), "")
    if written and not holder:
        fields.complain("holder", f'there is no character "{written}"', suggest(written, characters))
    east, _, south = fields.point("facing", (0.0, 0.0, 1.0))
    grips = fields.table("grips")
    return Prop(
        fields.get("model", str),
        fields.point("position", ORIGIN if written else None),
        math.atan2(east, south),
        fields.number("scale", 1.0, 1e-4, 1e3),
        holder,
        _SIDES[_one_of(fields, "hand", _SIDES) or "right"],
        _one_of(fields, "carry", CARRIES),
        {name.strip().casefold(): _grip(grips.table(name)) for name in grips.names()},
        _optional_point(fields, "face"),
        _optional_point(fields, "work"),
    )


def _grip(fields: Fields) -> GripSite:
    along, knuckles = fields.point("along", (0.0, 1.0, 0.0)), _optional_point(fields, "knuckles")
    if not any(along):
        fields.complain("along", "it points nowhere", "Give the handle's direction, such as [0, 1, 0].")
    radius = fields.number("radius", 0.0, _THINNEST, _THICKEST)
    return GripSite(fields.point("position"), along, knuckles, radius or None)


def _optional_point(fields: Fields, key: str) -> Point | None:
    point = fields.point(key, (math.inf, 0.0, 0.0))
    return None if math.isinf(point[0]) else point


def _one_of(fields: Fields, key: str, options: Collection[str]) -> str:
    word = fields.get(key, str, "").strip().casefold().removesuffix("_hand")
    if word and word not in options:
        fields.complain(key, f'"{word[:60]}" is unknown', suggest(word, options))
    return word if word in options else ""
