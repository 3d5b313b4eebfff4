"""Where things lie on a screen of any shape. Sizes are in ems, and an em is a share of the shorter side."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

_EMS = 28  # along the shorter side. On a 10-inch tablet an em is about 5 mm
_SMALLEST_EM = 5  # pixels
_GAP = 0.55
_BAR = 3.3  # the height of the top row
_BUTTON = 2.8
_ACCURACY, _SLIDER, _SMALL_MAP, _COLUMN = 11.8, 17.0, 7.2, 13.0  # widths
_WIDE = 36.0  # the least width at which the top row holds everything
_NOTICE = 24.0
_NOTICE_ROOM = 7.6  # kept over the full map of an upright screen
_CAPTIONS = 6.0  # kept clear at the bottom
_KEY = 1.4
_ROSE = 5.2  # the north arrow and the scale, at the foot of the full map


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def holds(self, place: tuple[float, float]) -> bool:
        return 0 <= place[0] - self.left < self.width and 0 <= place[1] - self.top < self.height

    def inset(self, by: int) -> "Box":
        return Box(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)


@dataclass(frozen=True, slots=True)
class Layout:
    em: int
    gap: int
    accuracy: Box
    buttons: tuple[Box, Box]
    notices: Box  # they hang from its top
    map: Box
    slider: Box  # these two only over the camera's picture
    prompt: Box
    key: Box  # and these only on the full map
    warning: Box
    ask: Box  # on both, just above the captions


@lru_cache(maxsize=4)
def layout_for(size: tuple[int, int], *, full_map: bool) -> Layout:
    em = max(min(size) // _EMS, _SMALLEST_EM)
    width, height = size[0] / em, size[1] / em

    def box(left: float, top: float, across: float, down: float) -> Box:
        return Box(round(left * em), round(top * em), round(max(across, 2) * em), round(max(down, 1) * em))

    wide, inner, floor = width >= _WIDE, width - 2 * _GAP, height - _CAPTIONS
    second_row, side = 2 * _GAP + _BAR, width - _GAP - _SMALL_MAP
    if wide:
        across = min(_SLIDER, side - _ACCURACY - 3 * _GAP)
        left = min(max((width - across) / 2, _ACCURACY + 2 * _GAP), side - _GAP - across)
        slider, prompt = box(left, _GAP, across, _BAR), box(_GAP, _GAP, min(side - 2 * _GAP, _NOTICE), _BAR)
    else:
        slider = prompt = box(_GAP, _GAP, inner, _BAR)
    if not full_map:
        top = _GAP if wide else second_row
        accuracy, chart = box(_GAP, top, _ACCURACY, _BAR), box(side, top, _SMALL_MAP, _SMALL_MAP)
        first, second = (
            box(side, top + _SMALL_MAP + _GAP + row * (_BUTTON + _GAP), _SMALL_MAP, _BUTTON) for row in (0, 1)
        )
        across, top = min(side - 2 * _GAP, _NOTICE), top + _BAR + _GAP
        notices = box(min((width - across) / 2, side - _GAP - across), top, across, floor - top)
    elif wide:
        accuracy, half = box(_GAP, _GAP, _COLUMN, _BAR), (_COLUMN - _GAP) / 2
        first, second = (box(_GAP + place * (half + _GAP), second_row, half, _BUTTON) for place in (0, 1))
        top = second_row + _BUTTON + _GAP
        notices = box(_GAP, top, _COLUMN, floor - top)
        chart = box(_COLUMN + 2 * _GAP, _GAP, inner - _COLUMN - _GAP, floor - _GAP - _KEY)
    else:
        accuracy, half = box(_GAP, _GAP, _ACCURACY, _BAR), (inner - _ACCURACY) / 2 - _GAP
        first, second = (
            box(_ACCURACY + 2 * _GAP + place * (half + _GAP), _GAP, half, _BAR) for place in (0, 1)
        )
        notices, top = box(_GAP, second_row, inner, floor - second_row), second_row + _NOTICE_ROOM
        chart = box(_GAP, top, inner, floor - top - _KEY)
    key = Box(chart.left, chart.bottom, chart.width, round(_KEY * em))
    warning = chart if full_map and wide else notices
    ask = box(side, floor - _BUTTON - (_KEY + _ROSE if full_map else 0), _SMALL_MAP, _BUTTON)
    return Layout(
        em, round(_GAP * em), accuracy, (first, second), notices, chart, slider, prompt, key, warning, ask
    )
