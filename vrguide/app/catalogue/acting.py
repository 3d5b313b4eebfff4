"""Plays an entry through the realizer, and keeps the moments that are to be drawn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from vrguide.app.catalogue.entries import Entry
from vrguide.app.catalogue.scenery import studio_ground
from vrguide.bml.feedback import SyncProgress, Warned
from vrguide.body.body import Body
from vrguide.frame import FrameInput, Snapshot
from vrguide.site.site import Placement
from vrguide.space import Pose, as_point, yaw_pitch_rotation
from vrguide.visit.venue import Venue
from vrguide.visit.visit import TICKS_PER_SECOND, Event, Visit
from vrguide_devices.speech.service import SpeechService

LONGEST = 120.0  # seconds of an entry that are played
VISITOR_DISTANCE, _OUT_OF_THE_WAY = 2.5, 100.0
_SETTLING = 0.5  # seconds before the entry, in which he comes to rest
_STEP = 6  # ticks


@dataclass(frozen=True, slots=True)
class Moment:
    seconds: float  # into the entry
    snapshot: Snapshot
    body: Body  # the first character's; it moves on with the next moment


class Acting:
    """One entry. It is rehearsed unposed at once, to learn its times and `warnings`."""

    def __init__(self, venue: Venue, language: str, entry: Entry, speech: SpeechService) -> None:
        self._actor, lead = next(iter(venue.site.characters.items()))
        if entry.place:
            lead = replace(lead, placement=Placement(entry.place, 0.0))
            site = replace(venue.site, characters={self._actor: lead}, visitor=lead.placement)
            venue = replace(venue, site=site, ground=studio_ground())
        self.yaw = lead.placement.yaw
        self._venue, self._language, self._entry, self._speech = venue, language, entry, speech
        self._points: dict[str, float] = {}
        self.warnings: list[Warned] = []
        visit = self._begin([self])
        while not visit.idle and visit.time < LONGEST:
            self._advance(visit, visit.time + _STEP / TICKS_PER_SECOND)
        self._points = {"start": 0.0, "end": max(visit.time - _SETTLING, 0.0)} | self._points

    def event(self, event: Event) -> None:
        if isinstance(event, Warned):
            self.warnings.append(event)
        elif isinstance(event, SyncProgress) and event.behaviour == self._entry.behaviour:
            self._points[event.point] = event.time - _SETTLING

    def tick(self, visit: Visit) -> None:
        """Only feedback matters."""

    def moments(self, frames: int) -> Iterator[Moment]:
        wanted = self._entry.span if frames > 1 else (self._entry.moment,) * 2
        first, last = (self._points.get(at, 0.0) if isinstance(at, str) else at for at in wanted)
        visit = self._begin([])
        for seconds in np.linspace(first, max(first, last), frames).tolist():
            while visit.time + 1 < _SETTLING + seconds:
                self._advance(visit, visit.time + 1)
            snapshot = self._advance(visit, _SETTLING + seconds, posed=True)
            if body := visit.troupe.bodies.get(self._actor):
                yield Moment(seconds, snapshot, body)

    def _begin(self, witnesses: list["Acting"]) -> Visit:
        visit = Visit(self._venue, self._language, None, 0, witnesses)
        if body := visit.troupe.bodies.get(self._actor):
            distance = _OUT_OF_THE_WAY if self._entry.roams and self._entry.behaviour else VISITOR_DISTANCE
            ahead = distance * np.array([math.sin(self.yaw), 0.0, math.cos(self.yaw)])
            visit.ego.find_at(Pose(as_point(body.eyes + ahead), yaw_pitch_rotation(self.yaw, 0.0)))
        visit.prepare(self._entry.reading)
        visit.schedule(_SETTLING, self._entry.reading)
        return visit

    def _advance(self, visit: Visit, time: float, *, posed: bool = False) -> Snapshot:
        """The clock stands still while speech is made."""
        self._speech.request(visit.troupe.repertoire.take_wanted())
        frame = FrameInput(time, None, utterances=self._speech.collect(wait=True))
        snapshot = visit.advance(frame, posed=posed)
        self._speech.request(snapshot.wanted)
        return snapshot
