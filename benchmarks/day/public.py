"""One visitor after another, who give a kiosk nothing but a headset's input. Each `yield` is a frame."""

import math
import random
from collections.abc import Iterator
from dataclasses import replace

from vrguide.foyer.foyer import Foyer
from vrguide.foyer.menus.situation import Phase
from vrguide.frame import EYE_HEIGHT, FrameInput, Hand
from vrguide.settings import Side
from vrguide.space import Pose, look_at
from vrguide.visit.visitors import STEP_FREE, Visitor
from vrguide.wishes import Farewell, GoTo, Wish

FRAME = 0.25  # seconds; the visit still runs all of its ticks
_KINDS = ("follows", "follows", "asks", "asks", "lags", "leaves", "wanders", STEP_FREE)
_HEAD = Pose((0.0, EYE_HEIGHT, 0.0))
_STANDING = FrameInput(0.0, _HEAD, worn=True)
_WRIST = (0.2, 1.2, -0.2)
_MENU_EVERY = 90.0  # seconds, on average
_MOST_CLICKS = 6  # in one go
_PATIENCE = 120.0  # seconds for which she waits for the kiosk

Conduct = Iterator[FrameInput]  # whose times are left for the rig to fill in


class StuckError(Exception):
    """The kiosk does not do what a visitor is waiting for."""


class Public:
    def __init__(self, foyer: Foyer, seed: int) -> None:
        self._kiosk, self._menus, self._foyer = foyer.kiosk, foyer.menus, foyer
        self._random = random.Random(seed)

    def visit(self, seconds: float, *, dutiful: bool) -> Conduct:
        """From putting the headset on until the reset. The `dutiful` follow the guide and touch nothing."""
        yield from self._wait_for(Phase.WELCOME)
        for _ in range(0 if dutiful else self._random.randrange(3)):
            yield from self._click_any(but="begin")
        while self._menus.page != "welcome":
            yield from self._click("back")
        yield from self._click("begin")
        yield from self._wait_for(Phase.TOUR)
        yield from self._tour(seconds, dutiful=dutiful)
        if self._kiosk.stay.phase is Phase.TOUR and self._random.random() < 0.3:
            yield _wishing(_STANDING, Farewell())
            yield from self._wait_for(Phase.GOODBYE, or_give_up_after=20.0)
        yield from self._wait_for(Phase.ATTRACT, worn=False)

    def _tour(self, seconds: float, *, dutiful: bool) -> Conduct:
        kiosk, chance = self._kiosk, self._random
        kind, visit = "follows" if dutiful else chance.choice(_KINDS), None
        site = kiosk.visit.venue.site
        # Few stay long enough to walk to the far stops, so half of them ask to be taken to one.
        stops = [*site.features, *list(kiosk.visit.venue.scripts) * 3]
        leap_at = None if dutiful or chance.random() < 0.5 else chance.randrange(round(5 / FRAME))
        for frame in range(round(seconds / FRAME)):
            if kiosk.stay.phase is not Phase.TOUR:
                return
            if kiosk.visit is not visit:  # as after a change of language, tour or period
                visit = kiosk.visit
                visitor = Visitor(kind, visit, chance.randrange(2**32))
            head, intents = visitor.move(FRAME)
            given = FrameInput(0.0, _breathing(head, frame), intents, worn=True)
            yield _wishing(given, GoTo(chance.choice(stops))) if frame == leap_at else given
            if not dutiful and chance.random() < FRAME / _MENU_EVERY:
                yield from self._browse()

    def _browse(self) -> Conduct:
        """Opens the menu and presses whatever is there."""
        yield from self._press_menu()
        for _ in range(self._random.randint(1, _MOST_CLICKS)):
            if self._foyer.paused:
                yield from self._click_any()
        if self._foyer.paused:
            yield from self._press_menu()

    def _press_menu(self) -> Conduct:
        for held in (False, True, False):
            yield replace(_STANDING, hands=(Hand(Side.RIGHT, menu=held),))

    def _click_any(self, but: str = "") -> Conduct:
        if names := [name for name in self._menus.buttons() if name != but]:
            yield from self._click(self._random.choice(names))

    def _click(self, name: str) -> Conduct:
        if name not in (buttons := self._menus.buttons()):
            raise StuckError(f'the page "{self._menus.page}" has no button "{name}"')
        aim = look_at(_WRIST, buttons[name])
        for select in (0.0, 1.0, 0.0, 0.0):
            yield replace(_STANDING, hands=(Hand(Side.RIGHT, stage_from_aim=aim, select=select),))

    def _wait_for(self, phase: Phase, *, worn: bool = True, or_give_up_after: float = 0.0) -> Conduct:
        for frame in range(round((or_give_up_after or _PATIENCE) / FRAME)):
            yield FrameInput(0.0, _breathing(_HEAD, frame), worn=worn)
            if self._kiosk.stay.phase is phase:
                return
        if not or_give_up_after:
            raise StuckError(f"the kiosk stays in {self._kiosk.stay.phase.value}, short of {phase.value}")


def _breathing(head: Pose, frame: int) -> Pose:
    """Or the kiosk would take the headset to be lying on a table."""
    return Pose((0.0, 0.005 * math.sin(2 * frame * FRAME), 0.0)) @ head


def _wishing(given: FrameInput, wish: Wish) -> FrameInput:
    return replace(given, intents=replace(given.intents, wishes=(wish,)))
