"""Things that fall due, the earliest first."""

import heapq
import math
from itertools import count
from typing import Generic, TypeVar

Item = TypeVar("Item")

SAME_TIME = 1e-6  # seconds


class Agenda(Generic[Item]):
    """An item has one time at most. Among equal times the lower `rank` comes first."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, tuple[int, ...], int, float, Item]] = []
        self._tickets: dict[Item, int] = {}  # an entry of the heap with another ticket has lapsed
        self._count = count()

    def __bool__(self) -> bool:
        return bool(self._tickets)

    def put(self, item: Item, time: float, rank: tuple[int, ...]) -> None:
        ticket = self._tickets[item] = next(self._count)
        heapq.heappush(self._heap, (round(time, 6), rank, ticket, time, item))
        if len(self._heap) > 2 * len(self._tickets) + 64:
            self._heap = [entry for entry in self._heap if self._tickets.get(entry[4]) == entry[2]]
            heapq.heapify(self._heap)

    def cancel(self, item: Item) -> None:
        self._tickets.pop(item, None)

    def earliest(self) -> float:
        heap = self._heap
        while heap and self._tickets.get(heap[0][4]) != heap[0][2]:
            heapq.heappop(heap)
        return heap[0][3] if heap else math.inf

    def take_due(self, now: float) -> Item | None:
        if self.earliest() > now + SAME_TIME:
            return None
        item = heapq.heappop(self._heap)[4]
        del self._tickets[item]
        return item
