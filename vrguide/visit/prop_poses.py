"""Props for the renderer and the trace. Each is drawn like a character with one joint, and so are sparks."""

import math
from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from vrguide.body.props import GRAVITY, MOST_BLOWS, Props, PropState
from vrguide.frame import ActorPose
from vrguide.site.props import Prop
from vrguide.space import Floats, Point, Pose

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


@lru_cache(maxsize=MOST_BLOWS)
def _flights(struck: float) -> list[list[float]]:
    """Each spark's heading, climb, speed and life. The blow's time seeds them, so a frame needs no state."""
    random = Random(round(struck * 1000))
    ranges = (0.0, math.tau), _CLIMBS, _SPEEDS, _LIVES
    return [[random.uniform(*each) for each in ranges] for _ in range(SPARK_COUNT)]


def _sparks(struck: float, at: Point, age: float) -> Floats:
    """(SPARK_COUNT, 4, 4): each is drawn out along its own +Z, the way that it flies."""
    (x, y, z), rows = at, list[float]()
    for heading, climb, speed, life in _flights(struck):
        east, south, onward = math.sin(heading), math.cos(heading), speed * math.cos(climb)
        upward, size = speed * math.sin(climb) - GRAVITY * age, math.sqrt(max(1 - age / life, 1e-6))
        wide, long = _THICKNESS * size, min(age + 0.002, _STREAK_SECONDS) * size
        high = wide / math.hypot(onward, upward)
        rows += south * wide, -east * upward * high, east * onward * long, x + east * onward * age
        rows += 0.0, onward * high, upward * long, y + (upward + GRAVITY * age / 2) * age
        rows += -east * wide, -south * upward * high, south * onward * long, z + south * onward * age
        rows += 0.0, 0.0, 0.0, 1.0
    return np.array(rows, np.float32).reshape(SPARK_COUNT, 4, 4)
