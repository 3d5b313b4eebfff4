"""Readings that wait for their time."""

import heapq
from collections.abc import Iterator
from itertools import count

from vrguide.bml.reading import Reading

_NOTICE = 1.0  # seconds before its time at which a reading's speech is asked for


class Agenda:
    def __init__(self) -> None:
        self._later: list[tuple[float, int, Reading]] = []  # heaps
        self._soon: list[tuple[float, int, Reading]] = []
        self._order = count()

    @property
    def empty(self) -> bool:
        return not (self._later or self._soon)

    @property
    def imminent(self) -> bool:
        return bool(self._soon)

    def add(self, time: float, reading: Reading) -> None:
        heapq.heappush(self._later, (time, next(self._order), reading))

    def coming_up(self, now: float) -> Iterator[Reading]:
        """Each reading once, shortly before its time. Only then can it fall due."""
        while self._later and self._later[0][0] <= now + _NOTICE:
            entry = heapq.heappop(self._later)
            heapq.heappush(self._soon, entry)
            yield entry[2]

    def due_before(self, now: float) -> Iterator[tuple[float, list[Reading]]]:
        """Each time with all its readings, in the order in which they were added."""
        while self._soon and (time := self._soon[0][0]) < now:
            readings = []
            while self._soon and self._soon[0][0] == time:
                readings.append(heapq.heappop(self._soon)[2])
            yield time, readings
