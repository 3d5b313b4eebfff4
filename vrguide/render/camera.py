"""Projections and culling. Depth is reversed: 1 at the near plane and 0 at infinity.

Shaders work relative to the camera's origin, which keeps float32 exact near the visitor in a large site.
"""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.compiled import compiled, portable
from vrguide.frame import NEAR, View
from vrguide.space import Bools, Floats, Pose


class Camera:
    """One or two eyes that are drawn in one pass, or the sun."""

    def __init__(self, origin: Floats, clip_from_local: Floats, eyes: Floats) -> None:
        self.origin = origin  # (3,) in the site
        self.clip_from_local = clip_from_local  # (E, 4, 4)
        self.eyes = eyes  # (E, 3) from the origin
        self.planes, self.uniforms = _planes_and_uniforms(origin, clip_from_local, eyes)

    def sees(self, centres: Floats, extents: Floats) -> Bools:
        """Which boxes, given as (N, 3) float64 centres and half sizes in the site, any eye may see."""
        return boxes_within(self.planes, centres, extents)

    def pixels_per_radian(self, height: int) -> float:
        return math.hypot(*self.clip_from_local[0, 1, :3].tolist()) * height / 2


@compiled
def _planes_and_uniforms(origin: Floats, clip_from_local: Floats, eyes: Floats) -> tuple[Floats, Floats]:
    """The (E, 4, 4) sides of the views in the site, positive inside; and the block of camera.glsl."""
    planes = np.empty((len(clip_from_local), 4, 4))
    for eye in range(len(planes)):
        for side in range(4):
            sign = 1 - 2 * (side // 2)
            for axis in range(4):
                planes[eye, side, axis] = (
                    clip_from_local[eye, 3, axis] + sign * clip_from_local[eye, side % 2, axis]
                )
            for axis in range(3):
                planes[eye, side, 3] -= planes[eye, side, axis] * origin[axis]
    rows = np.empty((11, 4), np.float32)
    for place in range(2):  # a single eye fills both
        for axis in range(4):
            for row in range(4):
                rows[4 * place + row, axis] = clip_from_local[-place, row, axis]
            rows[8 + place, axis] = eyes[-place, axis] if axis < 3 else 0.0
            rows[10, axis] = origin[axis] if axis < 3 else 0.0
    return planes, rows


@compiled
def boxes_within(planes: Floats, centres: Floats, extents: Floats) -> Bools:
    seen = np.empty(len(centres), np.bool_)
    for box in range(len(centres)):
        seen[box] = box_within(planes, centres, extents, box)
    return seen


@portable
def box_within(planes: Floats, centres: Floats, extents: Floats, box: int) -> bool:
    """As `Camera.sees`, for one box and other compiled code."""
    for eye in range(len(planes)):
        for side in range(4):
            height = planes[eye, side, 3]
            for axis in range(3):
                normal = planes[eye, side, axis]
                height += normal * centres[box, axis] + abs(normal) * extents[box, axis]
            if not height >= 0:
                break
        else:
            return True
    return False


def pixels_per_radian(view: View) -> float:
    """Straight ahead, where they are fewest."""
    return view.viewport[3] / (math.tan(view.field.up) - math.tan(view.field.down))


def camera_of(site_from_stage: Pose, views: Sequence[View]) -> Camera:
    sights = [_sight(site_from_stage @ view.stage_from_eye, view) for view in views]
    return Camera(*_about_their_middle(np.array(sights, float)))


def eye_block(view: View) -> Floats:
    """The `Eye` block of eye.glsl."""
    return _eye_block(np.array(_sight(view.stage_from_eye, view), float)).astype(np.float32)


def _sight(pose: Pose, view: View) -> tuple[float, ...]:
    field = view.field
    return *pose.position, *pose.orientation, field.left, field.down, field.right, field.up, view.viewport[3]


@compiled
def _about_their_middle(sights: Floats) -> tuple[Floats, Floats, Floats]:
    origin, eyes = np.empty(3), np.empty((len(sights), 3))
    for axis in range(3):
        origin[axis] = np.float32((sights[0, axis] + sights[-1, axis]) / 2)  # as the shaders will see it
    clip_from_local = np.empty((len(sights), 4, 4))
    for eye in range(len(sights)):
        for axis in range(3):
            eyes[eye, axis] = sights[eye, axis] = sights[eye, axis] - origin[axis]
        block = _eye_block(sights[eye])
        for row in range(4):
            for column in range(4):
                clip_from_local[eye, row, column] = block[row, column]
    return origin, clip_from_local, eyes


@compiled
def _eye_block(sight: Floats) -> Floats:
    x, y, z, w = sight[3], sight[4], sight[5], sight[6]
    left, down, right, up = math.tan(sight[7]), math.tan(sight[8]), math.tan(sight[9]), math.tan(sight[10])
    block = np.empty((9, 4))
    clip_from_outer, place, eye_from_outer, tangents = block[:4], block[4], block[5:8], block[8]
    turn = (
        (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
        (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
        (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
    )
    for row in range(3):
        place[row], eye_from_outer[row, 3] = sight[row], 0.0
        for column in range(3):
            eye_from_outer[row, column] = turn[row][column]
            eye_from_outer[row, 3] -= turn[row][column] * sight[column]
    place[3] = (up - down) / sight[11]
    for column in range(4):
        across, above, behind = (
            eye_from_outer[0, column],
            eye_from_outer[1, column],
            eye_from_outer[2, column],
        )
        clip_from_outer[0, column] = (2 * across + (right + left) * behind) / (right - left)
        clip_from_outer[1, column] = (2 * above + (up + down) * behind) / (up - down)
        clip_from_outer[2, column], clip_from_outer[3, column] = NEAR * (column == 3), -behind
        tangents[column] = (left, down, right, up)[column]
    return block
