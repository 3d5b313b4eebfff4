"""One visit. Equal site, seed and input give equal events: nothing here reads a clock, a file or a device."""

import copy
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

import numpy as np

from vrguide.bml.feedback import Feedback
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.prop_shapes import PropShape
from vrguide.body.skeleton import Skeleton
from vrguide.frame import Caption, FrameInput, Snapshot
from vrguide.minds.guide import Guide
from vrguide.minds.mind import Convey, Percept, PointedAt, Request, TourEvent
from vrguide.minds.wits import Doing
from vrguide.nav.ground import Ground
from vrguide.settings import Settings
from vrguide.site.site import GUIDE, Site
from vrguide.site.story import sentences
from vrguide.space import Point, yaw_towards
from vrguide.talk import Talk, Turn
from vrguide.visit.adapting import adapted
from vrguide.visit.agenda import Agenda
from vrguide.visit.comfort import Comfort
from vrguide.visit.company import Company
from vrguide.visit.director import Director
from vrguide.visit.ego import Ego
from vrguide.visit.handover import places_in
from vrguide.visit.inquiry import Inquiry
from vrguide.visit.progress import Progress, progress_of
from vrguide.visit.repertoire import line_for
from vrguide.visit.sights import Sights
from vrguide.visit.soundscape import Soundscape, Soundtrack
from vrguide.visit.thinkers import Thinkers
from vrguide.visit.troupe import Troupe
from vrguide.visit.usher import Usher
from vrguide.wishes import Ask, Listen, TellOf

TICKS_PER_SECOND = 60
_TICKS_PER_THOUGHT = 6
_LONGEST_FRAME = 2.0  # seconds; the rest of a longer stall is not made up for
_STILL_THERE = 1.0  # metres; moved further by a change of period, she is turned to the guide

Event: TypeAlias = Feedback | TourEvent


@dataclass(frozen=True, slots=True)
class Venue:
    """A site with what has been baked from it. Any number of visits can share one."""

    site: Site
    ground: Ground
    skeletons: Mapping[str, Skeleton]  # by model
    scripts: Mapping[str, Reading] = field(default_factory=dict)  # by feature
    motion: Motion = field(default_factory=standard_motion)
    shapes: Mapping[str, PropShape] = field(default_factory=dict)  # by prop
    soundtrack: Soundtrack = field(default_factory=Soundtrack)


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
    ) -> None:
        """With no `tour` no mind runs, and the characters do only what is scheduled."""
        site, ground = venue.site, venue.ground
        for_bodies, for_minds = np.random.default_rng(seed).spawn(2)
        self.venue, self.language, self.tour, self.time = venue, language, tour, 0.0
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
        self.inquiry, self.talk = Inquiry(language), Talk()
        self._ticks = 0
        self._accuracy: float | None = None
        self._behind = 0.0  # the rig's time less the visit's, which grows in pauses and stalls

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
        if self._accuracy is None and (guide := self.troupe.bodies.get(GUIDE)):
            self.ego.recentre(yaw_towards(self.ego.feet, guide.position))

    def return_to_guide(self) -> None:
        if self._accuracy is None:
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
            self._think(self.guide)

    def carry_on(
        self, venue: Venue | None = None, language: str | None = None, tour: str | None = None
    ) -> "Visit":
        """A visit that goes on from this one, on the same clock, with whatever is named changed."""
        venue, ego = venue or self.venue, copy.copy(self.ego)
        if telling := self.guide and self.guide.telling:
            self._tell(TourEvent(self.time, "featureAbort", telling.id))
        new = Visit(venue, language or self.language, tour or self.tour, self._seed, self._witnesses, ego=ego)
        new.time, new._ticks = self.time, self._ticks
        new._behind, new._accuracy = self._behind, self._accuracy
        new._comfort.take_over_from(self._comfort)
        new.troupe.realizer.advance(self.troupe.realizer.now)
        if self.guide and new.guide:
            new.guide.take_over_from(self.guide)
            new._thinkers.requests += self._thinkers.requests
        feet, guide = places_in(venue.site, venue.ground, self.progress, ego.feet)
        ego.move_to(venue.ground, feet)
        if guide:
            new.troupe.bodies[GUIDE].place(guide, yaw_towards(guide, feet))
        if self._accuracy is None:
            new._usher.open_from_black()
            if math.dist(feet, self.ego.feet) > _STILL_THERE:
                new.recentre()
        return new

    def advance(self, frame: FrameInput, *, posed: bool = True) -> Snapshot:
        """Runs the ticks up to the frame's time. Unless `posed`, the snapshot has no actors."""
        self.troupe.repertoire.learn(frame.utterances)
        self._behind = max(self._behind, frame.time - self.time - (_LONGEST_FRAME if frame.present else 0.0))
        until = max(frame.time - self._behind, self.time)
        self._accuracy, self.soundscape.on_site = frame.accuracy, frame.accuracy is not None
        self._comfort.attend(frame, self._people())
        self._thinkers.requests += self._requests(frame)
        level = frame.hearing.loudness if self.talk.overhears or self.talk.turn is Turn.LISTENING else None
        self.perception.her_voice.note(self.time, level, others_speak=bool(self.troupe.company.speaking))
        while frame.present and (time := self._ticks / TICKS_PER_SECOND) <= until + 1e-9:
            self._walk(frame, time)
            self._tick()
        self._walk(frame, until)
        talk = self.talk = self._talk(frame)
        echo = (Caption("", f"“{talk.heard}”"),) if talk.heard else ()
        snapshot = Snapshot(
            self.time,
            self.ego.site_from_stage,
            self.ego.head,
            actors=self.troupe.poses(self.time) if posed else (),
            voices=self.troupe.voices(self.time) if frame.present else (),
            captions=(*echo, *self.troupe.captions(self.time)),
            aim=self.ego.aim,
            fade=self._comfort.fade,
            vignette=self._comfort.vignette,
            wanted=self.troupe.repertoire.take_wanted(),
            talk=talk,
        )
        return self.soundscape.heard(snapshot, self.ego.feet) if frame.present else snapshot

    def _requests(self, frame: FrameInput) -> Iterator[Request]:
        for wish in frame.intents.wishes:
            if isinstance(wish, TellOf):
                found = self._sights.along(wish.origin, wish.direction, self.time)
                yield PointedAt(*found[:2]) if found else PointedAt(None)
            elif not isinstance(wish, Ask | Listen):
                yield wish
        if self.inquiry.pending and (answer := frame.hearing.answer):
            for sentence in sentences(answer.text):  # all at once, so that he need not wait between them
                self.troupe.repertoire.get(line_for(self.venue.site, self.language, GUIDE, sentence.text))
        if self.guide:
            yield from self.inquiry.follow(frame, self.time, self.guide.subject)

    def _talk(self, frame: FrameInput) -> Talk:
        if self.guide is None:
            return Talk()
        inquiry, respondent = self.inquiry, self.guide.respondent
        offer = respondent.offer if inquiry.turn is Turn.NONE else None
        heard, loudness = inquiry.heard(self.time), frame.hearing.loudness
        talk = Talk(inquiry.turn, inquiry.pending, loudness, heard, offer, respondent.halted, self.language)
        overhears = self.venue.site.questions.hear_loudness and frame.present and not self.guide.ended
        return replace(talk, overhears=True) if overhears else talk

    def _people(self) -> list[Point]:
        return [body.position for body in self.troupe.bodies.values()]

    def _walk(self, frame: FrameInput, until: float) -> None:
        if until > self.time and frame.accuracy is None:
            start = self.ego.feet
            self.ego.walk(frame.intents.walk, until - self.time, self._people())
            if any(frame.intents.walk):
                self.soundscape.glide(until, until - self.time, start, self.ego.feet)
        self.time = max(self.time, until)

    def _tick(self) -> None:
        self._deliver_scheduled()
        self.troupe.tick(self.time)
        self.director.tick(self.time)
        self.soundscape.tick(self.time, self.ego.feet)
        self._usher.step(1 / TICKS_PER_SECOND)
        self._report()
        if self._ticks % _TICKS_PER_THOUGHT == 0:
            self.perception.begin(self.time, self.soundscape.take_striking())
        if self.guide and self._ticks % _TICKS_PER_THOUGHT == 0:
            self._think(self.guide)
        for witness in self._witnesses:
            witness.tick(self)
        self._ticks += 1

    def _deliver_scheduled(self) -> None:
        """Blocks that fell due before this tick go in at their exact times."""
        realizer = self.troupe.realizer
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

    def _think(self, guide: Guide) -> None:
        feet, accuracy = self.ego.feet, self._accuracy
        if guide.doing is Doing.WAITING and not guide.respondent.engaged:
            self._comfort.stranding.wait(_TICKS_PER_THOUGHT / TICKS_PER_SECOND)
        conveyed = self._comfort.conveyed and accuracy is None
        common = Percept(self.time, feet, feet, (), accuracy, conveyed=conveyed, in_transit=self._usher.busy)
        for name, decision in self._thinkers.think(guide, replace(common, turn=self.inquiry.turn)):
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
        self.director.think(guide.feature if guide.doing is Doing.LEADING else None, accuracy or 0.0)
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
