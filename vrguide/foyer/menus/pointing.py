"""What hands and a steady look do: press, hold and dwell."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from vrguide.foyer.menus.asking import Sighting
from vrguide.foyer.menus.pieces import GAP, Page, Piece
from vrguide.frame import Hand
from vrguide.settings import Side
from vrguide.space import Pose

DWELL = 1.5  # seconds: longer than a label takes to read
LONG_PRESS = 1.5  # seconds of the menu button, for the safe place
LAID_DOWN = 10.0  # seconds for which a hand must lie still or be lost, before her look chooses again
_PRESS, _RELEASE = 0.5, 0.3  # a press comes sooner than steering's, so that it never sees one meant for us
_STIR = 0.03  # metres, of a hand or of a point half a metre along its ray
_LABEL_REACH = 110, 0.22  # to each side of a button's middle: pixels, or this share of its width if more
_GRIP = 18  # pixels by which a pointer may slip off the button that it is on


@dataclass(slots=True)
class Pointer:
    """A hand, and what it has been doing."""

    hand: Hand
    held: bool = False
    pressed: bool = False  # in this frame
    taken: bool = False  # the menus have its press, until it is let go
    menu_pressed: bool = False
    menu_held_long: bool = False  # once
    hovered: str = ""
    still: float = 0.0  # seconds
    sighting: Sighting = field(default_factory=Sighting)
    _since_press: float = math.inf
    _menu: float | None = None  # seconds for which that button has been held
    _rest: Pose | None = None

    @property
    def awake(self) -> bool:
        return self.hand.kind == "mouse" or self.still < LAID_DOWN

    @property
    def in_use(self) -> bool:
        """Only a press shows that she means to use it; a recent one for a bare hand, which always stirs."""
        if self.hand.kind == "bare":
            return self._since_press < LAID_DOWN
        return self.awake and self._since_press < math.inf

    def update(self, hand: Hand, seconds: float) -> None:
        was_held, self.hand = self.held, hand
        self.held = hand.select > (_RELEASE if was_held else _PRESS)
        self.pressed = self.held and not was_held
        self.taken &= self.held
        before, self._menu = self._menu, (self._menu or 0.0) + seconds if hand.menu else None
        self.menu_pressed = hand.menu and before is None
        self.menu_held_long = (before or 0.0) < LONG_PRESS <= (self._menu or 0.0)
        self._since_press = 0.0 if self.pressed or self.menu_pressed else self._since_press + seconds
        self.still += seconds
        if (aim := hand.stage_from_aim) and (self.pressed or self.menu_pressed or self._has_moved(aim)):
            self._rest, self.still = aim, 0.0

    def _has_moved(self, aim: Pose) -> bool:
        if self._rest is None:
            return True
        rest, tip = self._rest, (0.0, 0.0, -0.5)
        return max(math.dist(aim.position, rest.position), math.dist(aim.apply(tip), rest.apply(tip))) > _STIR


class Pointers:
    def __init__(self) -> None:
        self._by_side: dict[Side, Pointer] = {}

    def update(self, hands: Sequence[Hand], seconds: float) -> list[Pointer]:
        """One that is first seen with a button held has not pressed it."""
        known, self._by_side = self._by_side, {}
        for hand in hands:
            pointer = known.get(hand.side) or Pointer(
                hand, hand.select > _PRESS, _menu=math.inf if hand.menu else None
            )
            pointer.update(hand, seconds)
            self._by_side[hand.side] = pointer
        return list(self._by_side.values())


class Dwell:
    """A look that rests on a target chooses it, once. It must have come there by her own doing."""

    def __init__(self) -> None:
        self.target = ""
        self._seconds: float | None = None  # None until her look moves on
        self._fresh = True

    @property
    def share(self) -> float:
        return (self._seconds or 0.0) / DWELL

    def disarm(self) -> None:
        """Whatever she next looks at has come under her look, and not the other way round."""
        self._fresh, self._seconds = True, None

    def heeds(self, button: Piece, pixel: tuple[float, float]) -> bool:
        """A look takes hold only at the label, which leaves room on a full page for a head to rest."""
        box, (least, share) = button.box, _LABEL_REACH
        at_label = abs(pixel[0] - box.left - box.width / 2) <= max(least, share * box.width)
        return self._fresh or button.name == self.target or (at_label and box.holds(pixel))

    def rest_on(self, target: str, seconds: float) -> bool:
        if target != self.target and not self._fresh:
            self._seconds = 0.0 if target else None
        elif self._seconds is not None:
            self._seconds += seconds
        self.target, self._fresh = target, False
        if self.share < 1:
            return False
        self._seconds = None
        return True


def button_at(page: Page, pixel: tuple[float, float], last: str) -> Piece | None:
    """The gaps between buttons count too, and the `last` one holds on to a trembling pointer."""

    if not (-_GRIP <= pixel[0] <= page.size[0] + _GRIP and -_GRIP <= pixel[1] <= page.size[1] + _GRIP):
        return None

    def away(button: Piece) -> float:
        box = button.box
        return math.dist(pixel, (box.left + box.width / 2, box.top + box.height / 2))

    near = [button for button in page.buttons() if button.box.inset(-_GRIP).holds(pixel)]
    under = [button for button in near if button.box.inset(-GAP // 2).holds(pixel)]
    if len(under) > 1:  # pins may overlap
        return min(under, key=away)
    return next((button for button in near if button.name == last), under[0] if under else None)
