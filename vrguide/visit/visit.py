"""One visit. Equal site, seed and input give equal events: nothing here reads a clock, a file or a device."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias

import numpy as np

from vrguide.bml.feedback import Feedback
from vrguide.bml.readers.text import read_bml
from vrguide.bml.reading import Reading
from vrguide.body.body import Body
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.prop_shapes import PropShape
from vrguide.body.skeleton import Skeleton
from vrguide.frame import FrameInput, Snapshot
from vrguide.minds.bystander import Bystander
from vrguide.minds.guide import Doing, Guide
from vrguide.minds.mind import Mind, Percept, TourEvent
from vrguide.minds.outbox import is_own
from vrguide.nav.ground import Ground
from vrguide.site.site import GUIDE, Site
from vrguide.visit.adapting import adapted
from vrguide.visit.agenda import Agenda
from vrguide.visit.company import Company
from vrguide.visit.director import Director
from vrguide.visit.ego import Ego
from vrguide.visit.troupe import Troupe

TICKS_PER_SECOND = 60
_TICKS_PER_THOUGHT = 6
_LONGEST_FRAME = 2.0  # seconds; the rest of a longer stall is not made up for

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


class Witness(Protocol):
    """Is told all that happens, in order of time."""

    def event(self, event: Event) -> None: ...

    def tick(self, visit: "Visit") -> None: ...


@dataclass(slots=True)
class _Thinker:
    body: Body
    mind: Mind
    unread: list[Feedback] = field(default_factory=list)


class Visit:
    def __init__(
        self, venue: Venue, language: str, tour: str | None, seed: int, witnesses: Sequence[Witness] = ()
    ) -> None:
        """With no `tour` no mind runs, and the characters do only what is scheduled."""
        site, ground = venue.site, venue.ground
        for_bodies, for_minds = np.random.default_rng(seed).spawn(2)
        self.venue, self.language, self.time = venue, language, 0.0
        self.ego = Ego(site.visitor, ground)
        company = Company(site, ground, venue.skeletons, self.ego, for_bodies, venue.motion, venue.shapes)
        self.troupe = Troupe(site, language, company, None if tour is None else GUIDE)
        self.guide = None if tour is None else Guide(site, tour, language, ground, for_minds)
        self.director = Director(site, language, venue.scripts if self.guide else {}, self.troupe, self.ego)
        self._things = {name: point for f in site.features.values() for name, point in f.sights().items()}
        self._thinkers: dict[str, _Thinker] = {}
        self._witnesses = witnesses
        self._agenda = Agenda()
        self._ticks = 0
        self._accuracy: float | None = None
        self._behind = 0.0  # the rig's time less the visit's, which grows in pauses and stalls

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

    def advance(self, frame: FrameInput, *, posed: bool = True) -> Snapshot:
        """Runs the ticks up to the frame's time. Unless `posed`, the snapshot has no actors."""
        self.troupe.repertoire.learn(frame.utterances)
        self._behind = max(self._behind, frame.time - self.time - (_LONGEST_FRAME if frame.present else 0.0))
        until = max(frame.time - self._behind, self.time)
        self._accuracy = frame.accuracy
        if frame.accuracy is None:
            self.ego.track(frame.stage_from_head, frame.intents)
        else:
            self.ego.find_at(frame.stage_from_head)
        while frame.present and (time := self._ticks / TICKS_PER_SECOND) <= until + 1e-9:
            self._walk(frame, time)
            self._tick()
        self._walk(frame, until)
        return Snapshot(
            self.time,
            self.ego.site_from_stage,
            self.ego.head,
            actors=self.troupe.poses(self.time) if posed else (),
            voices=self.troupe.voices(self.time) if frame.present else (),
            captions=self.troupe.captions(self.time),
            aim=self.ego.aim,
            fade=self.ego.fade,
            wanted=self.troupe.repertoire.take_wanted(),
        )

    def _walk(self, frame: FrameInput, until: float) -> None:
        if until > self.time and frame.accuracy is None:
            others = [body.position for body in self.troupe.bodies.values()]
            self.ego.walk(frame.intents.walk, until - self.time, others)
        self.time = max(self.time, until)

    def _tick(self) -> None:
        self._deliver_scheduled()
        self.troupe.tick(self.time)
        self.director.tick(self.time)
        self._report()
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
        self._thinkers = {name: self._thinker(name, body, guide) for name, body in self.troupe.bodies.items()}
        # The guide comes first, so that those in a script that he begins leave off what they do.
        for name, thinker in sorted(self._thinkers.items(), key=lambda entry: entry[0] != GUIDE):
            feedback, thinker.unread = tuple(thinker.unread), []
            scripted = self.director.busy if name == GUIDE else self._is_directed(name)
            percept = Percept(
                self.time, thinker.body.position, self.ego.feet, feedback, self._accuracy, scripted
            )
            for decision in thinker.mind.think(percept):
                if isinstance(decision, str):
                    self.troupe.realizer.send(read_bml(decision, name))
                else:
                    self.director.heed(decision)
                if isinstance(decision, TourEvent):
                    self._tell(decision)
                self._report()
        self.director.think(guide.feature if guide.doing is Doing.LEADING else None, self._accuracy or 0.0)
        self._report()

    def _is_directed(self, name: str) -> bool:
        """By a script, or by any block that his own mind did not send."""
        cues = self.troupe.cues.get(name, ())
        return self.director.engages(name) or any(not is_own(cue.id, name) for cue in cues)

    def _thinker(self, name: str, body: Body, guide: Guide) -> _Thinker:
        """Whoever is created during a tour is given a mind too."""
        if (known := self._thinkers.get(name)) and known.body is body:
            return known
        part = self.troupe.company.parts[name]
        tools = [prop.name for prop in body.hands.held()]
        return _Thinker(body, guide if name == GUIDE else Bystander(name, part, self._things, tools))

    def _report(self) -> None:
        for feedback in self.troupe.realizer.take_feedback():
            if thinker := self._thinkers.get(feedback.actor):
                thinker.unread.append(feedback)
            self._tell(feedback)

    def _tell(self, event: Event) -> None:
        for witness in self._witnesses:
            witness.event(event)
