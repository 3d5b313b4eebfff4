"""One visit. Equal site, seed and input give equal events: nothing here reads a clock, a file or a device."""

import copy
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias

import numpy as np

from vrguide.bml.actions import Place
from vrguide.bml.feedback import Feedback
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.frame import Caption, FrameInput, Snapshot
from vrguide.minds.guide import Guide
from vrguide.minds.mind import Convey, Decision, TourEvent
from vrguide.minds.wits import Doing
from vrguide.settings import Settings
from vrguide.site.site import GUIDE
from vrguide.space import Point, yaw_towards
from vrguide.talk import Talk
from vrguide.visit.adapting import adapted
from vrguide.visit.agenda import Agenda
from vrguide.visit.clock import Clock
from vrguide.visit.comfort import Comfort
from vrguide.visit.company import Company
from vrguide.visit.conversation import Conversation
from vrguide.visit.detail import TICKS_PER_THOUGHT
from vrguide.visit.director import Director
from vrguide.visit.ego import Ego
from vrguide.visit.handover import Handover, places_in
from vrguide.visit.progress import Progress, progress_of
from vrguide.visit.sights import Sights
from vrguide.visit.soundscape import SILENCE, Soundscape
from vrguide.visit.thinkers import Common, Thinkers
from vrguide.visit.troupe import Troupe
from vrguide.visit.usher import Usher
from vrguide.visit.venue import Venue

TICKS_PER_SECOND = 60
_TICKS_PER_REVIEW = 30  # of the levels of detail
_STILL_THERE = 1.0  # metres; moved further by a change of period, she is turned to the guide

Event: TypeAlias = Feedback | TourEvent


class Witness(Protocol):
    """Is told all that happens, in order of time."""

    def event(self, event: Event) -> None: ...

    def tick(self, visit: "Visit") -> None: ...


class Visit:
    def __init__(
        self,
        venue: Venue,
        language: str,
        tour: str | None,
        seed: int,
        witnesses: Sequence[Witness] = (),
        *,
        ego: Ego | None = None,
        handover: Handover | None = None,
    ) -> None:
        """With no `tour` no mind runs, and the characters do only what is scheduled."""
        site, ground = venue.site, venue.ground
        for_bodies, for_minds = np.random.default_rng(seed).spawn(2)
        self.venue, self.language, self.tour = venue, language, tour
        self._clock = handover.clock if handover else Clock()
        self.ego = ego or Ego(site.visitor, ground)
        company = Company(site, ground, venue.skeletons, self.ego, for_bodies, venue.motion, venue.shapes)
        self.troupe = Troupe(site, language, company, None if tour is None else GUIDE)
        self.guide = None if tour is None else Guide(site, tour, language, ground, for_minds)
        self.director = Director(site, language, venue.scripts if self.guide else {}, self.troupe, self.ego)
        self._thinkers = Thinkers(site, self.troupe, self.director, seed, language)
        self.perception = self._thinkers.perception
        self._usher, self._sights = Usher(self.ego, self.troupe, ground), Sights(site, ground, company.props)
        self.soundscape = Soundscape(venue.soundtrack, company, seed)
        self._comfort = Comfort(self.ego, self._usher)
        self._seed, self._witnesses = seed, witnesses
        self.overhear: Callable[[str, str], None] | None = None  # is given each mind's name and its BML
        self._agenda = Agenda()
        self._conversation = Conversation(site, language, self.guide, self._sights, self.troupe.repertoire)
        self.inquiry = self._conversation.inquiry
        if handover:
            self._take(handover)

    @property
    def time(self) -> float:
        return self._clock.time

    @property
    def talk(self) -> Talk:
        return self._conversation.talk

    @property
    def settings(self) -> Settings:
        return self._comfort.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._comfort.adopt(settings)

    @property
    def progress(self) -> Progress:
        return progress_of(self.ego.head, self.troupe, self.guide)

    @property
    def idle(self) -> bool:
        return self._agenda.empty and self.troupe.realizer.idle

    def schedule(self, time: float, reading: Reading) -> None:
        """Sends it at that time, together with any others that have the same, and after them."""
        self._agenda.add(time, adapted(reading, self.venue.site, self.language))

    def prepare(self, reading: Reading) -> None:
        """Asks for its speech, so that it can start at once when it is sent."""
        self.troupe.realizer.prepare(adapted(reading, self.venue.site, self.language))

    def send(self, reading: Reading) -> list[str]:
        """Sends it now. Gives the ids of the blocks that were taken."""
        self._catch_up()
        taken = self.troupe.realizer.send(adapted(reading, self.venue.site, self.language))
        self._report()
        return taken

    def interrupt(self, *block_ids: str) -> None:
        self._catch_up()
        self.troupe.realizer.interrupt(*block_ids)
        self._report()

    def calibrate_height(self) -> None:
        """At the next head pose, brings her eyes to a standing adult's height. Call it on her word."""
        self.ego.height.calibrate()

    def recentre(self) -> None:
        """She stays where she is, with the guide straight ahead."""
        if self._comfort.accuracy is None and (guide := self.troupe.bodies.get(GUIDE)):
            self.ego.recentre(yaw_towards(self.ego.feet, guide.position))

    def return_to_guide(self) -> None:
        if self._comfort.accuracy is None:
            self._usher.fetch()

    def pointed_at(self, origin: Point, direction: Point) -> tuple[str, Point] | None:
        """The feature that the guide would tell of, and where it is. The ray is in the site."""
        found = self._sights.along(origin, direction, self.time)
        return (found[0], found[2]) if found else None

    def take_over(self, name: str | None) -> None:
        """That character's mind leaves off and rests, until another or None is named."""
        changed, self._thinkers.taken_over = name != self._thinkers.taken_over, name
        if changed:
            self._think_now()

    def drive(self, names: frozenset[str]) -> None:
        """As `take_over`, for all those whose minds are in other processes."""
        changed, self._thinkers.driven = names != self._thinkers.driven, names
        if changed:
            self._think_now()

    def _think_now(self) -> None:
        """Or a mind's leaving off would cut short the first thing that its character is told."""
        if self.guide:
            self._catch_up()
            self._lead(self.guide)

    def carry_on(
        self, venue: Venue | None = None, language: str | None = None, tour: str | None = None
    ) -> "Visit":
        """A visit that goes on from this one, on the same clock, with whatever is named changed."""
        if telling := self.guide and self.guide.telling:
            self._tell(TourEvent(self.time, "featureAbort", telling.id))
        handover = Handover(
            copy.copy(self._clock),
            self._comfort,
            self.progress,
            self.guide,
            self._thinkers.requests,
            self.troupe.realizer.now,
        )
        venue, language, tour = venue or self.venue, language or self.language, tour or self.tour
        return Visit(
            venue, language, tour, self._seed, self._witnesses, ego=copy.copy(self.ego), handover=handover
        )

    def _take(self, handover: Handover) -> None:
        self._comfort.take_over_from(handover.comfort)
        self.troupe.realizer.advance(handover.timeline_at)
        if handover.guide and self.guide:
            self.guide.take_over_from(handover.guide)
            self._thinkers.requests += handover.requests
        before = self.ego.feet
        feet, guide = places_in(self.venue.site, self.venue.ground, handover.progress, before)
        self.ego.move_to(self.venue.ground, feet)
        if guide:
            self.troupe.company.put(Place(GUIDE, guide, yaw_towards(guide, feet)))
        if self._comfort.accuracy is None:
            self._usher.open_from_black()
            if math.dist(feet, before) > _STILL_THERE:
                self.recentre()

    def advance(self, frame: FrameInput, *, posed: bool = True, heard: bool = True) -> Snapshot:
        """Runs the ticks up to the frame's time.

        Unless `posed`, the snapshot has no actors; unless `heard`, no voices, captions or sounds.
        """
        self.soundscape.on_site, self.soundscape.audible = frame.accuracy is not None, heard
        self._run(frame)
        time, troupe, head = self._clock.time, self.troupe, self.ego.head
        talk, ear = self._conversation.sum_up(frame, time), self.soundscape.camera or head.position
        echo = (Caption("", f"“{talk.heard}”"),) if talk.heard else ()
        own_eyes = self.guide and not (self.soundscape.camera or troupe.dressing.shot)
        audio = SILENCE
        if heard and frame.present:
            audio = self.soundscape.heard(time, ear, self.ego.feet, troupe.voicing.voices(time, ear))
        return Snapshot(
            time,
            self.ego.site_from_stage,
            head,
            actors=troupe.poses(time, head.position if own_eyes else None) if posed else (),
            voices=audio.voices,
            captions=(*echo, *troupe.voicing.captions(time, ear)) if heard else (),
            aim=self.ego.aim,
            fade=self._comfort.fade,
            vignette=self._comfort.vignette,
            wanted=troupe.repertoire.take_wanted(),
            talk=talk,
            sounds=audio.sounds,
            room=audio.room,
        )

    def _run(self, frame: FrameInput) -> None:
        clock, company, conversation = self._clock, self.troupe.company, self._conversation
        self.troupe.repertoire.learn(frame.utterances)
        until = clock.end_of(frame)
        self._comfort.attend(frame, self._people() if frame.intents.aim else ())
        self._thinkers.requests += conversation.requests(frame, clock.time)
        self.perception.her_voice.note(
            clock.time, conversation.level(frame), others_speak=bool(company.speaking)
        )
        while frame.present and (time := clock.ticks / TICKS_PER_SECOND) <= until + 1e-9:
            self._walk(frame, time)
            self._tick(clock.ticks, clock.time)
            clock.ticks += 1
        self._walk(frame, until)

    def _people(self) -> list[Point]:
        return [body.position for body in self.troupe.bodies.values()]

    def _walk(self, frame: FrameInput, until: float) -> None:
        if (seconds := until - self._clock.time) <= 0:
            return
        if frame.accuracy is None:
            start, gliding = self.ego.feet, any(frame.intents.walk)
            self.ego.walk(frame.intents.walk, seconds, self._people() if gliding else ())
            if gliding:
                self.soundscape.glide(until, seconds, start, self.ego.feet)
        self._clock.time = until

    def _tick(self, tick: int, time: float) -> None:
        self._deliver_scheduled()
        self.troupe.tick(time)
        self.director.tick(time)
        self.soundscape.tick(time, self.ego.feet)
        self._usher.step(1 / TICKS_PER_SECOND)
        self._report()
        if tick % TICKS_PER_THOUGHT == 0:
            self.perception.begin(time, self.soundscape.take_striking())
        if self.guide:
            self._think(self.guide, tick)
        for witness in self._witnesses:
            witness.tick(self)

    def _deliver_scheduled(self) -> None:
        """Blocks that fell due before this tick go in at their exact times."""
        realizer = self.troupe.realizer
        if not self._agenda.empty:
            for reading in self._agenda.coming_up(self.time):
                realizer.prepare(reading)
            for time, readings in self._agenda.due_before(self.time):
                realizer.advance(max(time, realizer.now))
                realizer.send(*readings)
        if not (self._agenda.imminent or realizer.waiting):
            self.troupe.repertoire.forget_the_oldest()

    def _catch_up(self) -> None:
        """Brings the timeline from the last tick to the last frame."""
        self._deliver_scheduled()
        self.troupe.realizer.advance(self.time)

    def _think(self, guide: Guide, tick: int) -> None:
        if tick % _TICKS_PER_REVIEW == 0:
            self._thinkers.review(self.ego.feet)
        if tick % TICKS_PER_THOUGHT == 0:
            self._lead(guide)
        for name in self._thinkers.due(tick):
            self._act_on(self._thinkers.think(name, self._common()))

    def _lead(self, guide: Guide) -> None:
        if guide.doing is Doing.WAITING and not guide.respondent.engaged:
            self._comfort.stranding.wait(TICKS_PER_THOUGHT / TICKS_PER_SECOND)
        self._act_on(self._thinkers.lead(guide, self._common()))
        heading_for = guide.feature if guide.doing is Doing.LEADING else None
        self.director.think(heading_for, self._comfort.accuracy or 0.0)
        self._report()

    def _common(self) -> Common:
        comfort, turn = self._comfort, self.inquiry.turn
        return Common(self.time, self.ego.feet, comfort.accuracy, comfort.conveyed, self._usher.busy, turn)

    def _act_on(self, decisions: Iterable[tuple[str, Decision]]) -> None:
        for name, decision in decisions:
            if isinstance(decision, str):
                if self.overhear:
                    self.overhear(name, decision)
                self.troupe.realizer.send(read_bml(decision, name))
            elif isinstance(decision, Convey):
                self._usher.convey(self.venue.site.features[decision.feature])
            else:
                self.director.heed(decision)
            if isinstance(decision, TourEvent):
                self._tell(decision)
            self._report()

    def _report(self) -> None:
        for feedback in self.troupe.realizer.take_feedback():
            if not self._thinkers.undercurrent.absorbs(feedback):
                self._thinkers.post(feedback)
                self._tell(feedback)

    def _tell(self, event: Event) -> None:
        self._thinkers.household.hear(event)
        for witness in self._witnesses:
            witness.event(event)
