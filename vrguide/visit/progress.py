"""Where a visit stands, for menus, maps and the kiosk."""

from dataclasses import dataclass

from vrguide.minds.guide import Guide
from vrguide.site.site import GUIDE
from vrguide.space import Point, Pose
from vrguide.visit.troupe import Troupe


@dataclass(frozen=True, slots=True)
class Progress:
    visitor: Pose  # site_from_head
    guide: Point | None  # his feet
    speaking: bool  # anyone
    stops: tuple[str, ...] = ()  # of the tour, in the order in which they have been and will be taken
    remaining: tuple[str, ...] = ()
    heard: frozenset[str] = frozenset()  # to the end, on the tour or off it
    current: str | None = None  # that he leads to or tells of, or else the next stop
    telling: bool = False
    ended: bool = False  # he has said goodbye


def progress_of(visitor: Pose, troupe: Troupe, guide: Guide | None) -> Progress:
    body, speaking = troupe.bodies.get(GUIDE), bool(troupe.company.speaking)
    feet = body.position if body else None
    if guide is None:
        return Progress(visitor, feet, speaking)
    remaining = tuple(guide.itinerary.remaining)
    return Progress(
        visitor,
        feet,
        speaking,
        stops=(*guide.itinerary.done, *remaining),
        remaining=remaining,
        heard=guide.heard,
        current=guide.feature.id if guide.feature else next(iter(remaining), None),
        telling=guide.telling is not None,
        ended=guide.ended,
    )
