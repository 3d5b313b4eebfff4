"""Stands a skeleton up, whatever its file's axes and unit."""

import math

import numpy as np

from vrguide.body.rigs.armature import SIDES
from vrguide.space import Floats, unit

SQUARE = math.radians(25)  # a body that leans less from an axis stands along it
MOST_STOOP = math.radians(50)  # between the legs and the trunk


def leg_length(at: dict[str, Floats]) -> float:
    """From hip to ankle. `at` has each bone's position."""
    joints = [at["left" + bone] for bone in ("UpperLeg", "LowerLeg", "Foot")]
    return float(np.linalg.norm(np.diff(joints, axis=0), axis=1).sum())


def stands(at: dict[str, Floats]) -> bool:
    """Whether the legs are about straight and in line with the trunk, as a person's and no animal's are."""
    hips, feet = _middle(at, "UpperLeg"), _middle(at, "Foot")
    across = unit(at["leftUpperLeg"] - at["rightUpperLeg"])
    up = unit(at["head"] - hips)
    apart = np.linalg.norm(np.cross(across, up)) > 0.7
    return bool(apart and up @ (hips - feet) > math.cos(MOST_STOOP) * leg_length(at) > 0)


def upright_from_model(at: dict[str, Floats]) -> Floats:
    """(3, 3) that turns a body that `stands` to +Y up, facing +Z."""
    up = unit(at["head"] - _middle(at, "Foot"))
    if np.abs(up).max() > math.cos(SQUARE):
        up = np.where(np.abs(up) == np.abs(up).max(), np.sign(up), 0.0)
    ahead = unit(np.cross(at["leftUpperLeg"] - at["rightUpperLeg"], up))
    return np.array([np.cross(up, ahead), up, ahead])


def _middle(at: dict[str, Floats], bone: str) -> Floats:
    middle: Floats = np.mean([at[side + bone] for side in SIDES], axis=0)
    return middle
