"""The coloured points, names and cursor over the picture, and finding the point under the mouse."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from imgui_bundle import imgui

from vrguide.editor import landmarks
from vrguide.editor.bench import Bench
from vrguide.editor.camera import Sight
from vrguide.editor.legend import CURSOR, INNER, LOOKS, OUTER
from vrguide.editor.style import INK, TEXT, WARN, Colour, em, packed
from vrguide.editor.things import POINTS, Handle, Thing
from vrguide.frame import NEAR
from vrguide.space import Point, as_point

Grip: TypeAlias = Literal["place", "inner", "outer", "side"]
_NEAR_BY = 30.0  # metres within which a pin is large enough for its icon
_RIM_TURNS = np.radians([90, -90, 60, -60, 120, -120, 30, -30, 150, -150, 180, 0])  # from towards the eye


@dataclass(frozen=True, slots=True)
class Pin:
    thing: Thing
    grip: Grip  # what dragging it does: moves the thing, sets a radius, or makes a corner in a side
    point: Point
    at: tuple[float, float]  # pixels
    radius: float
    hidden: bool  # behind scenery, and so drawn faintly


def pins_in(bench: Bench, sight: Sight) -> list[Pin]:
    """From the furthest to the nearest, and then those of the selection."""
    chosen, handles = bench.selected.whole, bench.handles
    spots: list[tuple[Thing, Grip, Point]] = [
        (thing, "place", handle.position)
        for thing, handle in handles.items()
        if thing.kind != "edge" or thing.whole == chosen
    ]
    spots += _grips([handle for thing, handle in handles.items() if thing.whole == chosen], sight)
    points = np.array([point for *_, point in spots])
    seen, hidden = sight.project(points).tolist(), bench.surfaces.hides(sight.pose.position, points).tolist()
    found = []
    for (thing, grip, point), (x, y, depth), behind in zip(spots, seen, hidden, strict=True):
        own = thing.whole == chosen
        minor = behind or (thing.kind in ("corner", "place") and depth > _NEAR_BY / 2)
        if depth > NEAR and sight.holds(x, y) and (own or not minor or _is_named(thing)):
            large = grip == "place" and LOOKS[thing.kind].icon and (own or (depth < _NEAR_BY and not behind))
            large = large and not (thing.kind in ("object", "prop") and not behind)  # or it would be covered
            pin = Pin(thing, grip, point, (x, y), em(0.74 if large else 0.42 if own else 0.3), behind)
            found.append((own, -depth, pin))
    return [pin for *_, pin in sorted(found, key=lambda entry: entry[:2])]


def _grips(own: list[Handle], sight: Sight) -> Iterator[tuple[Thing, Grip, Point]]:
    for at, handle in enumerate(own):
        if handle.radii:
            yield handle.thing, "inner", _on_rim(handle.position, handle.radii[0], sight)
            yield handle.thing, "outer", _on_rim(handle.position, handle.radii[1], sight)
        elif handle.thing.kind in ("corner", "edge"):
            yield (
                handle.thing,
                "side",
                as_point(np.add(handle.position, own[(at + 1) % len(own)].position) / 2),
            )


def _on_rim(middle: Point, radius: float, sight: Sight) -> Point:
    """A part of the rim that is in the picture, at the side if it can be."""
    east, _, south = np.subtract(sight.pose.position, middle)
    turns = math.atan2(east, south) + _RIM_TURNS
    rim = middle + radius * np.c_[np.sin(turns), np.zeros_like(turns), np.cos(turns)]
    inside = [depth > NEAR and sight.holds(x, y, em(1)) for x, y, depth in sight.project(rim)]
    return as_point(rim[np.argmax(inside)])


def _is_named(thing: Thing) -> bool:
    """Such a pin shows through walls, so that every feature can be found."""
    return thing.kind == "location" and thing.index == 0


def pin_under(pins: list[Pin], x: float, y: float, chosen: Thing) -> Pin | None:
    """Of two that overlap, the selected one, or else the nearer to the mouse."""
    touched = [pin for pin in pins if math.dist(pin.at, (x, y)) <= max(pin.radius + 2, em(0.6))]
    return min(touched, key=lambda pin: (pin.thing != chosen, math.dist(pin.at, (x, y))), default=None)


def draw_pins(bench: Bench, sight: Sight, pins: list[Pin], hovered: Pin | None) -> None:
    canvas = imgui.get_window_draw_list()
    _draw_cursor(bench.cursor, sight)
    _draw_links(bench, pins)
    for pin in pins:
        look, (x, y) = LOOKS[pin.thing.kind], pin.at
        colour = {"inner": INNER, "outer": OUTER}.get(pin.grip, look.colour)
        radius, alpha = pin.radius + (pin is hovered) * 1.5, 0.5 if pin.hidden and pin is not hovered else 1.0
        if pin.thing == bench.selected and pin.grip == "place":
            canvas.add_circle_filled(pin.at, radius + 4, packed(TEXT))
        sides = 4 if pin.grip in ("inner", "outer") else 0
        canvas.add_circle_filled(pin.at, radius + 1.5 + sides * 0.8, packed(INK, alpha * 0.85), sides)
        if pin.grip == "side":
            canvas.add_line((x - 4, y), (x + 4, y), packed(colour), 2)
            canvas.add_line((x, y - 4), (x, y + 4), packed(colour), 2)
        else:
            canvas.add_circle_filled(pin.at, radius + sides * 0.6, packed(colour, alpha), sides)
        if pin.radius > em(0.5):
            size = imgui.calc_text_size(look.icon)
            canvas.add_text((round(x - size.x / 2), round(y - size.y / 2)), packed(INK, alpha), look.icon)
        landmarks.mark(pin.thing.name if pin.grip == "place" else f"{pin.thing.name} {pin.grip}", pin.at)
    _draw_names(bench, pins, hovered)


def _draw_links(bench: Bench, pins: list[Pin]) -> None:
    """From where she stands to the selected feature's other points."""
    own = [p for p in pins if p.grip == "place" and p.thing.kind in POINTS and p.thing.owner == bench.feature]
    for listener in [pin for pin in own if pin.thing.kind == "activation"][:1]:
        for pin in own:
            imgui.get_window_draw_list().add_line(
                listener.at, pin.at, packed(LOOKS[pin.thing.kind].colour, 0.7), 1.5
            )


def _draw_cursor(point: Point, sight: Sight) -> None:
    x, y, depth = sight.project(point)[0]
    if depth > NEAR and sight.holds(x, y):
        canvas, reach = imgui.get_window_draw_list(), em(0.45)
        for colour, width in ((packed(INK, 0.8), 4.0), (packed(CURSOR), 1.8)):
            canvas.add_circle((x, y), reach, colour, 0, width)
            for across, down in ((1, 0), (-1, 0), (0, 1), (0, -1)):
                start, end = ((x + across * reach * k, y + down * reach * k) for k in (0.5, 1.9))
                canvas.add_line(start, end, colour, width)


def _draw_names(bench: Bench, pins: list[Pin], hovered: Pin | None) -> None:
    """The nearer of two names that would overlap is shown."""
    taken = [
        (p.at[0] - p.radius, p.at[1] - p.radius, p.at[0] + p.radius, p.at[1] + p.radius)
        for p in pins
        if p.thing.whole == bench.selected.whole
    ]
    for pin in [*([hovered] if hovered else []), *reversed(pins)]:
        text, colour = _name(bench, pin, hovered=pin is hovered)
        if not text:
            continue
        size, margin = imgui.calc_text_size(text), em(0.35)
        left, top = pin.at[0] - size.x / 2 - margin, pin.at[1] - pin.radius - size.y - 3 * margin
        box = left, top, left + size.x + 2 * margin, top + size.y + margin
        clash = any(box[0] < b[2] and b[0] < box[2] and box[1] < b[3] and b[1] < box[3] for b in taken)
        if not clash or (pin is hovered and box not in taken):
            taken.append(box)
            chip(text, left, top, colour, 0.6 if pin.hidden and pin is not hovered else 1.0)


def _name(bench: Bench, pin: Pin, *, hovered: bool) -> tuple[str, Colour]:
    thing, site = pin.thing, bench.site
    if hovered and pin.grip != "place":
        inner, outer = bench.handles[thing].radii or (0, 0)
        words = {"inner": f"Starts within {inner:.1f} m", "outer": f"Stops beyond {outer:.1f} m"}
        return words.get(pin.grip, "Drag for a new corner"), TEXT
    if hovered and not _is_named(thing):
        return f"{LOOKS[thing.kind].name}: {thing.name}" if thing.owner else LOOKS[thing.kind].name, TEXT
    if _is_named(thing) and (hovered or bench.layers.names):
        title = site.title(thing.owner, bench.language)[:40]
        return (f"{title} (unplaced)", WARN) if site.features[thing.owner].unplaced else (title, TEXT)
    return "", TEXT


def chip(
    text: str, left: float, top: float, colour: Colour = TEXT, alpha: float = 1.0, width: float = 0.0
) -> float:
    """Text that can be read over any picture, wrapped at a `width` if one is given. Gives its height."""
    canvas, size, margin = (
        imgui.get_window_draw_list(),
        imgui.calc_text_size(text, wrap_width=width or -1),
        em(0.35),
    )
    left, top = round(left), round(top)
    canvas.add_rect_filled(
        (left, top), (left + size.x + 2 * margin, top + size.y + margin), packed(INK, 0.8 * alpha), 4
    )
    start = round(left + margin), round(top + margin / 2)
    canvas.add_text(imgui.get_font(), imgui.get_font_size(), start, packed(colour, alpha), text, width)
    return size.y + margin
