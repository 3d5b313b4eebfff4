"""The menus of one machine. What she chooses depends on her input alone, never on what is painted yet."""

from dataclasses import replace
from functools import cache, partial

from vrguide.foyer.choices import Begin, ChangeSettings, Choice
from vrguide.foyer.menus import pages, placement, questions
from vrguide.foyer.menus.aiming import Aiming
from vrguide.foyer.menus.asking import Sighting
from vrguide.foyer.menus.course import Course
from vrguide.foyer.menus.dock import dock, name_tag
from vrguide.foyer.menus.easel import Easel
from vrguide.foyer.menus.map_page import backdrop
from vrguide.foyer.menus.pieces import Context, Page
from vrguide.foyer.menus.placement import Anchor, Surface
from vrguide.foyer.menus.pointing import Dwell, Pointer, Pointers
from vrguide.foyer.menus.showing import Showing
from vrguide.foyer.menus.situation import Phase, Reply, Situation
from vrguide.frame import EYE_HEIGHT, Board, FieldOfView, Frame, FrameInput, field_of_view
from vrguide.settings import Travel
from vrguide.site.site import Site
from vrguide.space import Point, Pose
from vrguide.tablet.evidence import legend
from vrguide.tablet.labels import Labels
from vrguide.tablet.plan import Plan

_LONGEST_STEP = 0.25  # seconds; a stall must not fill a ring that she never saw
_DIMMING = 0.4  # seconds from clear to dark
_RESTING_DOCK = 0.65  # its opacity while it has nothing to say and nothing points at it


class Menus:
    def __init__(self, site: Site, plan: Plan, *, flat: bool) -> None:
        """Paints the map and the pages of the first language. `flat` is for a window."""
        self._site, self._plan, self._flat = site, plan, flat
        self._labels = cache(partial(Labels, site))  # by language
        self._easel = Easel(backdrop(site, plan))
        self.reset()
        first = self._context(Situation(Phase.TOUR, site.languages[0], next(iter(site.tours), None)))
        for make in pages.ALL:
            for piece in make(first).pieces:
                self._easel.pixels(piece)

    def reset(self) -> None:
        """For a new visitor."""
        self._course = Course(flat=self._flat)
        self._pointers, self._dwell, self._sighting = Pointers(), Dwell(), Sighting()
        self._showing, self._tag_showing, self._sign_showing = (Showing(self._easel) for _ in range(3))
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
        given, course = frame.input, self._course
        seconds = 0.0 if self._time is None else min(max(given.time - self._time, 0.0), _LONGEST_STEP)
        self._time, self._head = given.time, given.stage_from_head or self._head
        self._easel.begin_frame(seconds)
        if course.advance(situation.phase, seconds) or given.recentred:
            self._anchor = None
        context = self._context(situation)
        pointers = self._pointers.update(given.hands if given.present else (), seconds)
        choices = self._heed_keys(given, pointers, situation)
        page, surface = self._stand(frame, context, seconds)
        aiming = Aiming(page, surface, self.page is not None, course.asking > 0, situation, seconds)
        choices += self._choose(aiming, given, pointers)
        self._dim += min(max(page.dim - self._dim, -seconds / _DIMMING), seconds / _DIMMING)
        sign = self._sign_boards(frame, context, seconds)
        return Reply(
            tuple(choices),
            tuple(pointer.hand for pointer in pointers if not (aiming.is_open or pointer.taken)),
            (*self._page_boards(aiming), *self._tag_boards(aiming, context), *sign),
            tuple(aiming.beams),
            tuple(aiming.pulses),
            open=course.current(situation) is not None,
            paused=course.paused,
            dim=self._dim,
            draft=course.draft,
            legend=legend(self._site, context.labels, situation.period)
            if situation.settings.evidence
            else (),
        )

    def _context(self, now: Situation) -> Context:
        head = now.site_from_stage @ self._head
        where = head.position[0], head.position[2], -placement.heading(head)
        return Context(self._site, self._plan, self._labels(now.language), now, self._flat, where)

    def _heed_keys(self, given: FrameInput, pointers: list[Pointer], now: Situation) -> list[Choice]:
        if any(pointer.menu_pressed for pointer in pointers):
            self._course.toggle(pages.main)
        elif any(pointer.menu_held_long for pointer in pointers):
            self._course.toggle(pages.safe_place)
        keys = given.desk.asked if given.desk else ()
        choices = [choice for key in keys for choice in self._course.shortcut(key, now)]
        return choices + self._course.write(given.desk.typed if given.desk else "")

    def _stand(self, frame: Frame, context: Context, seconds: float) -> tuple[Page, Surface]:
        """The open page, or else the dock."""
        course = self._course
        if current := course.current(context.now):
            page = current[0](replace(context, sheet=current[1], draft=course.draft or ""))
        else:
            page = dock(context, course.seconds_in_phase, asking=course.asking > 0)
        if bool(current) != (self.page is not None):
            self._anchor = None
            self._showing.clear()
        anchor = self._anchor or Anchor(self._head)
        if self._flat:
            surface = placement.in_window(
                self._head, _field(frame), page.size, cornered=not current, low=page.low
            )
        elif current:
            anchor.keep_before(self._head, seconds)
            surface = anchor.page(page.size, low=page.low)
        else:
            anchor.trail(self._head, seconds)
            surface = anchor.dock(page.size)
        same = self._anchor and self._standing and _has_same_buttons(page, self._standing[0])
        if anchor.gliding or not same:
            self._dwell.disarm()
        # Without a tracked head the place is only a guess, which is not kept.
        self._anchor = anchor if frame.input.stage_from_head else self._anchor
        self._standing = page, surface
        return page, surface

    def _choose(self, aiming: Aiming, given: FrameInput, pointers: list[Pointer]) -> list[Choice]:
        for pointer in pointers:
            aiming.point(pointer)
        hands_rule = any(pointer.in_use for pointer in pointers)
        attends = given.present and given.stage_from_head and given.worn is not False
        if attends and not self._flat and (aiming.asking or not hands_rule):
            aiming.look(self._head, self._dwell, self._sighting)
        else:
            self._dwell.disarm()
        if not aiming.asking:
            self._course.asking = 0.0
        does, now = aiming.pressed.does if aiming.pressed else (), aiming.now
        if aiming.by_look and now.phase is Phase.WELCOME and Begin() in does:  # she has no controller in use
            does = ChangeSettings(replace(now.settings, travel=Travel.FOLLOW)), *does
        return [*aiming.choices, *self._course.do(does)]

    def _page_boards(self, aiming: Aiming) -> list[Board]:
        resting = not (aiming.is_open or aiming.hovered) and len(aiming.page.pieces) == 1
        opacity = _RESTING_DOCK if resting else 1.0
        return self._showing.boards(aiming.page, aiming.surface, aiming.seconds, aiming.hovered, opacity)

    def _tag_boards(self, aiming: Aiming, context: Context) -> list[Board]:
        if aiming.tag is None:
            self._tag_showing.clear()
            return []
        feature, kind, place = aiming.tag
        tag = name_tag(context, feature, kind)
        surface = placement.beside(self._head.position, place, tag.size)
        return self._tag_showing.boards(tag, surface, aiming.seconds)

    def _sign_boards(self, frame: Frame, context: Context, seconds: float) -> list[Board]:
        desk = frame.input.desk
        sign = None if self.page else questions.sign(context, gamepad=bool(desk and desk.gamepad))
        if sign is None:
            self._sign_showing.clear()
            return []
        if self._flat:
            surface = placement.atop_window(self._head, _field(frame), sign.size)
        else:
            surface = (self._anchor or Anchor(self._head)).sign(sign.size)
        return self._sign_showing.boards(sign, surface, seconds)


def _field(frame: Frame) -> FieldOfView:
    return frame.views[0].field if frame.views else field_of_view(16, 9)


def _has_same_buttons(page: Page, other: Page) -> bool:
    def names(of: Page) -> list[str]:
        return [of.name, *(button.name for button in of.buttons())]

    return page is other or names(page) == names(other)
