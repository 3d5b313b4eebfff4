"""The part of a map that never moves: the plan, keep-out areas and names, at one size."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from vrguide.site.site import Site
from vrguide.space import Floats
from vrguide.tablet import ink
from vrguide.tablet.ink import Pixels, fitted, shapes, write
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box, Layout
from vrguide.tablet.plan import Plan
from vrguide.tablet.symbols import KEEP_OUT, Symbol, symbol

_SMALL_SPAN = 40.0  # metres across the small map
_LARGEST_SIDE = 2048  # pixels, of the sheet that slides under it
_FINE = 2
_GROUNDS = (222, 230, 204, 255)
_KEY: tuple[Symbol, ...] = ("you", "guide", "next_stop", "heard", "keep_out")


@dataclass(frozen=True, slots=True, eq=False)
class Projection:
    origin: Floats  # (2,) where the site's lies, in pixels
    scale: float  # pixels to a metre

    def __call__(self, places: ArrayLike) -> Floats:
        """(..., 2) x and z to pixels."""
        pixels: Floats = np.asarray(places) * self.scale + self.origin
        return pixels


def small_sheet(site: Site, plan: Plan, window: int) -> tuple[Pixels, Projection]:
    scale = min(window / min(_SMALL_SPAN, plan.span.max()), _LARGEST_SIDE / plan.span.max())
    projection = Projection(-plan.corner * scale, scale)
    width, height = np.ceil(plan.span * scale).astype(int).tolist()
    return np.array(ground(site, plan, (width, height), projection)), projection


def full_sheet(
    site: Site, plan: Plan, labels: Labels, size: tuple[int, int], layout: Layout
) -> tuple[Pixels, Projection]:
    """It covers the screen, with all of the site inside the layout's map."""
    area, em = layout.map, layout.em
    scale = float((np.maximum(np.subtract(area.size, em), 1) / np.maximum(plan.high - plan.low, 1)).min())
    middle = np.array([area.left + area.width / 2, area.top + area.height / 2])
    projection = Projection(middle - (plan.low + plan.high) / 2 * scale, scale)
    image = ground(site, plan, size, projection)
    _name_stops(image, {name: projection(feet[::2]) for name, feet in plan.stops.items()}, labels, layout)
    _scale_and_north(image, site, labels, layout, scale)
    _key(image, labels, layout.key, em)
    return np.array(image), projection


def ground(site: Site, plan: Plan, size: tuple[int, int], projection: Projection) -> Image.Image:
    image = Image.new("RGBA", size, ink.PAPER)
    if plan.picture is not None:
        left, top = np.rint(projection(plan.corner)).astype(int).tolist()
        width, height = np.maximum(np.rint(plan.span * projection.scale), 1).astype(int).tolist()
        picture = Image.fromarray(plan.picture).resize((width, height), Image.Resampling.BICUBIC)
        image.paste(picture, (left, top))

    def draw(pen: ImageDraw.ImageDraw) -> None:
        if plan.picture is None:
            pen.polygon((projection(plan.outline) * _FINE).ravel().tolist(), _GROUNDS, ink.GREY, 2 * _FINE)
        for area in site.keep_outs:
            corners = (projection([*area.outline, area.outline[0]]) * _FINE).ravel().tolist()
            pen.polygon(corners, KEEP_OUT)
            pen.line(corners, ink.thinned(ink.RED, 200), _FINE + 1)

    image.alpha_composite(shapes(size, draw, _FINE))
    return image


def _name_stops(image: Image.Image, stops: dict[str, Floats], labels: Labels, layout: Layout) -> None:
    """Each name takes the first free side of its stop. One that has none is left out."""
    em, pen, area = layout.em, ImageDraw.Draw(image), layout.map
    taken = [(x - 0.4 * em, y - 0.4 * em, x + 0.4 * em, y + 0.4 * em) for x, y in stops.values()]
    for name, (x, y) in stops.items():
        text, font = fitted(labels.title(name), 0.68 * em, 700, 9 * em)
        width, height, gap = font.getlength(text), 0.8 * em, 0.66 * em
        beside = [(x + gap, y - height / 2), (x - gap - width, y - height / 2)]
        stacked = [
            (x - width * share, top) for share in (0.5, 0.1, 0.9) for top in (y + gap, y - gap - height)
        ]
        for left, top in (beside[::-1] if x < area.left + area.width / 2 else beside) + stacked:
            right, bottom = left + width, top + height
            free = all(right < a or left > c or bottom < b or top > d for a, b, c, d in taken)
            if free and area.holds((left, top)) and area.holds((right, bottom)):
                taken.append((left, top, right, bottom))
                place = round(left), round(top + height / 2)
                pen.text(place, text, ink.INK, font, "lm", stroke_width=em // 8, stroke_fill=ink.PAPER)
                break


def _scale_and_north(image: Image.Image, site: Site, labels: Labels, layout: Layout, scale: float) -> None:
    em, area, pen = layout.em, layout.map, ImageDraw.Draw(image)
    longest = 4 * em / scale
    decade = 10.0 ** math.floor(math.log10(longest))
    metres = max((step * decade for step in (2, 5) if step * decade <= longest), default=decade)
    right, level = area.left + area.width - em, area.bottom - em // 2
    left, tick = right - round(metres * scale), em // 4
    pen.line(
        [(left, level - tick), (left, level), (right, level), (right, level - tick)], ink.INK, em // 10 + 1
    )
    line = fitted(labels("scale", metres=f"{metres:g}"), 0.62 * em, 600, 4 * em)
    write(image, ((left + right) / 2, level - 0.55 * em), line, ink.INK, "mm")
    if site.georeference:
        corners = [
            (x * em * ink.FINE, y * em * ink.FINE) for x, y in ((1, 0.3), (1.4, 1.6), (1, 1.3), (0.6, 1.6))
        ]
        arrow = shapes((2 * em, 2 * em), lambda pen: pen.polygon(corners, ink.INK))
        arrow = arrow.rotate(site.georeference.bearing_deg, Image.Resampling.BICUBIC)
        image.alpha_composite(arrow, (max(right - 2 * em + em // 2, 0), max(level - 7 * em // 2, 0)))
        write(
            image,
            (right - em / 2, level - 3.7 * em),
            fitted(labels("north"), 0.7 * em, 700, 2 * em),
            ink.INK,
            "mm",
        )


def _key(image: Image.Image, labels: Labels, box: Box, em: int) -> None:
    lines = [fitted(labels(kind), 0.68 * em, 600, box.width / len(_KEY) - 1.2 * em) for kind in _KEY]
    widths = [font.getlength(text) + 2 * em for text, font in lines]
    strip = ink.plate((round(sum(widths)), box.height), em, ink.WHITE)
    left = 0.3 * em
    for kind, line, width in zip(_KEY, lines, widths, strict=True):
        sign = Image.fromarray(symbol(kind, em))
        strip.alpha_composite(sign, (round(left), max((box.height - sign.height) // 2, 0)))
        write(strip, (left + 1.3 * em, box.height / 2), line, ink.INK)
        left += width
    image.alpha_composite(strip, (max(box.left + (box.width - strip.width) // 2, 0), box.top))
