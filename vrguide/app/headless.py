"""The rig of a visit in real time that nobody sees."""

import math
import time

from vrguide.frame import Frame, FrameInput
from vrguide.visit.visit import TICKS_PER_SECOND

HEADLESS = "headless"


class HeadlessRig:
    """A frame for each tick. The visitor stays where she begins."""

    def __init__(self) -> None:
        self._start: float | None = None

    def begin_frame(self) -> Frame | None:
        if self._start is None:
            self._start = time.perf_counter()
            return Frame(FrameInput(0.0, None), ())
        now = time.perf_counter() - self._start
        due = (math.floor(now * TICKS_PER_SECOND) + 1) / TICKS_PER_SECOND
        time.sleep(max(due - now, 0.0))
        return Frame(FrameInput(due, None), ())

    def end_frame(self, frame: Frame) -> None:
        """There is nothing to show."""
