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


class Tally:
    """A witness of one visitor's tour, across changes of language and period."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.telling = False  # a story is under way
        self.over = False  # the guide has said goodbye
        self.cut_short: Ending | None = None  # why he was asked to
        self._heard: set[str] = set()

    def event(self, event: Event) -> None:
        if isinstance(event, TourEvent):
            self.telling = event.kind == "featureStart"
            self.over |= event.kind == "tourEnd"
            if event.kind == "featureEnd":
                self._heard.add(event.id)

    def tick(self, visit: Visit) -> None:
        """Only events are counted."""

    def counts(self, language: str, tour: str, ending: Ending) -> dict[str, int]:
        names = [f"language.{language}", f"tour.{tour}", f"ended.{ending}"]
        names += [f"heard.{feature}" for feature in sorted(self._heard)]
        return {"seconds": round(self.seconds), **dict.fromkeys(names, 1)}
