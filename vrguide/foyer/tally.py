"""What is counted of a visit: nothing that tells who she was, or when she came."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from typing import TypeAlias

from vrguide.minds.mind import TourEvent
from vrguide.visit.visit import Event, Visit

Count: TypeAlias = Callable[[Mapping[str, int]], None]  # adds to the day's totals


class Ending(StrEnum):
    COMPLETED = "completed"
    STOPPED = "stopped"  # by her own choice
    OUT_OF_TIME = "out_of_time"
    LEFT = "left"
    STAFF = "staff"
    CLOSED = "closed"  # the program was


class Tally:
    """A witness of one visitor's tour, across changes of language and period."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.telling = False  # a story is under way
        self.ending: Ending | None = None  # once the guide has said goodbye, or has been asked to
        self._ended = False
        self._heard: set[str] = set()

    def take_end(self) -> bool:
        """Whether he has said goodbye since this was last asked."""
        ended, self._ended = self._ended, False
        return ended

    def event(self, event: Event) -> None:
        if not isinstance(event, TourEvent):
            return
        self.telling = event.kind == "featureStart"
        if event.kind == "featureEnd":
            self._heard.add(event.id)
        elif event.kind == "tourEnd":
            self._ended, self.ending = True, self.ending or Ending.COMPLETED

    def tick(self, visit: Visit) -> None:
        """Only events are counted."""

    def counts(self, language: str, tour: str | None, otherwise: Ending) -> dict[str, int]:
        names = [f"language.{language}", f"tour.{tour}", f"ended.{self.ending or otherwise}"]
        names += [f"heard.{feature}" for feature in sorted(self._heard)]
        return {"seconds": round(self.seconds), **dict.fromkeys(names, 1)}
