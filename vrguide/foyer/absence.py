"""Whether anybody is there. Runtimes differ on telling that a headset is off, so stillness counts too."""

import math

import numpy as np

from vrguide.frame import FrameInput
from vrguide.site.kiosk import KioskRules
from vrguide.space import Floats, Pose

# Tracking jitters by well under a millimetre, and breathing alone moves a head by more than this.
_STIR = 0.002  # metres
_LEVER = 0.5  # metres; at this distance, a stir is a turn of a quarter of a degree
_SMOOTHING = 0.3  # seconds, which average out jitter and leave breathing
_LONGEST_WARNING = 15.0  # seconds
_LONGEST_STEP = 2.0  # seconds; a stall of ours is not her absence
_LIFT, _LIFTING = 0.3, 10.0  # metres, within so many seconds
_PRESSED = 0.5


class Absence:
    def __init__(self, rules: KioskRules, *, headset: bool) -> None:
        """Without a `headset` the head is still whenever the mouse is, so listening counts as being there."""
        self._headset, self._off_limit = headset, rules.off_seconds
        self._still_limit = rules.still_seconds if headset else rules.idle_seconds
        self.stirred = False  # in the last frame, somebody gave a sign of life
        self._still = self._off = 0.0
        self._smoothed: Floats | None = None
        self._low: Floats = np.zeros((3, 3))  # of all that it has been since it last stirred
        self._high: Floats = self._low
        self._controls: object = None
        self._worn: bool | None = None
        self._lay_at: float | None = None  # the height at which it lay for so long that she was asked
        self._since_lying = 0.0
        self._lifted = False

    @property
    def gone(self) -> bool:
        return self._still >= self._still_limit or self._off >= self._off_limit or self._lifted

    @property
    def countdown(self) -> float | None:
        """Seconds until stillness is taken for absence, once it is time to ask."""
        left = self._still_limit - self._still
        return max(left, 0.0) if left <= min(_LONGEST_WARNING, self._still_limit / 3) else None

    def watch(self, frame: FrameInput, seconds: float, *, listening: bool = False) -> None:
        seconds = min(seconds, _LONGEST_STEP)
        put_on = bool(frame.worn) and self._worn is False
        self._worn = frame.worn
        moved, handled = self._moved(frame, seconds), self._handled(frame)
        self.stirred = frame.worn is not False and (moved or handled or put_on)
        self._off = self._off + seconds if frame.worn is False else 0.0
        if self.stirred:
            self._still = 0.0
        elif self._headset or not listening:
            self._still += seconds
        self._watch_for_lifting(frame, seconds)

    def forget(self) -> None:
        self._still = self._off = 0.0
        self._lay_at, self._lifted = None, False

    def _watch_for_lifting(self, frame: FrameInput, seconds: float) -> None:
        """Whoever takes a headset up from its table is the next visitor, though its time has not run out."""
        self._since_lying += seconds
        if frame.recentred or self._since_lying > _LIFTING:
            self._lay_at = None
        if frame.stage_from_head is None or frame.worn:
            return
        height = frame.stage_from_head.position[1]
        self._lifted = self._lay_at is not None and height > self._lay_at + _LIFT
        if self.countdown is not None:
            self._lay_at, self._since_lying = height, 0.0

    def _moved(self, frame: FrameInput, seconds: float) -> bool:
        if frame.stage_from_head is None or frame.recentred:
            self._smoothed = None  # the jump to a new pose is the tracking's, not hers
        if frame.stage_from_head is None:
            return False
        points = _points(frame.stage_from_head)
        if self._smoothed is None:
            self._smoothed = self._low = self._high = points
        self._smoothed = self._smoothed + (points - self._smoothed) * -math.expm1(-seconds / _SMOOTHING)
        self._low, self._high = np.minimum(self._low, self._smoothed), np.maximum(self._high, self._smoothed)
        if (self._high - self._low).max() < _STIR:
            return False
        self._low = self._high = self._smoothed
        return True

    def _handled(self, frame: FrameInput) -> bool:
        """Only a change counts for a controller, which may lie on its trigger."""
        controls = {
            (hand.side, number)
            for hand in frame.hands
            for number, amount in enumerate((hand.select, hand.squeeze, hand.menu, math.hypot(*hand.stick)))
            if amount > _PRESSED
        }
        mice = [hand.stage_from_aim for hand in frame.hands if hand.kind == "mouse"]
        before, self._controls = self._controls, (controls, mice)
        return (before is not None and before != self._controls) or _typed(frame)


def _typed(frame: FrameInput) -> bool:
    intents, desk = frame.intents, frame.desk
    return any((*intents.walk, intents.turn, intents.wishes, intents.talking)) or bool(
        desk and (desk.asked or desk.typed or desk.rise or desk.zoom)
    )


def _points(head: Pose) -> Floats:
    """(3, 3): the head, and points ahead of it and beside it, which show its turning."""
    return np.array([head.position, head.apply((0.0, 0.0, -_LEVER)), head.apply((_LEVER, 0.0, 0.0))])
