"""Projections and culling. Depth is reversed: 1 at the near plane and 0 at infinity.

Shaders work relative to the camera's origin, which keeps float32 exact near the visitor in a large site.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.frame import NEAR, FieldOfView, View
from vrguide.space import Bools, Floats, Pose


@dataclass(frozen=True, slots=True, eq=False)
class Camera:
    """One or two eyes that are drawn in one pass, or the sun."""

    origin: Floats  # (3,) in the site
    clip_from_local: Floats  # (E, 4, 4)
    eyes: Floats  # (E, 3) from the origin

    def sees(self, centres: Floats, extents: Floats) -> Bools:
        """Which boxes, given as (N, 3) centres and half sizes in the site, any eye may see."""
        across, depth = self.clip_from_local[:, :2], self.clip_from_local[:, 3:]
        planes = np.concatenate([depth + across, depth - across], axis=1).reshape(-1, 4)
        normals = planes[:, :3].astype(centres.dtype)
        limits = normals @ self.origin - planes[:, 3]
        within = normals @ centres.T + np.abs(normals) @ extents.T >= limits[:, None]
        seen: Bools = np.logical_or.reduce(within.reshape(len(self.eyes), 4, len(centres)).all(axis=1))
        return seen

    def pixels_per_radian(self, height: int) -> float:
        return float(np.linalg.norm(self.clip_from_local[0, 1, :3])) * height / 2

    def uniforms(self) -> Floats:
        """The `Camera` block of camera.glsl."""
        rows = np.zeros((11, 4), np.float32)
        rows[:8] = self.clip_from_local[[0, -1]].reshape(8, 4)
        rows[8:10, :3] = self.eyes[[0, -1]]
        rows[10, :3] = self.origin
        return rows


def clip_from_eye(field: FieldOfView) -> Floats:
    left, right, up, down = (math.tan(angle) for angle in (field.left, field.right, field.up, field.down))
    return np.array(
        [
            [2 / (right - left), 0, (right + left) / (right - left), 0],
            [0, 2 / (up - down), (up + down) / (up - down), 0],
            [0, 0, 0, NEAR],
            [0, 0, -1, 0],
        ]
    )


def pixels_per_radian(view: View) -> float:
    """Straight ahead, where they are fewest."""
    return view.viewport[3] / (math.tan(view.field.up) - math.tan(view.field.down))


def camera_of(site_from_stage: Pose, views: Sequence[View]) -> Camera:
    site_from_eyes = np.array([(site_from_stage @ view.stage_from_eye).matrix() for view in views])
    origin = (
        site_from_eyes[:, :3, 3].mean(axis=0).astype(np.float32).astype(float)
    )  # as the shaders will see it
    site_from_eyes[:, :3, 3] -= origin
    projections = np.array([clip_from_eye(view.field) for view in views])
    return Camera(origin, projections @ np.linalg.inv(site_from_eyes), site_from_eyes[:, :3, 3])
