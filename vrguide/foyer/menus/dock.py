"""What stays in view during the tour: the button that opens the menu, a hint, and a thing's name."""

from functools import lru_cache

from vrguide.foyer.menus import pages
from vrguide.foyer.menus.faces import SMALL, Button, Tag
from vrguide.foyer.menus.layout import ROW
from vrguide.foyer.menus.pieces import Context, Open, Page, Piece
from vrguide.tablet.layout import Box

_HINT_SECONDS = 15.0  # at the start of a tour
_LAST_SECONDS = 120.0  # of a time limit
_TAG = Box(0, 0, 900, 124)


def dock(context: Context, seconds_on_tour: float, *, asking: bool) -> Page:
    labels, left, hint = context.labels, context.now.seconds_left, ""
    if asking:
        hint = labels("point_hint_flat" if context.flat else "point_hint")
    elif left is not None and left < _LAST_SECONDS:
        hint = pages.time_left(context)
    # At first the button explains itself: a line above it would take the captions' room.
    label = "menu_key" if context.flat else "menu_hint" if seconds_on_tour < _HINT_SECONDS else "menu"
    return _dock(label, labels(label), hint)


@lru_cache(maxsize=8)
def _dock(label: str, text: str, hint: str) -> Page:
    """It is asked for in every frame, and seldom changes."""
    if label == "menu_key":
        button, line, size = Box(760, 0, 340, 84), Box(0, 0, 740, 84), (1100, 84)
    else:
        width = 640 if label == "menu_hint" else 280
        button, line, size = Box(450 - width // 2, 90, width, ROW - 8), Box(0, 0, 900, 76), (900, 280)
    pieces = [Piece(button, Button(text, "menu", look="alone"), "menu", (Open(pages.main),))]
    if hint:
        pieces.append(Piece(line, Tag(hint, size=SMALL + 2)))
    return Page("dock", size, tuple(pieces), 0.0)


def name_tag(context: Context, feature: str, kind_of_hand: str | None) -> Page:
    note = context.labels(f"ask_by_{kind_of_hand}") if kind_of_hand else ""
    return Page("tag", _TAG.size, (Piece(_TAG, Tag(context.labels.title(feature), note)),), 0.0)
