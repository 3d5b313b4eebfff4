"""Notices a visitor in a headset who has not found out how to move, so that the guide takes her along."""

from vrguide.frame import FrameInput

_STRANDED_AFTER = 15.0  # seconds of his waiting: long enough for his call, and short of his giving up


class Stranding:
    def __init__(self) -> None:
        self._in_a_headset = self._has_travelled = False
        self._waited = 0.0

    @property
    def stranded(self) -> bool:
        """Until she first teleports or glides."""
        return self._in_a_headset and not self._has_travelled and self._waited >= _STRANDED_AFTER

    def watch(self, frame: FrameInput, *, teleported: bool) -> None:
        if self._has_travelled:
            return
        self._in_a_headset |= bool(frame.worn) or any(hand.kind != "mouse" for hand in frame.hands)
        self._has_travelled |= teleported or any(frame.intents.walk)

    def wait(self, seconds: float) -> None:
        self._waited += seconds
