"""Poses between two of one actor's."""

import numpy as np

from vrguide.compiled import compiled
from vrguide.frame import ActorPose
from vrguide.space import Floats


def blended(one: ActorPose, other: ActorPose, share: float) -> ActorPose:
    """Matrices are mixed, so a planted foot stays put. A limb that turns by 30 degrees shrinks 3% midway."""
    joints, weights = np.empty(one.site_from_joint.shape, np.float32), one.morph_weights
    _mix(one.site_from_joint, other.site_from_joint, share, joints)
    if weights is not other.morph_weights and len(weights):
        _mix(one.morph_weights, other.morph_weights, share, weights := np.empty(len(weights), np.float32))
    return ActorPose(one.actor, one.model, joints, weights, one.texture)


def warm_up() -> None:
    for shape in ((1, 4, 4), (1,)):
        nothing = np.zeros(shape, np.float32)
        _mix(nothing, nothing, 0.0, nothing)


@compiled
def _mix(one: Floats, other: Floats, share: float, mixed: Floats) -> None:
    into, start, end = mixed.flat, one.flat, other.flat
    for place in range(min(one.size, other.size)):
        into[place] = start[place] + (end[place] - start[place]) * np.float32(share)
