"""A part of a posture on its way from one setting to the next, however often the goal changes."""

import math
from collections.abc import Iterator
from typing import Generic, TypeVar

from vrguide.body.curves import clamp

Setting = TypeVar("Setting")


class Changes(Generic[Setting]):
    """Each change is laid over those before it, which go on beneath it. None is the neutral setting."""

    def __init__(self) -> None:
        self.goal: Setting | None = None
        self.complete_at = -math.inf
        self._layers: list[tuple[Setting | None, float, float]] = []  # with its start and its seconds

    def __bool__(self) -> bool:
        """Whether anything shows."""
        return bool(self._layers)

    def aim(self, goal: Setting | None, start: float, seconds: float) -> None:
        self.goal, self.complete_at = goal, start + seconds
        self._layers.append((goal, start, seconds))

    def step(self, time: float) -> None:
        """Forgets what a finished change hides."""
        for index in reversed(range(len(self._layers))):
            setting, start, seconds = self._layers[index]
            if time >= start + seconds:
                del self._layers[: index + (setting is None)]
                return

    def at(self, time: float) -> Iterator[tuple[Setting | None, float]]:
        """From the lowest layer up: its setting, and the share of its time that has passed."""
        for setting, start, seconds in self._layers:
            yield setting, clamp((time - start) / seconds, 0.0, 1.0)
