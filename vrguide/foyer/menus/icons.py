"""Line drawings on a square of 24, with y downwards."""

import math
from functools import lru_cache

from PIL import Image, ImageDraw

from vrguide.tablet.ink import FINE

_Stroke = list[tuple[float, float]]
_WEIGHT = 1.9


def _line(*numbers: float) -> _Stroke:
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _arc(
    x: float, y: float, radius: float, start_deg: int = 0, end_deg: int = 360, wide: float = 1
) -> _Stroke:
    """Clockwise from the right."""
    angles = map(math.radians, range(start_deg, end_deg + 1, 10))
    return [(x + wide * radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


_ICONS: dict[str, list[_Stroke]] = {
    "play": [_line(7, 4, 20, 12, 7, 20, 7, 4)],
    "menu": [_line(4, y, 20, y) for y in (6, 12, 18)],
    "back": [_line(11, 5, 4, 12, 11, 19), _line(4, 12, 21, 12)],
    "more": [_line(13, 5, 20, 12, 13, 19), _line(3, 12, 20, 12)],
    "check": [_line(4, 13, 9.5, 18.5, 20, 6)],
    "repeat": [_arc(12, 12, 9, -150, 160), _line(3.4, 3, 3.9, 8, 9, 7.8)],
    "next": [_line(4, 4, 15, 12, 4, 20, 4, 4), _line(20, 4, 20, 20)],
    "map": [
        _line(2, 6, 8.5, 3, 15.5, 6, 22, 3, 22, 18, 15.5, 21, 8.5, 18, 2, 21, 2, 6),
        _line(8.5, 3, 8.5, 18),
        _line(15.5, 6, 15.5, 21),
    ],
    "eye": [_arc(12, 17, 11.5, 210, 330) + _arc(12, 6.5, 11.5, 30, 150) + [(2, 11.3)], _arc(12, 11.8, 2.8)],
    "lens": [_arc(10, 10, 7.5), _line(15.6, 15.6, 21.5, 21.5), _line(6.8, 10.3, 9.2, 12.7, 13.4, 7.8)],
    "hourglass": [
        _line(7, 3, 7, 7, 17, 17, 17, 21),
        _line(17, 3, 17, 7, 7, 17, 7, 21),
        _line(5, 2.5, 19, 2.5),
        _line(5, 21.5, 19, 21.5),
    ],
    "globe": [_arc(12, 12, 10), _arc(12, 12, 10, wide=0.42), _line(2, 12, 22, 12)],
    "sliders": [
        stroke
        for x, y in ((16, 5), (8, 12), (14, 19))
        for stroke in (_line(3, y, x - 2.4, y), _arc(x, y, 2.4), _line(x + 2.4, y, 21, y))
    ],
    "help": [_arc(12, 12, 10), [*_arc(12, 9.5, 3, 190, 420), (12, 13.6)], _arc(12, 17.2, 0.2)],
    "microphone": [
        [*_arc(12, 5.5, 3.2, 180, 360), *_arc(12, 11, 3.2, 0, 180), (8.8, 5.5)],
        _arc(12, 11, 7, 0, 180),
        _line(12, 18, 12, 22),
    ],
    "speech": [_line(3, 4, 21, 4, 21, 16, 12, 16, 7, 21, 7, 16, 3, 16, 3, 4), _line(8, 10, 16, 10)],
    "heart": [[*_arc(7.3, 8.7, 5, 140, 340), *_arc(16.7, 8.7, 5, 200, 400), (12, 21), (3.5, 11.9)]],
    "door": [_line(10, 3, 4, 3, 4, 21, 10, 21), _line(10, 12, 21, 12), _line(16.5, 7.5, 21, 12, 16.5, 16.5)],
    "headset": [
        _line(4, 6, 20, 6, 22, 8, 22, 16, 20, 18, 15.5, 18, 13.3, 14.5),
        _line(4, 6, 2, 8, 2, 16, 4, 18, 8.5, 18, 10.7, 14.5, 13.3, 14.5),
    ],
    "controller": [
        _arc(12, 7.5, 5.5),
        _arc(12, 7, 1.4),
        [(8.6, 12), *_arc(12, 19.5, 2.6, 0, 180)[::-1], (15.4, 12)],
    ],
    "hand": [
        [
            *[(9, 14), *_arc(10.8, 3.8, 1.8, 180, 360), (12.6, 9.5), *_arc(17.5, 13.5, 2.8, 280, 360)],
            *_line(20, 18, 18, 22, 10, 22, 3.8, 14.6, 4.2, 12.8, 6, 12.4, 9, 15.5, 9, 14),
        ]
    ],
    "mouse": [
        [*_arc(12, 8.5, 6.5, 180, 360), *_arc(12, 15.5, 6.5, 0, 180), (5.5, 8.5)],
        _line(12, 6, 12, 10),
    ],
    "person": [
        _arc(12, 4, 2.2),
        _line(6, 10, 12, 9, 18, 10),
        _line(12, 9, 12, 14, 8.5, 22),
        _line(12, 14, 15.5, 22),
    ],
}


@lru_cache(maxsize=64)
def icon_mask(name: str, side: int) -> Image.Image:
    image, scale = Image.new("L", (side * FINE, side * FINE)), side * FINE / 24
    pen, half = ImageDraw.Draw(image), _WEIGHT * scale / 2
    for stroke in _ICONS[name]:
        points = [(x * scale, y * scale) for x, y in stroke]
        pen.line(points, 255, round(2 * half))
        for x, y in points:
            pen.ellipse((x - half, y - half, x + half, y + half), 255)
    return image.reduce(FINE)
