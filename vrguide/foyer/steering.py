"""What sticks, triggers and pinches mean. Unless she asks for it, nothing makes the world glide or spin."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from vrguide.frame import Hand, Intents
from vrguide.settings import Settings, Side, Travel
from vrguide.space import Pose

WALK_SPEED = 1.4  # m/s, with the stick right over
SNAP_TURN = math.radians(30)
TURN_SPEED = math.radians(60)  # a second, with the stick right over
DEAD_ZONE = 0.2  # of a stick's travel: worn sticks do not come back to the centre
ENGAGE, RELEASE = 0.65, 0.35  # of a stick's or trigger's travel; the gap absorbs a trembling finger
SHORTEST_PINCH = 0.3  # seconds; fingers that merely brush each other send nobody anywhere
_OPENING = 3  # frames before a pinch reads as open, in which the fingers already drag the aim


@dataclass(slots=True)
class _Latch:
    """Tells when a control is newly pushed. One that is first seen held, as after a menu, is not."""

    armed: bool = False

    def pushed(self, travel: float) -> bool:
        fires = self.armed and travel > ENGAGE
        self.armed = travel < RELEASE or (self.armed and not fires)
        return fires


@dataclass(slots=True)
class _Aiming:
    side: Side
    by_stick: bool
    seconds: float = 0.0
    lately: deque[Pose] = field(default_factory=lambda: deque(maxlen=_OPENING))


class Steering:
    """Either hand can do everything. Only smooth travel with two sticks gives each a job of its own."""

    def __init__(self) -> None:
        self._latches: dict[Side, tuple[_Latch, _Latch]] = {}  # the stick's and the trigger's
        self._aiming: _Aiming | None = None

    def step(self, hands: Sequence[Hand], settings: Settings, seconds: float) -> Intents:
        """`hands` are those that no menu has taken, in a frame that lasts `seconds`."""
        used = {h.side: h for h in hands if h.kind != "mouse" and settings.one_hand in (None, h.side)}
        self._latches = {side: self._latches.get(side) or (_Latch(), _Latch()) for side in used}
        gliding, alone = settings.travel is Travel.SMOOTH, len(used) == 1
        walk, turn = (0.0, 0.0), 0.0
        for side, hand in used.items():
            (sideways, forward), (stick, trigger) = hand.stick, self._latches[side]
            flicked, pulled = stick.pushed(math.hypot(sideways, forward)), trigger.pushed(hand.select)
            walks = gliding and (alone or side is Side.LEFT)
            if walks and not alone:
                walk = _walk(sideways, forward)
            elif abs(sideways) >= abs(forward):
                turn = turn or _turn(sideways, seconds if settings.smooth_turning else None, flicked=flicked)
            elif walks:
                walk = _walk(0.0, forward)
            if self._aiming is None and (pulled or (flicked and forward > abs(sideways) and not walks)):
                self._aiming = _Aiming(side, by_stick=not pulled)
        if settings.travel is Travel.FOLLOW:
            self._aiming = None
        if self._aiming:
            return self._aim_or_go(self._aiming, used.get(self._aiming.side), seconds)
        return Intents(walk=walk, turn=turn)

    def _aim_or_go(self, aiming: _Aiming, hand: Hand | None, seconds: float) -> Intents:
        # A lost controller reads as released, and must send nobody anywhere.
        if hand is None or hand.stage_from_aim is None:
            self._aiming = None
            return Intents()
        if (math.hypot(*hand.stick) if aiming.by_stick else hand.select) >= RELEASE:
            aiming.seconds += seconds
            aiming.lately.append(hand.stage_from_aim)
            return Intents(aim=hand.stage_from_aim)
        self._aiming = None
        if hand.kind == "bare" and aiming.seconds < SHORTEST_PINCH:
            return Intents()
        # She goes where she last saw the arc land, since letting go jerks the hand.
        return Intents(aim=aiming.lately[0 if hand.kind == "bare" else -1], teleport=True)


def _turn(sideways: float, seconds: float | None, *, flicked: bool) -> float:
    """Smoothly for so many `seconds`, or else in a step."""
    if seconds is None:
        return -math.copysign(SNAP_TURN, sideways) if flicked else 0.0
    # After a stall, the whole of the missed turn would come as a lurch.
    return -math.copysign(TURN_SPEED * _beyond_dead_zone(abs(sideways)) * min(seconds, 0.1), sideways)


def _walk(right: float, forward: float) -> tuple[float, float]:
    tilt = math.hypot(right, forward)
    speed = WALK_SPEED * _beyond_dead_zone(tilt)
    return (speed * right / tilt, speed * forward / tilt) if speed else (0.0, 0.0)


def _beyond_dead_zone(tilt: float) -> float:
    return min(max((tilt - DEAD_ZONE) / (1 - DEAD_ZONE), 0.0), 1.0)
