"""From one visitor to the next: attract, welcome, tour and goodbye.

All that a visitor can change is in one `Stay` and one `Visit`. A reset drops both, so it can forget nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from vrguide.foyer.absence import Absence
from vrguide.foyer.choices import (
    Begin,
    CalibrateHeight,
    ChangeSettings,
    Choice,
    ReturnToGuide,
    SetLanguage,
    SetPeriod,
    SetTour,
    StartOver,
    StillHere,
)
from vrguide.foyer.menus.situation import Phase
from vrguide.foyer.tally import Count, Ending, Tally
from vrguide.frame import FrameInput
from vrguide.minds.mind import TourEvent
from vrguide.settings import Settings
from vrguide.visit.venue import Venue
from vrguide.visit.visit import Visit, Witness
from vrguide.wishes import Farewell, Wish

_SETTLING = 1.0  # seconds after a reset, in which the pointer jumps by itself
_LONGEST_FAREWELL = 20.0  # seconds, after which the goodbye page comes even if a menu holds the guide up


@dataclass(frozen=True, slots=True)
class Offer:
    """What every visitor starts from."""

    venues: Mapping[str | None, Venue]  # by period
    language: str
    tour: str | None
    period: str | None = None
    unattended: bool = False  # it waits for visitors, limits their time and notices when they leave
    headset: bool = False


@dataclass(slots=True)
class Stay:
    phase: Phase
    language: str
    tour: str | None
    period: str | None
    settings: Settings = field(default_factory=Settings)
    tally: Tally | None = None  # from the tour's beginning
    wishes: list[Wish] = field(default_factory=list)  # that the guide has yet to hear
    in_phase: float = 0.0  # seconds
    parting: float | None = None  # seconds since he was asked to say goodbye


class Kiosk:
    def __init__(
        self,
        offer: Offer,
        witnesses: Sequence[Witness] = (),
        on_visit: Callable[[Visit, str | None], None] = lambda visit, period: None,
        count: Count | None = None,
    ) -> None:
        """`on_visit` hears of each visit that takes the place of another, before anything happens in it."""
        self.offer, self._witnesses, self._on_visit, self._count = offer, witnesses, on_visit, count
        self.rules = offer.venues[offer.period].site.kiosk
        self.absence = Absence(self.rules, headset=offer.headset)
        self.stay = self._fresh(Phase.ATTRACT if offer.unattended else Phase.TOUR)
        self.stay.tally = None if offer.unattended else Tally()
        self.beginnings = 0  # of visits whose clock starts at 0; one that is carried on keeps its own
        self.visit = self._new_visit()
        if offer.unattended:
            self._enter(Phase.ATTRACT)

    @property
    def seconds_left(self) -> float | None:
        if not (self.offer.unattended and self.rules.minutes and self.stay.tally):
            return None
        return max(self.rules.minutes * 60 - self.stay.tally.seconds, 0.0)

    @property
    def reset_in(self) -> float | None:
        return self.absence.countdown if self.offer.unattended and self.stay.phase is Phase.TOUR else None

    def pass_time(self, frame: FrameInput, seconds: float, *, paused: bool) -> None:
        stay = self.stay
        if stay.phase is Phase.TOUR and stay.tally and frame.present:
            stay.tally.seconds += seconds
        stay.in_phase += seconds
        if stay.parting is not None:
            stay.parting += seconds
        if stay.phase is Phase.TOUR:
            self._see_to_the_end()
        if not self.offer.unattended:
            return
        self.absence.watch(frame, seconds, listening=bool(stay.tally and stay.tally.telling) and not paused)
        if stay.phase is Phase.ATTRACT:
            if self.absence.stirred and stay.in_phase > _SETTLING:
                self._enter(Phase.WELCOME)
        elif self.absence.gone or (
            stay.phase is Phase.GOODBYE and stay.in_phase >= self.rules.goodbye_seconds
        ):
            self.reset(Ending.LEFT)

    def rebuilds(self, choice: Choice) -> bool:
        """Whether it makes a new guided visit, which takes some frames' time."""
        if isinstance(choice, Begin):
            return self.stay.phase is Phase.WELCOME
        return isinstance(choice, SetLanguage | SetTour | SetPeriod) and self.stay.tally is not None

    def apply(self, choice: Choice) -> None:
        stay = self.stay
        self.absence.forget()
        match choice:
            case SetLanguage() | SetTour() | SetPeriod():
                self._change(choice)
            case ChangeSettings(settings):
                stay.settings = self.visit.settings = settings
            case CalibrateHeight():
                self.visit.calibrate_height()
            case ReturnToGuide():
                self.visit.return_to_guide()
            case Begin():
                self._begin()
            case StillHere():
                if stay.phase is Phase.GOODBYE and self.seconds_left != 0:
                    self._enter(Phase.TOUR)
            case StartOver():
                self.reset(Ending.STOPPED)
            case Farewell():
                self._part(Ending.STOPPED)
            case _ if stay.phase is Phase.TOUR:
                stay.wishes.append(choice)

    def reset(self, ending: Ending) -> None:
        self.close(ending)
        self.stay = self._fresh(Phase.ATTRACT if self.offer.unattended else Phase.WELCOME)
        self._replace(self._new_visit())
        self._enter(self.stay.phase)

    def close(self, ending: Ending) -> None:
        """Counts the visit. `ending` is its reason, unless the guide had come to his goodbye."""
        stay = self.stay
        if stay.tally and self._count:
            self._count(stay.tally.counts(stay.language, stay.tour, ending))
        stay.tally = None

    def _begin(self) -> None:
        stay = self.stay
        if stay.phase is Phase.ATTRACT:
            self._enter(Phase.WELCOME)
        elif stay.phase is Phase.WELCOME:
            stay.tally = Tally()
            if self._count:
                self._count({"visits": 1})  # now, so that a crash does not lose her
            self._replace(self._new_visit())
            self.visit.calibrate_height()  # only now is she sure to wear it, and to sit or stand as she will
            self._enter(Phase.TOUR)

    def _change(self, choice: SetLanguage | SetTour | SetPeriod) -> None:
        stay = self.stay
        before = stay.language, stay.tour, stay.period
        match choice:
            case SetLanguage(language):
                stay.language = language
            case SetTour(tour):
                stay.tour = tour
            case SetPeriod(period):
                stay.period = period if period in self.offer.venues else stay.period
        if stay.tally and before != (stay.language, stay.tour, stay.period):
            self._replace(self.visit.carry_on(self.offer.venues[stay.period], stay.language, stay.tour))
        elif stay.period != before[2]:
            self._replace(self._new_visit())
            self._enter(stay.phase)

    def _see_to_the_end(self) -> None:
        stay = self.stay
        if self.seconds_left == 0:
            self._part(Ending.OUT_OF_TIME)
        if stay.tally and (stay.tally.take_end() or (stay.parting or 0.0) > _LONGEST_FAREWELL):
            self._enter(Phase.GOODBYE)

    def _part(self, why: Ending) -> None:
        stay = self.stay
        if stay.phase is not Phase.TOUR or stay.tally is None or stay.parting is not None:
            return
        if stay.tally.ending:  # he has said goodbye already, and she stayed on
            self._enter(Phase.GOODBYE)
        else:
            stay.tally.ending, stay.parting = why, 0.0
            stay.wishes.append(Farewell())

    def _enter(self, phase: Phase) -> None:
        self.stay.phase, self.stay.in_phase, self.stay.parting = phase, 0.0, None
        self.absence.forget()
        for witness in self._witnesses:
            witness.event(TourEvent(self.visit.time, "phase", phase.value))

    def _fresh(self, phase: Phase) -> Stay:
        return Stay(phase, self.offer.language, self.offer.tour, self.offer.period)

    def _new_visit(self) -> Visit:
        """Before the tour begins, the people stand about and no mind runs."""
        stay = self.stay
        self.beginnings += 1
        witnesses = [*self._witnesses, stay.tally] if stay.tally else self._witnesses
        visit = Visit(
            self.offer.venues[stay.period], stay.language, stay.tour if stay.tally else None, 0, witnesses
        )
        visit.settings = stay.settings
        return visit

    def _replace(self, visit: Visit) -> None:
        self._on_visit(visit, self.stay.period)
        self.visit = visit
