"""The visitor's side of a frame: her settings, her tracked body, and what darkens or narrows her view."""

from collections.abc import Collection

from vrguide.frame import FrameInput
from vrguide.settings import Settings, Travel
from vrguide.space import Point
from vrguide.visit.clock import LONGEST_FRAME
from vrguide.visit.ego import Ego
from vrguide.visit.stranding import Stranding
from vrguide.visit.usher import Usher
from vrguide.visit.vignette import narrowed


class Comfort:
    """It goes by the rig's clock, so that a fade also ends in a pause."""

    def __init__(self, ego: Ego, usher: Usher) -> None:
        self._ego, self._usher = ego, usher
        self.settings, self.stranding = Settings(), Stranding()
        self.vignette = 0.0
        self.accuracy: float | None = None  # of her position; only on site
        self._last_frame_at = 0.0

    @property
    def fade(self) -> float:
        return max(self._ego.fade, self._usher.fade)

    @property
    def conveyed(self) -> bool:
        """Whether the guide is to move her from stop to stop."""
        return self.accuracy is None and (self.settings.travel is Travel.FOLLOW or self.stranding.stranded)

    def adopt(self, settings: Settings) -> None:
        self.settings, self._usher.seated = settings, settings.seated
        self._ego.height.seat(seated=settings.seated)

    def take_over_from(self, other: "Comfort") -> None:
        self.adopt(other.settings)
        self.stranding, self._last_frame_at = other.stranding, other._last_frame_at
        self.accuracy = other.accuracy

    def attend(self, frame: FrameInput, people: Collection[Point]) -> None:
        """`people` are the characters' feet."""
        ego, seconds = self._ego, min(max(frame.time - self._last_frame_at, 0.0), LONGEST_FRAME)
        self._last_frame_at, self.accuracy = frame.time, frame.accuracy
        if frame.accuracy is not None:
            ego.find_at(frame.stage_from_head)
            return
        if frame.recentred:
            ego.note_recentring()
        if not frame.present:  # otherwise the visit's ticks do this
            self._usher.step(seconds)
            ego.walk((0.0, 0.0), seconds, ())
        worn = frame.worn is not False
        ego.track(frame.stage_from_head, frame.intents, worn=worn, seconds=seconds, people=people)
        self.stranding.watch(frame, teleported=frame.intents.teleport and ego.aim is None)
        self.vignette = narrowed(self.vignette, frame.intents, self.settings, seconds)
