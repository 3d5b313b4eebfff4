"""Chooses the level of detail from what frames cost."""

import statistics
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from OpenGL import GL

from vrguide.render.detail import HARDWARE_STEPS, HIGH, LOW, SOFTWARE_STEPS, Detail
from vrguide.render.gl import Objects

# Seconds that drawing may take. Each leaves some of the frame for the visit and the display.
_SOFTWARE_BUDGET = 0.070  # for 12 frames a second
_WINDOW_BUDGET = 0.014  # for 60
_HEADSET_BUDGET = 0.009  # for 90
_SOFTWARE_LAST_RESORT = 1.7  # under 360 lines a face cannot be read, which is worse than 8 frames a second

_EVIDENCE = 12  # frames whose median decides, so that one hitch changes nothing
_HEADROOM = 0.6  # a step up costs up to half as much again, and must still fit
_FIRST_PATIENCE = 2.0  # seconds of headroom before a step up
_LONGEST_PATIENCE = 600.0
_PATIENCE_GROWTH = 4  # each time that a step proves too slow
_TIMERS = 4  # frames that a graphics card may lag behind


def budget(eyes: int, *, software: bool) -> float:
    if software:
        return _SOFTWARE_BUDGET
    return _HEADSET_BUDGET if eyes > 1 else _WINDOW_BUDGET


def governor_for(*, software: bool) -> "Governor":
    return (
        Governor(SOFTWARE_STEPS, LOW, _SOFTWARE_LAST_RESORT) if software else Governor(HARDWARE_STEPS, HIGH)
    )


class Governor:
    """Steps down at once and up warily, so that it settles instead of swinging.

    The cheapest step is taken only by frames that cost `last_resort` times their budget.
    """

    def __init__(self, steps: Sequence[Detail], first: Detail, last_resort: float = 1.0) -> None:
        self._steps, self._last_resort = steps, last_resort
        self._step = steps.index(first)
        self._costs: deque[float] = deque(maxlen=_EVIDENCE)
        self._patience = [_FIRST_PATIENCE] * len(steps)
        self._easy_since: float | None = None

    @property
    def detail(self) -> Detail:
        return self._steps[self._step]

    def observe(self, cost: float, budget: float, now: float) -> None:
        """All in seconds."""
        self._costs.append(cost)
        if len(self._costs) < _EVIDENCE:
            return
        usual = statistics.median(self._costs)
        if usual > self._allowed(self._step, budget) and self._step > 0:
            self._patience[self._step] = min(self._patience[self._step] * _PATIENCE_GROWTH, _LONGEST_PATIENCE)
            self._move(-1)
        elif usual > self._allowed(self._step + 1, budget) * _HEADROOM or self._step + 1 == len(self._steps):
            self._easy_since = None
        elif self._easy_since is None:
            self._easy_since = now
        elif now - self._easy_since >= self._patience[self._step + 1]:
            self._move(+1)

    def _allowed(self, step: int, budget: float) -> float:
        return budget * self._last_resort if step == 1 else budget

    def _move(self, steps: int) -> None:
        self._step += steps
        self._costs.clear()
        self._easy_since = None


class Stopwatch:
    """Times drawing alone, leaving out any wait for the display. It never makes a graphics card wait."""

    def __init__(self, objects: Objects, *, software: bool) -> None:
        self._idle = [] if software else [objects.timer() for _ in range(_TIMERS)]
        self._running: deque[int] = deque()
        self._software = software
        self._costs: list[float] = []

    @contextmanager
    def timing(self) -> Iterator[None]:
        if self._software:
            start = time.perf_counter()
            yield
            GL.glFinish()
            self._costs.append(time.perf_counter() - start)
        elif self._idle:
            self._running.append(self._idle.pop())
            GL.glBeginQuery(GL.GL_TIME_ELAPSED, self._running[-1])
            yield
            GL.glEndQuery(GL.GL_TIME_ELAPSED)
        else:
            yield

    def collect(self) -> list[float]:
        """The seconds taken by the frames that have finished since the last call."""
        while self._running and _ask(self._running[0], GL.GL_QUERY_RESULT_AVAILABLE):
            self._idle.append(self._running.popleft())
            self._costs.append(_ask(self._idle[-1], GL.GL_QUERY_RESULT) * 1e-9)
        costs, self._costs = self._costs, []
        return costs


def _ask(query: int, question: int) -> int:
    answer = np.zeros(1, np.uint32)
    GL.glGetQueryObjectuiv(query, question, answer)
    return int(answer[0])
