"""A visit's own time, which stands still in pauses and does not make up for a long stall."""

from dataclasses import dataclass

from vrguide.frame import FrameInput

LONGEST_FRAME = 2.0  # seconds


@dataclass(slots=True)
class Clock:
    time: float = 0.0
    ticks: int = 0  # that have been run
    behind: float = 0.0  # the rig's time less this

    def end_of(self, frame: FrameInput) -> float:
        """The time to which that frame brings the visit."""
        self.behind = max(self.behind, frame.time - self.time - (LONGEST_FRAME if frame.present else 0.0))
        return max(frame.time - self.behind, self.time)
