"""Watches a long rehearsal for what would break the illusion: someone stuck, frozen or inside another."""

import hashlib
import math
from collections import deque
from dataclasses import dataclass
from itertools import combinations

from vrguide.bml.actions import Gesture, Handling
from vrguide.bml.feedback import Warned
from vrguide.site.problems import Problem
from vrguide.site.site import GUIDE
from vrguide.space import Point
from vrguide.visit.visit import Event, Visit

OVERLAP = 0.3  # metres between two middles. Squeezing past in a doorway takes about 0.4
STUCK_AFTER, FROZEN_AFTER, IDLE_AFTER = 12.0, 30.0, 120.0  # seconds
_A_STRIDE, _A_GLANCE = 0.5, 0.05  # metres, and radians
_TICKS_PER_LOOK = 6
_WARNINGS_KEPT = 20


@dataclass(slots=True)
class Record:
    """Of one character. Times are of the last sign of each."""

    feet: Point
    facing: Point
    progressed: float
    stirred: float
    acted: float
    walked: float = 0.0  # metres


class Endurance:
    def __init__(self) -> None:
        self.records: dict[str, Record] = {}
        self.closest, self.events = math.inf, 0
        self.warnings: deque[Warned] = deque(maxlen=_WARNINGS_KEPT)
        self.longest = {"stuck": 0.0, "frozen": 0.0, "idle": 0.0}  # seconds
        self._found: dict[tuple[str, str], Problem] = {}  # the first of each kind for each
        self._digest, self._ticks = hashlib.sha256(), 0

    @property
    def problems(self) -> list[Problem]:
        return list(self._found.values())

    @property
    def fingerprint(self) -> str:
        """Of every event so far."""
        return self._digest.hexdigest()[:16]

    def event(self, event: Event) -> None:
        self.events += 1
        if isinstance(event, Warned):
            self.warnings.append(event)
        self._digest.update(repr(event).encode())

    def tick(self, visit: Visit) -> None:
        self._ticks += 1
        if self._ticks % _TICKS_PER_LOOK:
            return
        now, bodies = visit.time, visit.troupe.bodies
        self.records = {
            name: self.records.get(name) or Record(body.position, body.facing, now, now, now)
            for name, body in bodies.items()
        }
        for name, body in bodies.items():
            record = self.records[name]
            if (moved := math.dist(record.feet, body.position)) > _A_STRIDE:
                record.feet, record.walked = body.position, record.walked + moved
                record.progressed = record.acted = now
            if any(isinstance(cue.action, Gesture | Handling) for cue in visit.troupe.cues.get(name, ())):
                record.acted = now
            if not body.walking:
                record.progressed = now
            if math.dist(record.facing, body.facing) > _A_GLANCE:
                record.facing, record.stirred = body.facing, now
            self._time(name, "stuck", now - record.progressed, STUCK_AFTER, now)
            self._time(name, "frozen", now - max(record.stirred, record.acted), FROZEN_AFTER, now)
            if name != GUIDE and name in visit.venue.site.life.trees:
                self._time(name, "idle", now - record.acted, IDLE_AFTER, now)
        for (one, here), (other, there) in combinations(visit.troupe.company.people().items(), 2):
            self.closest = min(self.closest, gap := math.dist(here, there))
            if gap < OVERLAP:
                self._note(one, f"overlaps {other}", now)

    def _time(self, name: str, state: str, seconds: float, most: float, now: float) -> None:
        self.longest[state] = max(self.longest[state], seconds)
        if seconds > most:
            self._note(name, f"is {state} for over {most:g} s", now)

    def _note(self, name: str, cause: str, now: float) -> None:
        if (name, cause) not in self._found:
            remedy = "See where with --trace, and give him more room or something else to do."
            self._found[name, cause] = Problem(f"{name} at {now:.1f} s", f"{name} {cause}", remedy)
