"""Where a headset's stage lies in the site.

A headset knows its own motion to a millimetre but not where it is; the locator knows where, roughly. So the
stage stays put while the locator allows it, creeps when it does not, and jumps only when it is plainly wrong.
"""

import math

import numpy as np

from vrguide.sensing import Estimate
from vrguide.space import (
    Point,
    Pose,
    as_point,
    flat_distance,
    head_yaw,
    rotate,
    wrap_angle,
    yaw_pitch_rotation,
)
from vrguide_calibration.locating.locator import HAND_HEIGHT

_SLACK = 0.5  # of the estimate's accuracy: about one standard deviation
_HEIGHT_SLACK = 0.05  # metres
_CREEP, _RISE, _TURN = 0.1, 0.03, math.radians(1)  # per second: too slow to be felt as motion
_JUMP, _JUMP_TURN = 1.5, math.radians(12)  # beyond the slack


class Anchor:
    """Gravity is the headset's, so the stage is only ever shifted, and turned about the upright."""

    def __init__(self, estimate: Estimate, stage_from_head: Pose) -> None:
        """She stands on the stage's floor at first, which tells how tall she is."""
        self._eye_height = stage_from_head.position[1]
        self.site_from_stage = _joining(
            self._wanted(estimate), head_yaw(estimate.site_from_camera), stage_from_head
        )

    def correct(self, estimate: Estimate, stage_from_head: Pose, seconds: float) -> None:
        """`stage_from_head` is the pose at the estimate's own moment."""
        head, wanted = self.site_from_stage @ stage_from_head, self._wanted(estimate)
        place, yaw = np.array(head.position), head_yaw(head)
        off, turn = (
            flat_distance(head.position, wanted),
            wrap_angle(head_yaw(estimate.site_from_camera) - yaw),
        )
        excess = off - _SLACK * estimate.position_accuracy
        if excess > _JUMP:
            place = np.array(wanted)
        elif excess > 0:
            place[::2] += (wanted - place)[::2] * min(excess, _CREEP * seconds) / off
        if estimate.source != "none":  # else she may have walked uphill, and the locator would not know
            rise = wanted[1] - place[1]
            place[1] += _step(rise, _HEIGHT_SLACK, _RISE * seconds, _JUMP)
        yaw += _step(turn, _SLACK * estimate.heading_accuracy, _TURN * seconds, _JUMP_TURN)
        self.site_from_stage = _joining(as_point(place), yaw, stage_from_head)

    def keep(self, site_from_head: Pose, stage_from_head: Pose) -> None:
        """The stage has been moved under her, and she has not moved."""
        self.site_from_stage = _joining(site_from_head.position, head_yaw(site_from_head), stage_from_head)

    def _wanted(self, estimate: Estimate) -> Point:
        """Until a picture has measured the camera's height, the locator takes it to be held in a hand."""
        x, y, z = estimate.site_from_camera.position
        return x, y if estimate.source in ("marker", "photos") else y - HAND_HEIGHT + self._eye_height, z


def _step(error: float, slack: float, most: float, jump: float) -> float:
    excess = abs(error) - slack
    return error if excess > jump else math.copysign(min(max(excess, 0.0), most), error)


def _joining(place: Point, yaw: float, stage_from_head: Pose) -> Pose:
    """The site_from_stage that gives the head this place and yaw."""
    turn = yaw_pitch_rotation(yaw - head_yaw(stage_from_head))
    return Pose(as_point(np.subtract(place, rotate(turn, stage_from_head.position))), turn)
