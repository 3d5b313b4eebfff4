"""Poses between two of one actor's."""

import numpy as np

from vrguide.compiled import compiled, portable
from vrguide.frame import ActorPose
from vrguide.space import Floats


def blended(one: ActorPose, other: ActorPose, share: float) -> ActorPose:
    """Matrices are mixed, so a planted foot stays put. A limb that turns by 30 degrees shrinks 3% midway."""
    joints, weights = _blend(
        one.site_from_joint, other.site_from_joint, one.morph_weights, other.morph_weights, share
    )
    return ActorPose(one.actor, one.model, joints, weights, one.texture)


def warm_up() -> None:
    nobody = ActorPose("", "", np.zeros((1, 4, 4), np.float32), np.zeros(1, np.float32))
    blended(nobody, nobody, 0.0)


@compiled
def _blend(
    joints: Floats, to_joints: Floats, weights: Floats, to_weights: Floats, share: float
) -> tuple[Floats, Floats]:
    return _mixed(joints, to_joints, share), _mixed(weights, to_weights, share)


@portable
def _mixed(one: Floats, other: Floats, share: float) -> Floats:
    mixed = np.empty(one.shape, np.float32)
    into, start, end = mixed.flat, one.flat, other.flat
    for place in range(min(one.size, other.size)):
        into[place] = start[place] + (end[place] - start[place]) * np.float32(share)
    return mixed
