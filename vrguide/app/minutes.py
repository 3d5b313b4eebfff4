"""What became of a simulated tour."""

from vrguide.app.loading import Programme
from vrguide.bml.feedback import Warned
from vrguide.minds.mind import TourEvent
from vrguide.site.problems import Problem
from vrguide.visit.visit import Event, Visit

_AFTERWARDS = 2.0  # seconds that run on after the goodbye
_STALLED_AFTER = 600.0  # seconds in which no new story began, went on or ended


class Minutes:
    def __init__(self, programme: Programme) -> None:
        self.wanted = programme.site.tours[programme.tour].features if programme.tour else ()
        self.presented: list[str] = []
        self.aborted: list[str] = []
        self.problems: list[Problem] = []
        self.ended_at: float | None = None
        self._telling: str | None = None
        self._active_at = 0.0

    @property
    def missed(self) -> list[str]:
        return [feature for feature in self.wanted if feature not in self.presented]

    def stalled(self, time: float) -> bool:
        return self.ended_at is None and self._telling is None and time > self._active_at + _STALLED_AFTER

    def over(self, time: float) -> bool:
        return self.stalled(time) or (self.ended_at is not None and time > self.ended_at + _AFTERWARDS)

    def event(self, event: Event) -> None:
        if isinstance(event, Warned):
            where = f"{self._telling or event.actor} at {event.time:.1f} s"
            self.problems.append(
                Problem(where, f"{event.id} was lost ({event.type})", event.message, "warning")
            )
        elif isinstance(event, TourEvent):
            if event.id not in self.presented:  # a story that is told over and over is no progress
                self._active_at = event.time
            self._telling = event.id if event.kind == "featureStart" else None
            if event.kind == "featureEnd" and event.id not in self.presented:
                self.presented.append(event.id)
            elif event.kind == "featureAbort":
                self.aborted.append(event.id)
            elif event.kind == "tourEnd":
                self.ended_at = event.time

    def tick(self, visit: Visit) -> None:
        """Only events are minuted."""
