"""Where each hand and her look point in one frame: at a page, or past it at a thing in the site."""

import math
from dataclasses import dataclass, field

from vrguide.foyer.choices import Choice
from vrguide.foyer.menus.asking import Sighting
from vrguide.foyer.menus.pieces import Page, Piece
from vrguide.foyer.menus.placement import DISTANCE, Surface
from vrguide.foyer.menus.pointing import Dwell, Pointer, button_at
from vrguide.foyer.menus.situation import Situation
from vrguide.frame import Beam, Pulse
from vrguide.space import Point, Pose
from vrguide.tablet.layout import Box

_STUB = 0.25  # metres of a ray that points at nothing
_TICK, _CLICK = (0.2, 0.015), (0.6, 0.04)  # strength and seconds
_RING_LIFT = 40  # pixels over a button's top edge, where the ring leaves its label free
_STEERING = 0.5  # of a stick's travel


@dataclass(slots=True)
class Aiming:
    page: Page
    surface: Surface
    is_open: bool  # else the page is the dock
    asking: bool  # she has said that she will point at something
    now: Situation
    seconds: float

    choices: list[Choice] = field(default_factory=list)
    beams: list[Beam] = field(default_factory=list)
    pulses: list[Pulse] = field(default_factory=list)
    hovered: set[str] = field(default_factory=set)
    pressed: Piece | None = None
    by_look: bool = False  # is how it was pressed
    tag: tuple[str, str | None, Point] | None = None  # a feature, the kind of hand, and where it is

    def point(self, pointer: Pointer) -> None:
        hand = pointer.hand
        pointer.taken |= self.is_open and pointer.held
        teleports = pointer.held and not (pointer.pressed or pointer.taken)
        steers = not self.is_open and (teleports or math.hypot(*hand.stick) > _STEERING)
        if (ray := hand.stage_from_aim) is None or steers:
            pointer.hovered = ""
            return
        start, met = None if hand.kind == "mouse" else ray.position, self.surface.meet(ray)
        button = button_at(self.page, met[0], pointer.hovered) if met else None
        self._hover(pointer, button)
        if met and (button or (self.is_open and Box(0, 0, *self.page.size).holds(met[0]))):
            self.beams.append(Beam(start, met[1], lit=button is not None))
        elif self.is_open:
            self.beams.append(Beam(start, ray.apply((0.0, 0.0, -DISTANCE))))
        elif pointer.awake and (hand.kind == "mouse" or self.now.settings.one_hand in (None, hand.side)):
            self._point_into_site(pointer, ray)

    def look(self, head: Pose, dwell: Dwell, sighting: Sighting) -> None:
        met = self.surface.meet(head)
        button = button_at(self.page, met[0], dwell.target) if met else None
        if met and button and not dwell.heeds(button, met[0]):
            button = None
        if self.asking and not button:
            self._look_into_site(head, dwell, sighting)
            return
        if dwell.rest_on(button.name if button else "", self.seconds) and not self.pressed:
            self.pressed, self.by_look = button, True
        if button:
            self.hovered.add(button.name)
        if met and Box(0, 0, *self.page.size).inset(-60 if self.is_open else 0).holds(met[0]):
            self.beams.append(Beam(None, met[1], lit=button is not None))
        if button and dwell.share:
            above = button.box._replace(top=button.box.top - _RING_LIFT, height=0)
            self.beams.append(Beam(None, self.surface.middle(above), lit=True, dwell=dwell.share))

    def _hover(self, pointer: Pointer, button: Piece | None) -> None:
        if button and pointer.pressed:
            pointer.taken, self.pressed = True, button
            self.pulses.append(Pulse(pointer.hand.side, *_CLICK))
        elif button and button.name != pointer.hovered and pointer.awake:
            self.pulses.append(Pulse(pointer.hand.side, *_TICK))
        if button and pointer.awake:
            self.hovered.add(button.name)
        pointer.hovered = button.name if button else ""

    def _point_into_site(self, pointer: Pointer, ray: Pose) -> None:
        hand, sighting = pointer.hand, pointer.sighting
        sighting.follow(ray, self.now, self.seconds, afresh=pointer.pressed)
        if pointer.pressed and (sighting.feature or self.asking):
            pointer.taken, self.asking = True, False
            self.choices.append(sighting.ask(ray, self.now))
            self.pulses.append(Pulse(hand.side, *_CLICK))
        if sighting.named:
            self.tag = sighting.feature, hand.kind, sighting.place(ray)
        if hand.kind != "mouse":
            end = sighting.place(ray) if sighting.feature else ray.apply((0.0, 0.0, -_STUB))
            self.beams.append(Beam(ray.position, end, lit=bool(sighting.feature)))
        elif sighting.named or self.asking:
            self.beams.append(Beam(None, ray.apply((0.0, 0.0, -DISTANCE)), lit=bool(sighting.feature)))

    def _look_into_site(self, head: Pose, dwell: Dwell, sighting: Sighting) -> None:
        sighting.follow(head, self.now, self.seconds)
        if dwell.rest_on(sighting.feature, self.seconds):
            self.asking = False
            self.choices.append(sighting.ask(head, self.now))
        end = sighting.place(head) if sighting.feature else head.apply((0.0, 0.0, -4 * DISTANCE))
        self.beams.append(Beam(None, end, lit=bool(sighting.feature), dwell=dwell.share))
        if sighting.named:
            self.tag = sighting.feature, None, end
