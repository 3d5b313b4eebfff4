"""Pictures laid out on a labelled sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PIL import Image, ImageDraw

from vrguide.typeface import sans

_WIDTH = 1600  # pixels that a sheet fills before it begins a new row
_GAP, _CAPTION = 6, 22
_PAPER, _INK = (250, 249, 246), (40, 38, 36)


@dataclass(frozen=True, slots=True)
class Tile:
    name: str
    times: Sequence[float]
    pictures: Sequence[Sequence[Image.Image]]  # by moment, then by view


def lay_out(tiles: Sequence[Tile]) -> Image.Image:
    images = [_tile(tile) for tile in tiles]
    width, height = (max(image.size[axis] for image in images) + _GAP for axis in (0, 1))
    columns = min(max(_WIDTH // width, 1), len(images))
    sheet = Image.new("RGB", (columns * width + _GAP, math.ceil(len(images) / columns) * height), _PAPER)
    for place, image in enumerate(images):
        sheet.paste(image, (_GAP + place % columns * width, place // columns * height))
    return sheet


def _tile(tile: Tile) -> Image.Image:
    """One moment has its views side by side. A strip has a row for each view, and wraps if it is long."""
    (width, height), views, moments = tile.pictures[0][0].size, len(tile.pictures[0]), len(tile.pictures)
    across = min(moments, max(_WIDTH // width, 8))
    columns, rows = (views, 1) if moments == 1 else (across, views * math.ceil(moments / across))
    image = Image.new("RGB", (columns * width, _CAPTION + rows * height), _PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((1, _CAPTION - 5), tile.name, _INK, sans(14, 600), anchor="ls")
    for moment, (time, pictures) in enumerate(zip(tile.times, tile.pictures, strict=True)):
        for view, picture in enumerate(pictures):
            column, row = (view, 0) if moments == 1 else (moment % across, moment // across * views + view)
            left, top = column * width, _CAPTION + row * height
            image.paste(picture, (left, top))
            if moments > 1 and not view:
                pen.text((left + 4, top + 2), f"{time:.2f} s", _INK, sans(11, 400))
    return image
