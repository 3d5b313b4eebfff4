"""Props for the renderer and the trace. Each is drawn like a character with one joint, and so are sparks."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from vrguide.body.props import GRAVITY, Props, PropState
from vrguide.frame import ActorPose
from vrguide.site.props import Prop
from vrguide.space import Floats, Point, Pose, unit

SPARKS, SPARK_COUNT = "prop:sparks", 14
_SPEEDS, _LIVES, _CLIMBS = (1.2, 3.4), (0.15, 0.5), (0.05, 0.9)  # m/s, seconds and radians
_STREAK_SECONDS, _THICKNESS = 0.014, 0.0016


def model_key(prop: Prop) -> str:
    return f"prop:{prop.model}"


class PropPoses:
    """A prop that lies still keeps its pose from frame to frame."""

    def __init__(self) -> None:
        self._last: dict[PropState, tuple[Pose, ActorPose]] = {}

    def of(self, prop: PropState, time: float) -> ActorPose:
        pose, last = prop.pose(time), self._last.get(prop)
        if last is None or last[0] is not pose:
            matrix, morphs = pose.matrix().astype(np.float32), np.zeros(prop.shape.morphs, np.float32)
            matrix[:3, :3] *= prop.declared.scale
            last = pose, ActorPose(prop.name, model_key(prop.declared), matrix[None], morphs)
            self._last[prop] = last
        return last[1]


def spark_poses(props: Props, time: float) -> Iterator[ActorPose]:
    for struck, at in props.blows:
        if 0 <= time - struck < _LIVES[1]:
            yield ActorPose("", SPARKS, _sparks(struck, at, time - struck), np.zeros(0, np.float32))


def prop_rows(props: Props, time: float) -> dict[str, dict[str, Any]]:
    rows = {}
    for prop in props.present():
        pose, holder = prop.pose(time), prop.holder
        rows[prop.name] = {
            "position": [round(v, 5) for v in pose.position],
            "orientation": [round(v, 6) for v in pose.orientation],
            "holder": holder and holder.name,
            "hand": holder and ("left" if holder.side_of(prop) > 0 else "right"),
        }
    return rows


def _sparks(struck: float, at: Point, age: float) -> Floats:
    """(SPARK_COUNT, 4, 4). The time of the blow seeds them, so a frame needs no state."""
    ranges = np.array([(0.0, math.tau), _CLIMBS, _SPEEDS, _LIVES])
    random = np.random.default_rng(round(struck * 1000))
    heading, climb, speed, life = random.uniform(ranges[:, 0], ranges[:, 1], (SPARK_COUNT, 4)).T
    start = speed[:, None] * np.stack(
        [np.cos(climb) * np.sin(heading), np.sin(climb), np.cos(climb) * np.cos(heading)], 1
    )
    gained, size = np.array([0.0, -GRAVITY * age, 0.0]), np.sqrt(np.clip(1 - age / life, 1e-6, 1))[:, None]
    across = unit(np.cross((0.0, 1.0, 0.0), start))
    matrices = np.tile(np.eye(4, dtype=np.float32), (SPARK_COUNT, 1, 1))
    matrices[:, :3, 0] = across * _THICKNESS * size
    matrices[:, :3, 1] = np.cross(unit(start + gained), across) * _THICKNESS * size
    matrices[:, :3, 2] = (start + gained) * min(age + 0.002, _STREAK_SECONDS) * size
    matrices[:, :3, 3] = at + (start + gained / 2) * age
    return matrices
