"""Projections and culling. Depth is reversed: 1 at the near plane and 0 at infinity.

Shaders work relative to the camera's origin, which keeps float32 exact near the visitor in a large site.
"""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.compiled import compiled
from vrguide.frame import NEAR, FieldOfView, View
from vrguide.space import Bools, Floats, Pose


class Camera:
    """One or two eyes that are drawn in one pass, or the sun."""

    def __init__(self, origin: Floats, clip_from_local: Floats, eyes: Floats) -> None:
        self.origin = origin  # (3,) in the site
        self.clip_from_local = clip_from_local  # (E, 4, 4)
        self.eyes = eyes  # (E, 3) from the origin
        self.planes = _planes(origin, clip_from_local)
        self.uniforms = _uniforms(origin, clip_from_local, eyes)

    def sees(self, centres: Floats, extents: Floats) -> Bools:
        """Which boxes, given as (N, 3) float64 centres and half sizes in the site, any eye may see."""
        return boxes_within(self.planes, centres, extents)

    def pixels_per_radian(self, height: int) -> float:
        return math.hypot(*self.clip_from_local[0, 1, :3].tolist()) * height / 2


@compiled
def _planes(origin: Floats, clip_from_local: Floats) -> Floats:
    """(E, 4, 4): the sides of each eye's view, as planes in the site that are positive inside."""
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
    return planes


@compiled
def _uniforms(origin: Floats, clip_from_local: Floats, eyes: Floats) -> Floats:
    """The `Camera` block of camera.glsl. A single eye fills both places."""
    rows = np.empty((11, 4), np.float32)
    for place in range(2):
        for axis in range(4):
            for row in range(4):
                rows[4 * place + row, axis] = clip_from_local[-place, row, axis]
            rows[8 + place, axis] = eyes[-place, axis] if axis < 3 else 0.0
            rows[10, axis] = origin[axis] if axis < 3 else 0.0
    return rows


@compiled
def boxes_within(planes: Floats, centres: Floats, extents: Floats) -> Bools:
    """As `Camera.sees`, for other compiled code."""
    seen = np.empty(len(centres), np.bool_)
    for box in range(len(centres)):
        seen[box] = False
        for eye in range(len(planes)):
            least = math.inf
            for side in range(4):
                height = planes[eye, side, 3]
                for axis in range(3):
                    normal = planes[eye, side, axis]
                    height += normal * centres[box, axis] + abs(normal) * extents[box, axis]
                least = min(least, height)
            seen[box] |= least >= 0
    return seen


def clip_from_eye(field: FieldOfView) -> Floats:
    left, right, up, down = map(math.tan, (field.left, field.right, field.up, field.down))
    return np.array(
        [
            [2 / (right - left), 0.0, (right + left) / (right - left), 0.0],
            [0.0, 2 / (up - down), (up + down) / (up - down), 0.0],
            [0.0, 0.0, 0.0, NEAR],
            [0.0, 0.0, -1.0, 0.0],
        ]
    )


def pixels_per_radian(view: View) -> float:
    """Straight ahead, where they are fewest."""
    return view.viewport[3] / (math.tan(view.field.up) - math.tan(view.field.down))


def camera_of(site_from_stage: Pose, views: Sequence[View]) -> Camera:
    poses = [site_from_stage @ view.stage_from_eye for view in views]
    places = np.array([pose.position for pose in poses], float)
    origin = ((places[0] + places[-1]) / 2).astype(np.float32).astype(float)  # as the shaders will see it
    eyes = places - origin
    clip_from_local = [
        clip_from_eye(view.field) @ Pose(eye, pose.orientation).inverse().matrix()
        for view, pose, eye in zip(views, poses, eyes.tolist(), strict=True)
    ]
    return Camera(origin, np.array(clip_from_local), eyes)
