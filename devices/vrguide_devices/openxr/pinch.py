"""What a bare hand's joints mean: where it points, and whether it pinches."""

import math
from dataclasses import replace

import numpy as np

from vrguide.frame import Hand
from vrguide.settings import Side
from vrguide.space import Floats, Pose, as_point, look_at, rotate, unit

# In XR_EXT_hand_tracking's order.
PALM, WRIST, THUMB_TIP, INDEX_KNUCKLE, INDEX_TIP, LITTLE_KNUCKLE = 0, 1, 5, 7, 10, 22

_SHUT, _OPEN = 0.005, 0.04  # metres between the skin of thumb and forefinger
_PRESS, _RELEASE = 0.65, 0.35  # of a pinch; the gap absorbs the tracker's jitter
_SHOULDER_OUT, _SHOULDER_DOWN = 0.15, 0.17  # metres from between the eyes
_IN_VIEW = math.cos(math.radians(70))  # a hand that hangs at her side often rests in a pinch
_PALM_SHOWN = math.cos(math.radians(40))
_STEADYING = 0.12  # seconds of lag while the ray is nearly still
_SWEEP = math.radians(3)  # a ray that is this far behind catches up twice as fast


class BareHand:
    """The ray runs from the shoulder through the knuckle, which a pinch does not move as it does the tip."""

    def __init__(self, side: Side) -> None:
        self._side = side
        self._outwards = 1.0 if side is Side.RIGHT else -1.0
        self._direction: Floats | None = None
        self._time = 0.0
        self._menu = False

    def read(self, joints: Floats, head: Pose, time: float, given: Hand | None = None) -> Hand:
        """`joints` are (26, 4). `given` is the runtime's own ray and pinch, which are preferred."""
        pinch = pinch_strength(joints)
        to_head = unit(head.position - joints[PALM, :3])
        in_view = -to_head @ head.looking > _IN_VIEW
        palm_shown = in_view and self._palm_normal(joints) @ to_head > _PALM_SHOWN
        self._menu = bool(palm_shown) and pinch > (_RELEASE if self._menu else _PRESS)
        if palm_shown or not in_view:
            self._direction = None
            return Hand(self._side, "bare", menu=self._menu, joints=joints)
        if given and given.stage_from_aim:
            return replace(given, kind="bare", joints=joints)
        return Hand(self._side, "bare", self._aim(joints, head, time), select=pinch, joints=joints)

    def _palm_normal(self, joints: Floats) -> Floats:
        index, little = joints[[INDEX_KNUCKLE, LITTLE_KNUCKLE], :3] - joints[WRIST, :3]
        return unit(np.cross(index, little)) * self._outwards

    def _aim(self, joints: Floats, head: Pose, time: float) -> Pose:
        east, _, south = rotate(head.orientation, (1.0, 0.0, 0.0))
        shoulder = head.position + unit((east, 0.0, south)) * _SHOULDER_OUT * self._outwards
        shoulder[1] -= _SHOULDER_DOWN
        knuckle = joints[INDEX_KNUCKLE, :3]
        direction = unit(knuckle - shoulder)
        if self._direction is not None:
            behind = float(np.linalg.norm(direction - self._direction))
            kept = math.exp(-max(time - self._time, 0.0) * (1 + behind / _SWEEP) / _STEADYING)
            direction = unit(direction + (self._direction - direction) * kept)
        self._direction, self._time = direction, time
        return look_at(as_point(knuckle), as_point(knuckle + direction))


def pinch_strength(joints: Floats) -> float:
    """0 with thumb and forefinger apart, and 1 when they touch."""
    thumb, index = joints[THUMB_TIP], joints[INDEX_TIP]
    gap = math.dist(thumb[:3], index[:3]) - float(thumb[3] + index[3])
    return min(max((_OPEN - gap) / (_OPEN - _SHUT), 0.0), 1.0)
