"""A Pillow font that measures and draws any script."""

import math
from functools import lru_cache
from typing import Any

import uharfbuzz as hb
from PIL import Image, ImageChops, ImageFont

from vrguide.typeface import fonts
from vrguide.typeface.shaping import shape


class _Sans(ImageFont.FreeTypeFont):
    """Its line metrics are Noto Sans's in every script, so that a layout holds in any language."""

    def __init__(self, size: int, weight: int) -> None:
        super().__init__(fonts.bundled()[0], size)
        self._weight = weight

    def getlength(self, text: str | bytes, *_: Any, **__: Any) -> float:
        return shape(_as_text(text), self._weight).length * self.size / fonts.UNITS

    def getbbox(  # type: ignore[override]
        self,
        text: str | bytes,
        mode: str = "",
        direction: object = None,
        features: object = None,
        language: object = None,
        stroke_width: float = 0,
        anchor: str | None = None,
    ) -> tuple[float, float, float, float]:
        mask, (left, top) = self.getmask2(text, stroke_width=stroke_width, anchor=anchor)
        return left, top, left + mask.size[0], top + mask.size[1]

    def getmask2(
        self,
        text: str | bytes,
        mode: str = "",
        direction: object = None,
        features: object = None,
        language: object = None,
        stroke_width: float = 0,
        anchor: str | None = None,
        *_: Any,
        **__: Any,
    ) -> tuple[Any, tuple[int, int]]:
        """The coverage, and its top left corner from the anchor. Text always begins on a whole pixel."""
        mask, left, top = self._coverage(_as_text(text))
        across, level = tuple(anchor or "la")
        ascent, descent = self.getmetrics()
        left -= round(self.getlength(text) * {"l": 0, "m": 0.5, "r": 1}[across])
        baselines = {"a": ascent, "m": (ascent - descent) / 2, "s": 0, "d": -descent}
        top += round({**baselines, "t": -top, "b": -top - mask.height}[level])
        spread = math.ceil(stroke_width)
        return (_thickened(mask, spread) if spread else mask).im, (left - spread, top - spread)

    def _coverage(self, text: str) -> tuple[Image.Image, int, int]:
        """With its left and top from the start of the baseline."""
        raster, scale = hb.RasterDraw(), self.size / fonts.UNITS
        for font, glyph, x, y in shape(text, self._weight).glyphs:
            raster.transform = (scale, 0, 0, -scale, x * scale, -y * scale)
            raster.draw_glyph(font, glyph)
        image = raster.render()
        if image is None or not (box := image.extents).width or not box.height:
            return Image.new("L", (0, 0)), 0, 0
        mask = Image.frombytes("L", (box.width, box.height), image.buffer, "raw", "L", box.stride)
        return mask, box.x_origin, box.y_origin


@lru_cache(maxsize=64)
def sans(size: int, weight: int) -> ImageFont.FreeTypeFont:
    return _Sans(size, weight)


def _as_text(text: str | bytes) -> str:
    return text if isinstance(text, str) else text.decode()


def _thickened(mask: Image.Image, radius: int) -> Image.Image:
    """Grown a pixel at a time, by a cross and a square in turn, which makes nearly a disc."""
    grown = mask.crop((-radius, -radius, mask.width + radius, mask.height + radius))
    for step in range(radius if mask.width else 0):
        before = grown
        for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            grown = ImageChops.lighter(grown, ImageChops.offset(before, x, y))
            if step % 2 and x < 0:
                before = grown
    return grown
