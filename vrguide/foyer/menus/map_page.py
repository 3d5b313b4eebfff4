"""The map, with the stops to which she can ask to go."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from PIL import Image

from vrguide.foyer.menus.faces import MIST, SMALL, Pin, Stop, Words, rounded
from vrguide.foyer.menus.layout import CONTENT, action, inner_page, sheet_of
from vrguide.foyer.menus.pieces import Close, Context, Page, Piece, Swap, grid
from vrguide.site.site import Site
from vrguide.space import unit
from vrguide.tablet import symbols
from vrguide.tablet.layout import Box
from vrguide.tablet.plan import Plan
from vrguide.tablet.sheet import Projection, ground
from vrguide.wishes import GoTo

_MAP = CONTENT._replace(width=580, height=596)
_LIST = CONTENT._replace(left=650, width=700)
_PIN, _MARK_EM = 54, 46
_BEARING_STEP_DEG = 15


@dataclass(frozen=True, slots=True)
class _Ground:
    site: Site = field(compare=False)
    plan: Plan

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image = ground(self.site, self.plan, size, _projection(self.plan))
        image.putalpha(rounded(size, 22))
        return image


@dataclass(frozen=True, slots=True)
class _Mark:
    kind: symbols.Symbol
    bearing_deg: int | None = None

    def paint(self, size: tuple[int, int]) -> Image.Image:
        image = Image.new("RGBA", size)
        layers = [] if self.bearing_deg is None else [symbols.beam(self.bearing_deg, 30, size[0] // 4)]
        for layer in (*layers, symbols.symbol(self.kind, _MARK_EM)):
            image.alpha_composite(Image.fromarray(layer), ((size[0] - len(layer)) // 2,) * 2)
        return image


def backdrop(site: Site, plan: Plan) -> Piece:
    """The one piece that is too slow to paint in a frame."""
    return Piece(_MAP, _Ground(site, plan))


def site_map(context: Context) -> Page:
    site, now = context.site, context.now
    stops = list(dict.fromkeys([*(site.tours[now.tour].features if now.tour else ()), *site.features]))
    cells = grid(_LIST, 2, 5)
    cells = cells[::2] + cells[1::2]
    shown, following = sheet_of(len(stops), len(cells), context.sheet)
    pieces = [backdrop(site, context.plan)]
    boxes = _pins(context.plan, tuple(stops[number] for number in shown))
    for number, cell, box in zip(shown, cells, boxes, strict=False):
        name = stops[number]
        pin = Pin(number + 1, "next" if name == now.next_stop else "heard" if name in now.heard else "ahead")
        go = GoTo(name), Close()
        pieces.append(Piece(cell, Stop(context.labels.title(name), pin), f"stop:{name}", go, name))
        pieces.append(Piece(box, pin, f"pin:{name}", go, name))
    if following is not None:
        pieces.append(action(context, "more", Swap(site_map, following), icon="more").at(cells[-1]))
    return inner_page(context, "map", context.labels("where_to"), [*pieces, *_people(context)])


def _people(context: Context) -> Iterator[Piece]:
    x, z, bearing = context.head_in_site
    step = round(math.degrees(bearing) / _BEARING_STEP_DEG) * _BEARING_STEP_DEG % 360
    yield Piece(_on_map(context.plan, (x, z), 112), _Mark("you", step))
    if context.now.guide:
        yield Piece(_on_map(context.plan, context.now.guide[::2], 56), _Mark("guide"))
    yield Piece(_on_map(context.plan, (x, z), 56), _Mark("you"))  # he is over her look, but never over her
    kinds: tuple[symbols.Symbol, ...] = ("you", "guide")
    for kind, cell in zip(kinds, grid(Box(_MAP.left, _MAP.bottom + 10, _MAP.width, 56), 2), strict=True):
        yield Piece(cell._replace(width=56), _Mark(kind))
        words = Words(context.labels(kind), SMALL, 500, MIST, "l")
        yield Piece(cell._replace(left=cell.left + 62, width=cell.width - 62), words)


@lru_cache(maxsize=2)
def _projection(plan: Plan) -> Projection:
    scale = float((np.subtract(_MAP.size, _PIN) / np.maximum(plan.high - plan.low, 1)).min())
    return Projection(np.divide(_MAP.size, 2) - (plan.low + plan.high) / 2 * scale, scale)


@lru_cache(maxsize=4)
def _pins(plan: Plan, stops: tuple[str, ...]) -> list[Box]:
    """Those that would cover each other are pushed apart."""
    places = _projection(plan)(np.reshape([plan.stops[name][::2] for name in stops], (-1, 2)))
    turns = np.arange(len(stops))
    places += 0.1 * np.stack([np.cos(turns), np.sin(turns)], axis=-1)  # so that no two are in one place
    for _ in range(30):
        between = places[:, None] - places
        overlap = np.maximum(_PIN + 2 - np.linalg.norm(between, axis=-1, keepdims=True), 0)
        places += (unit(between) * overlap).sum(axis=1) / 3
    return [_box(x, y, _PIN) for x, y in places.tolist()]


def _on_map(plan: Plan, place: tuple[float, ...], side: int) -> Box:
    x, y = _projection(plan)(place).tolist()
    return _box(x, y, side)


def _box(x: float, y: float, side: int) -> Box:
    """What lies beyond the map is shown at its edge."""
    x, y = min(max(x, 0), _MAP.width), min(max(y, 0), _MAP.height)
    return Box(_MAP.left + round(x - side / 2), _MAP.top + round(y - side / 2), side, side)
