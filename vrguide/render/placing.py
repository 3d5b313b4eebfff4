"""What captions on a screen and in a headset have in common: their order, their arrows and making way."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vrguide.frame import Caption
from vrguide.render.lettering import arrow_badge, caption_card
from vrguide.render.textures import Pixels
from vrguide.space import Pose

_MOST_CAPTIONS = 4
_BADGE, _GAP = 1.4, 0.2  # ems
_PLAIN_SIGHT = math.radians(26)  # a speaker this near the line of sight needs no arrow
_GROWTH = math.radians(2)  # further out for each quarter of its size, so that it never flashes
_AT_THE_END = math.radians(60)  # a speaker this far round has his arrow at the end of his card


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """An image in a stack of captions, in pixels from the middle of the stack's bottom edge."""

    pixels: Pixels
    right: float
    up: float
    turn: float = 0.0  # radians clockwise


@dataclass(frozen=True, slots=True)
class Stack:
    pieces: tuple[Piece, ...]
    width: int
    height: int


def stack(captions: Sequence[Caption], head_from_site: Pose, em: int, room: int, *, stark: bool) -> Stack:
    """The first caption is on top. Over each rides an arrow to its speaker, unless he is in plain sight."""
    pieces, width, height = [], 0, 0
    gap, badge = round(_GAP * em), round(_BADGE * em)
    for caption in reversed(captions[-_MOST_CAPTIONS:]):
        pixels = caption_card(caption.speaker, caption.text, em, room, stark=stark, chips=caption.chips)
        down, across = pixels.shape[:2]
        pieces.append(Piece(pixels, across % 2 / 2, height + down / 2))
        width, height = max(width, across), height + down + gap
        if caption.position:
            right, up, back = head_from_site.apply(caption.position)
            turn = math.atan2(right, -back)
            # It comes back to the middle for a speaker behind, so that it never jumps from end to end.
            share = min(max(math.sin(turn) / math.sin(_AT_THE_END), -1.0), 1.0)
            aside = math.atan2(math.hypot(right, up), -back)
            if aside > _PLAIN_SIGHT:
                arrow = arrow_badge(
                    math.ceil(badge * min(math.ceil((aside - _PLAIN_SIGHT) / _GROWTH), 4) / 4)
                )
                pieces.append(Piece(arrow, share * (across - badge) / 2, height + badge / 2, turn))
            height += badge + gap  # even without an arrow, so that the words keep still when it comes
    return Stack(tuple(pieces), width, height - gap)


def clear_of(
    taken: Sequence[tuple[float, float]], bottom: float, height: float, limits: tuple[float, float]
) -> float:
    """The level nearest to `bottom` from which `height` is free of the (low, high) spans, if there is one."""
    levels = [bottom, *(low - height for low, _ in taken), *(high for _, high in taken)]
    free = [
        level
        for level in levels
        if (level == bottom or limits[0] <= level <= limits[1] - height)
        and all(level <= low - height or level >= high for low, high in taken)
    ]
    return min(free, key=lambda level: abs(level - bottom), default=bottom)
