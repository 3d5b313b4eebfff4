"""A visitor who works the menus with a controller, a mouse or her look."""

from dataclasses import replace

from vrguide.foyer.choices import Begin, ChangeSettings, SetLanguage, SetPeriod, SetTour
from vrguide.foyer.menus.menus import Menus
from vrguide.foyer.menus.pointing import DWELL
from vrguide.foyer.menus.situation import Phase, Situation
from vrguide.frame import Frame, FrameInput, Hand
from vrguide.settings import Side
from vrguide.space import Pose, look_at
from vrguide.tablet.plan import Plan

EYES = (0.0, 1.6, 0.0)
WRIST = (0.2, 1.2, -0.2)
FRAME = 1 / 30


class Chooser:
    """Keeps what she has chosen in `now`, so that the next page shows it."""

    def __init__(self, site, phase=Phase.TOUR, *, flat=False, menus=None, **situation):
        self.menus = menus or Menus(site, Plan(site, None), flat=flat)
        self.menus.reset()
        self.now = replace(Situation(phase, site.languages[0], next(iter(site.tours))), **situation)
        self.head, self.hands, self.time, self.views = Pose(EYES), (), 0.0, ()
        self.chosen, self.pulses, self.flat = [], [], flat
        self.step()

    def step(self, seconds=FRAME, **given):
        self.time += seconds
        frame_input = replace(FrameInput(self.time, self.head, hands=self.hands), **given)
        self.reply = self.menus.step(Frame(frame_input, self.views), self.now)
        self.chosen += self.reply.choices
        self.pulses += self.reply.pulses
        for choice in self.reply.choices:
            if isinstance(choice, SetLanguage | SetTour | SetPeriod | ChangeSettings):
                (name,) = choice.__slots__
                self.now = replace(self.now, **{name: getattr(choice, name)})
            elif choice == Begin():
                self.now = replace(
                    self.now, phase=Phase.WELCOME if self.now.phase is Phase.ATTRACT else Phase.TOUR
                )
        return self.reply

    def wait(self, seconds, **given):
        for _ in range(round(seconds / FRAME)):
            self.step(**given)
        return self.reply

    def hold(self, target, **controls):
        """Points at a button, by name, or at a place on the stage."""
        place = self.menus.buttons()[target] if isinstance(target, str) else target
        kind, origin = ("mouse", EYES) if self.flat else ("controller", WRIST)
        self.hands = (replace(Hand(Side.RIGHT, kind, look_at(origin, place)), **controls),)
        return self.step()

    def click(self, *names):
        for name in names:
            place = self.menus.buttons()[name]
            for select in (0.0, 1.0, 0.0):
                self.hold(place, select=select)

    def look(self, target, seconds=FRAME):
        self.head = look_at(
            self.head.position, self.menus.buttons()[target] if isinstance(target, str) else target
        )
        return self.wait(seconds)

    def stare(self, *names):
        """With a glance straight ahead and a little up before each, where no page has a button."""
        for name in names:
            self.look((0.0, 2.4, -1.6), 2 * FRAME)
            self.look(name, DWELL + 4 * FRAME)
