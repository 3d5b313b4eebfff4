"""What the guide makes of his senses: whether the visitor attends, and whether she is gone."""

import math
from collections.abc import Iterable

from vrguide.minds.awareness import LastSeen, Sensed
from vrguide.minds.mind import Percept
from vrguide.site.site import EGO, Feature
from vrguide.space import Point, flat_distance

_IN_HER_VIEW = math.cos(math.radians(60))  # to either side of where her head points
_AT_HER_FEET = 1.0  # metres within which a thing has no direction from her

# Seconds.
_DISTRACTED_AFTER = 8.0  # a look round is no slight
_FIRST_RESPITE = 60.0  # after he has called her. It doubles each time, so that he does not nag
_LOST_AFTER = 2.5


class Lookout:
    """On site he judges neither: a tablet may hang at her side, and his walls are not in her way."""

    def __init__(self) -> None:
        self.in_touch = True  # he sees her, hears her or has her near
        self._time = self._attended_at = self._sensed_at = 0.0
        self._quiet_until, self._respite = 0.0, _FIRST_RESPITE
        self._last_seen: LastSeen | None = None
        self._searched: LastSeen | None = None

    def watch(self, percept: Percept, feature: Feature | None) -> None:
        """`feature` is the one that he presents."""
        aware, on_site = percept.aware, percept.accuracy is not None
        her = aware.of(EGO)
        self._time, self._last_seen, self.in_touch = percept.time, aware.memory.get(EGO), her is not None
        if her or on_site or percept.in_transit:
            self._sensed_at = percept.time
        if on_site or not (feature and her and (her.seen or her.near)):
            self._attended_at = percept.time
            return
        speakers = (other.position for other in aware.people if other.speaking and other is not her)
        if _faces(her, (percept.own, *feature.locations, *speakers)):
            self._attended_at = percept.time

    @property
    def distracted(self) -> bool:
        """She has long had her back to him and to what he tells of, and it is time to say so."""
        return self._time > max(self._attended_at + _DISTRACTED_AFTER, self._quiet_until)

    @property
    def attentive(self) -> bool:
        return self._attended_at == self._time

    def called(self) -> None:
        self._quiet_until, self._respite = self._time + self._respite, 2 * self._respite

    @property
    def trail(self) -> Point | None:
        """Where he last saw her, if he has lost her and has not yet looked there."""
        lost = self._time > self._sensed_at + _LOST_AFTER and self._last_seen != self._searched
        return self._last_seen.position if lost and self._last_seen else None

    def searched(self) -> None:
        self._searched = self._last_seen


def _faces(her: Sensed, points: Iterable[Point]) -> bool:
    (x, _, z), (east, _, south) = her.position, her.facing
    for point in points:
        away = flat_distance(her.position, point)
        ahead = (point[0] - x) * east + (point[2] - z) * south
        if ahead >= _IN_HER_VIEW * away * math.hypot(east, south) or (
            away < _AT_HER_FEET and abs(her.facing[1]) > _IN_HER_VIEW
        ):
            return True
    return False
