"""Push to talk with a controller: she raises it like a microphone, and squeezes."""

import math

from vrguide.foyer.steering import ENGAGE, RELEASE
from vrguide.frame import FrameInput
from vrguide.settings import Side

AT_HER_MOUTH = 0.4  # metres from her eyes. Newcomers squeeze a controller just to hold it, but lower down


class TalkButton:
    def __init__(self) -> None:
        self._loose: set[Side] = set()  # one that is first seen squeezed has not been pressed
        self._held: set[Side] = set()

    def step(self, frame: FrameInput) -> bool:
        """Whether it is held. She may lower her hand meanwhile."""
        head, loose, held = frame.stage_from_head, set(), set()
        for hand in frame.hands:
            if hand.kind != "controller":
                continue
            place = hand.stage_from_grip or hand.stage_from_aim
            raised = head and place and math.dist(head.position, place.position) < AT_HER_MOUTH
            if hand.squeeze < RELEASE or (hand.side in self._loose and hand.squeeze <= ENGAGE):
                loose.add(hand.side)
            elif hand.side in self._held or (hand.side in self._loose and raised):
                held.add(hand.side)
        self._loose, self._held = loose, held
        return bool(held)
