"""Frame times and the graphics card's work, for `--stats`."""

import json
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from vrguide.app.headless import HEADLESS
from vrguide.app.outputs import writing
from vrguide.frame import Frame, Rig
from vrguide.render.work import HEADSET_BUDGET, Work, heaviest

if TYPE_CHECKING:
    from vrguide.render.renderer import Renderer

_KEPT_FRAMES = 500_000  # an hour and a half at 90 Hz


class _TimedRig:
    def __init__(self, rig: Rig, headless: bool, renderer: "Renderer | None") -> None:
        self._rig, self._headless, self._renderer = rig, headless, renderer
        self._heaviest: Work | None = None
        self._frames = 0
        self._costs: deque[tuple[float, float]] = deque(maxlen=_KEPT_FRAMES)  # wall and CPU seconds
        self._last = _clocks()

    def begin_frame(self) -> Frame | None:
        return self._rig.begin_frame()

    def end_frame(self, frame: Frame) -> None:
        self._rig.end_frame(frame)
        before, self._last = self._last, _clocks()
        if frame.views or self._headless:
            self._frames += 1
            self._costs.append((self._last[0] - before[0], self._last[1] - before[1]))
        if frame.views and self._renderer:
            self._heaviest = heaviest(self._heaviest or Work(), self._renderer.work)

    def summary(self) -> dict[str, object]:
        wall, cpu = np.array(self._costs or [(0.0, 0.0)]).T * 1000

        def shares(values: object, **percents: int) -> dict[str, float]:
            return {
                name: round(float(np.percentile(np.asarray(values), p)), 3) for name, p in percents.items()
            }

        work = self._heaviest and {"heaviest_frame": asdict(self._heaviest), "budget": asdict(HEADSET_BUDGET)}
        return {
            "frames": self._frames,
            "fps": round(1000 / wall.mean(), 2) if wall.any() else 0.0,
            "frame_ms": shares(wall, p50=50, p99=99, max=100),
            "cpu_ms": shares(cpu, p50=50, p99=99),
            **(work or {}),
        }


@contextmanager
def timing(rig: Rig, mode: str, path: Path | None, renderer: "Renderer | None") -> Iterator[Rig]:
    """The rig, timed if there is a `path`. The figures are saved however the visit ends."""
    if path is None:
        yield rig
        return
    timed = _TimedRig(rig, mode == HEADLESS, renderer)
    try:
        yield timed
    finally:
        with writing(path):
            path.write_text(
                json.dumps({"version": 1, "mode": mode, **timed.summary()}) + "\n", encoding="utf-8"
            )


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.thread_time()
