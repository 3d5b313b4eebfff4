"""Where a body's eyes are, within a few centimetres, without solving it."""

import math

from vrguide.body.bearing import UPRIGHT, Attitude
from vrguide.body.footing import pitched
from vrguide.body.postures import Frame
from vrguide.body.skeleton import Skeleton
from vrguide.body.trunk import LYING_CHIN, Build, spine_reach
from vrguide.space import Point

NECK_FOLLOWS = 0.5  # share of the chest's lean


class Eyeline:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton, self._spine = skeleton, Build.of(skeleton).spine
        # Metres along his hips' direction, up, and along his head's; in the attitude last asked about.
        self._upright = self._offsets = (0.0, *skeleton.eyes[1:])
        self._attitude = UPRIGHT

    def at(self, feet: Point, yaw: float, head_yaw: float, attitude: Attitude) -> Point:
        if attitude is not self._attitude:
            self._attitude = attitude
            self._offsets = self._upright if attitude is UPRIGHT else self._bent(attitude.frame)
        (x, y, z), (ahead, up, face) = feet, self._offsets
        if ahead:
            x, z = x + ahead * math.sin(yaw), z + ahead * math.cos(yaw)
        return x + face * math.sin(head_yaw), y + up, z + face * math.cos(head_yaw)

    def _bent(self, frame: Frame) -> Point:
        skeleton, (_, height, face) = self._skeleton, self._skeleton.eyes
        ahead, up = spine_reach(self._spine, frame)
        tipped = LYING_CHIN * frame.recline / (math.pi / 2) - frame.recline
        neck = pitched(0.0, height - skeleton.shoulder[1], tipped + NECK_FOLLOWS * frame.chest)
        level, above = pitched(face, 0.0, tipped)
        hips = skeleton.foot.ankle + skeleton.leg - frame.low
        return ahead + neck[0] - frame.back, hips + up + neck[1] + above, level
