"""The menus of one machine. What she chooses depends on her input alone, never on what is painted yet."""

import math
from dataclasses import dataclass, field, replace

from vrguide.foyer.choices import Begin, ChangeSettings, Choice
from vrguide.foyer.menus import pages, placement
from vrguide.foyer.menus.asking import Sighting
from vrguide.foyer.menus.course import Course
from vrguide.foyer.menus.dock import HINT_SECONDS, dock, name_tag
from vrguide.foyer.menus.easel import Easel
from vrguide.foyer.menus.pieces import Context, Page, Piece
from vrguide.foyer.menus.placement import DISTANCE, Anchor, Surface
from vrguide.foyer.menus.pointing import Dwell, Pointer, Pointers, button_at
from vrguide.foyer.menus.showing import Showing
from vrguide.foyer.menus.situation import Phase, Reply, Situation
from vrguide.frame import EYE_HEIGHT, Beam, Board, Frame, Pulse, field_of_view
from vrguide.settings import Side, Travel
from vrguide.site.site import Site
from vrguide.space import Point, Pose
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import Box
from vrguide.tablet.plan import Plan

_LONGEST_STEP = 0.25  # seconds; a stall must not fill a ring that she never saw
_DIMMING = 0.4  # seconds from clear to dark
_RESTING_DOCK = 0.6  # its opacity while nothing points near it
_STUB = 0.25  # metres of a ray that points at nothing
_TICK, _CLICK = (0.2, 0.015), (0.6, 0.04)  # strength and seconds


@dataclass(slots=True)
class _Answer:
    """What one frame gathers."""

    choices: list[Choice] = field(default_factory=list)
    beams: list[Beam] = field(default_factory=list)
    pulses: list[Pulse] = field(default_factory=list)
    hovered: set[str] = field(default_factory=set)
    pressed: Piece | None = None
    tag: tuple[str, str | None, Point] | None = None  # a feature, the kind of hand, and where it is


class Menus:
    def __init__(self, site: Site, plan: Plan, *, flat: bool) -> None:
        """Paints what is too slow for a frame. `flat` is for a window."""
        self._site, self._plan, self._flat = site, plan, flat
        self._easel = Easel()
        self.reset()
        first = self._context(Situation(Phase.TOUR, site.languages[0], next(iter(site.tours), None)))
        for make in pages.ALL:
            for piece in make(first).pieces:
                self._easel.pixels(piece)

    def reset(self) -> None:
        """For a new visitor."""
        self._course, self._pointers, self._dwell = Course(), Pointers(), Dwell()
        self._showing, self._tag_showing = Showing(self._easel), Showing(self._easel)
        self._sightings: dict[Side | None, Sighting] = {}  # None: her look's
        self._head = Pose((0.0, EYE_HEIGHT, 0.0))
        self._anchor: Anchor | None = None
        self._standing: tuple[Page, Surface] | None = None
        self._time: float | None = None
        self._dim = 0.0

    @property
    def page(self) -> str | None:
        """The name of the open page."""
        return self._standing[0].name if self._standing and self._standing[0].name != "dock" else None

    def buttons(self) -> dict[str, Point]:
        """Where the middle of each button is on the stage."""
        if self._standing is None:
            return {}
        page, surface = self._standing
        return {button.name: surface.middle(button.box) for button in page.buttons()}

    def step(self, frame: Frame, situation: Situation) -> Reply:
        given = frame.input
        seconds = min(
            max(given.time - (given.time if self._time is None else self._time), 0.0), _LONGEST_STEP
        )
        self._time, self._head = given.time, given.stage_from_head or self._head
        self._easel.begin_frame(seconds)
        if self._course.advance(situation.phase, seconds) or given.recentred or not given.stage_from_head:
            self._anchor = None
        answer, context = _Answer(), self._context(situation)
        pointers = self._pointers.update(given.hands if given.present else (), seconds)
        self._heed_keys(frame, pointers, situation, answer)
        page, surface = self._stand(frame, context, seconds)
        was_open = self.page is not None
        on_page = [self._point(pointer, page, surface, situation, seconds, answer) for pointer in pointers]
        hands_rule = any(p.awake and (p.used or on) for p, on in zip(pointers, on_page, strict=True))
        attends = given.present and given.stage_from_head and given.worn is not False
        if attends and not self._flat and (self._course.asking or not hands_rule):
            self._look(page, surface, situation, seconds, answer)
        else:
            self._dwell.disarm()
        if answer.pressed:
            answer.choices += self._course.do(answer.pressed.does)
        self._dim += min(max(page.dim - self._dim, -seconds / _DIMMING), seconds / _DIMMING)
        return Reply(
            tuple(answer.choices),
            tuple(pointer.hand for pointer in pointers if not (was_open or pointer.taken)),
            (*self._page_boards(page, surface, seconds, answer), *self._tag_boards(context, seconds, answer)),
            tuple(answer.beams),
            tuple(answer.pulses),
            open=self._course.current(situation) is not None,
            paused=self._course.paused,
            dim=self._dim,
        )

    def _context(self, now: Situation) -> Context:
        head = now.site_from_stage @ self._head
        where = head.position[0], head.position[2], -placement.heading(head)
        return Context(self._site, self._plan, Labels(self._site, now.language), now, self._flat, where)

    def _heed_keys(self, frame: Frame, pointers: list[Pointer], now: Situation, answer: _Answer) -> None:
        if any(pointer.menu_pressed for pointer in pointers):
            self._course.toggle(pages.main)
        elif any(pointer.menu_held_long for pointer in pointers):
            self._course.toggle(pages.safe_place)
        for key in frame.input.desk.asked if frame.input.desk else ():
            answer.choices += self._course.shortcut(key, now)

    def _stand(self, frame: Frame, context: Context, seconds: float) -> tuple[Page, Surface]:
        """The open page, or else the dock."""
        course, last = self._course, self._standing[0] if self._standing else None
        if current := course.current(context.now):
            page = current[0](replace(context, sheet=current[1]))
        else:
            page = dock(context, course.seconds_in_phase, asking=bool(course.asking))
        if bool(current) != (self.page is not None):
            self._anchor = None
            self._showing.clear()
        if self._anchor is None or last is None or _names(page) != _names(last):
            self._dwell.disarm()
        self._anchor = self._anchor or Anchor(self._head)
        if self._flat:
            field_ = frame.views[0].field if frame.views else field_of_view(16, 9)
            surface = placement.in_window(self._head, field_, page.size, cornered=not current)
        elif current:
            self._anchor.keep_before(self._head, seconds)
            surface = self._anchor.page(page.size)
        else:
            self._anchor.trail(self._head, seconds)
            surface = self._anchor.dock(page.size)
        if self._anchor.gliding:
            self._dwell.disarm()
        self._standing = page, surface
        return page, surface

    def _point(
        self, pointer: Pointer, page: Page, surface: Surface, now: Situation, seconds: float, answer: _Answer
    ) -> bool:
        """Whether the hand points at the page."""
        hand, is_open = pointer.hand, self.page is not None
        pointer.taken |= is_open and pointer.held
        steers = (pointer.held and not (pointer.pressed or pointer.taken)) or math.hypot(*hand.stick) > 0.5
        if (ray := hand.stage_from_aim) is None or (steers and not is_open):
            pointer.hovered = ""
            return False
        start, met = None if hand.kind == "mouse" else ray.position, surface.meet(ray)
        button = button_at(page, met[0], pointer.hovered) if met else None
        if button and button.name != pointer.hovered and not pointer.pressed:
            answer.pulses.append(Pulse(hand.side, *_TICK))
        pointer.hovered = button.name if button else ""
        if met and (button or (is_open and Box(0, 0, *page.size).holds(met[0]))):
            answer.beams.append(Beam(start, met[1], lit=button is not None))
            if button and pointer.awake:
                answer.hovered.add(button.name)
            if button and pointer.pressed:
                pointer.taken, answer.pressed = True, button
                answer.pulses.append(Pulse(hand.side, *_CLICK))
            return True
        if is_open:
            answer.beams.append(Beam(start, ray.apply((0.0, 0.0, -DISTANCE))))
        elif pointer.awake and (hand.kind == "mouse" or now.settings.one_hand in (None, hand.side)):
            self._point_into_site(pointer, ray, now, seconds, answer)
        return False

    def _point_into_site(
        self, pointer: Pointer, ray: Pose, now: Situation, seconds: float, answer: _Answer
    ) -> None:
        hand = pointer.hand
        sighting = self._sightings.setdefault(hand.side, Sighting())
        sighting.follow(ray, now, seconds, afresh=pointer.pressed)
        if pointer.pressed and (sighting.feature or self._course.asking):
            pointer.taken, self._course.asking = True, 0.0
            answer.choices.append(sighting.ask(ray, now))
            answer.pulses.append(Pulse(hand.side, *_CLICK))
        if sighting.named:
            answer.tag = sighting.feature, hand.kind, sighting.place(ray)
        if hand.kind != "mouse":
            end = sighting.place(ray) if sighting.named else ray.apply((0.0, 0.0, -_STUB))
            answer.beams.append(Beam(ray.position, end, lit=sighting.named))
        elif sighting.named or self._course.asking:
            answer.beams.append(Beam(None, ray.apply((0.0, 0.0, -DISTANCE)), lit=bool(sighting.feature)))

    def _look(self, page: Page, surface: Surface, now: Situation, seconds: float, answer: _Answer) -> None:
        head, dwell = self._head, self._dwell
        met = surface.meet(head)
        button = button_at(page, met[0], dwell.target) if met else None
        if self._course.asking and not button:
            self._look_into_site(now, seconds, answer)
            return
        if dwell.rest_on(button.name if button else "", seconds) and button:
            answer.pressed = answer.pressed or button
            if now.phase is Phase.WELCOME and Begin() in button.does:  # she has used no controller so far
                answer.choices.append(ChangeSettings(replace(now.settings, travel=Travel.FOLLOW)))
        if button:
            answer.hovered.add(button.name)
        if met and Box(0, 0, *page.size).inset(-60 if self.page else 0).holds(met[0]):
            answer.beams.append(Beam(None, met[1], lit=button is not None, dwell=dwell.share))

    def _look_into_site(self, now: Situation, seconds: float, answer: _Answer) -> None:
        head, sighting = self._head, self._sightings.setdefault(None, Sighting())
        sighting.follow(head, now, seconds)
        if self._dwell.rest_on(sighting.feature, seconds):
            self._course.asking = 0.0
            answer.choices.append(sighting.ask(head, now))
        end = sighting.place(head) if sighting.feature else head.apply((0.0, 0.0, -4 * DISTANCE))
        answer.beams.append(Beam(None, end, lit=bool(sighting.feature), dwell=self._dwell.share))
        if sighting.named:
            answer.tag = sighting.feature, None, end

    def _page_boards(self, page: Page, surface: Surface, seconds: float, answer: _Answer) -> list[Board]:
        resting = not (self.page or answer.hovered or self._course.seconds_in_phase < HINT_SECONDS)
        opacity = _RESTING_DOCK if resting and len(page.pieces) == 1 else 1.0
        return self._showing.boards(page, surface, seconds, answer.hovered, opacity)

    def _tag_boards(self, context: Context, seconds: float, answer: _Answer) -> list[Board]:
        if answer.tag is None:
            self._tag_showing.clear()
            return []
        feature, kind, place = answer.tag
        tag = name_tag(context, feature, kind)
        return self._tag_showing.boards(tag, placement.beside(self._head.position, place, tag.size), seconds)


def _names(page: Page) -> list[str]:
    return [page.name, *(button.name for button in page.buttons())]
