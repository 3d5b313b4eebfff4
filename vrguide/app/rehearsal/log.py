"""Where the two went in one rehearsal, and when each story was told."""

from collections.abc import Callable
from dataclasses import replace

from vrguide.app.loading import Programme
from vrguide.app.minutes import Minutes
from vrguide.minds.mind import TourEvent
from vrguide.records import record
from vrguide.site.site import GUIDE
from vrguide.space import Point, flat_distance
from vrguide.visit.visit import Event, Visit

_STRIDE = 0.4  # metres between the points of a track
_MOST_POINTS = 20_000  # 8 km
_MOST_TELLINGS = 2_000


@record
class Telling:
    feature: str
    start: float
    end: float
    finished: bool


class Log(Minutes):
    def __init__(self, programme: Programme) -> None:
        super().__init__(programme)
        self.truth: Callable[[], Point] | None = None  # her feet, where the visit has only an estimate
        self.hers: list[Point] = []
        self.his: list[Point] = []
        self.believed: list[Point] = []  # that estimate
        self.tellings: list[Telling] = []

    def event(self, event: Event) -> None:
        super().event(event)
        if not isinstance(event, TourEvent) or len(self.tellings) >= _MOST_TELLINGS:
            return
        if event.kind == "featureStart":
            self.tellings.append(Telling(event.id, event.time, event.time, finished=False))
        elif self.tellings and self.tellings[-1].feature == event.id and event.kind != "tourEnd":
            finished = event.kind == "featureEnd"
            self.tellings[-1] = replace(self.tellings[-1], end=event.time, finished=finished)

    def tick(self, visit: Visit) -> None:
        if self._telling and self.tellings:  # so that a story that the end of the run cuts off has a length
            last = self.tellings[-1]
            self.tellings[-1] = Telling(last.feature, last.start, visit.time, last.finished)
        _extend(self.his, visit.troupe.bodies[GUIDE].position)
        _extend(self.hers, self.truth() if self.truth else visit.ego.feet)
        if self.truth:
            _extend(self.believed, visit.ego.feet)


def _extend(track: list[Point], feet: Point) -> None:
    if not track or (len(track) < _MOST_POINTS and flat_distance(track[-1], feet) > _STRIDE):
        track.append(feet)
