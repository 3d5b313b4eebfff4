"""Which of our bones carries each node, those that no bone is named for included."""

import re

import numpy as np

from vrguide.body import bones
from vrguide.body.rigs.armature import SIDES, Armature
from vrguide.space import Ints

OFF_AXIS = 0.12  # of a limb bone's length: a joint further from it is no part of it
NEAR_SHOULDER, NEAR_ELBOW = 0.45, 0.3  # shares of the upper arm and the forearm that do not twist
_COPY = re.compile(r"^(?:.*[:|]|(?:DEF|ORG|MCH)-)")


def node_drivers(armature: Armature, nodes: dict[str, int]) -> Ints:
    """A node follows its namesake in another copy of the skeleton, or its parent, or the nearest bone."""
    own = {node: bones.NAMES.index(bone) for bone, node in nodes.items()}
    namesakes = {_COPY.sub("", armature.names[node]): bone for node, bone in own.items()}
    namesakes.pop("", None)
    mapped, above_hips = list(own), set(armature.line(nodes["hips"]))
    drivers = np.full(len(armature.names), -1)
    for node, (name, parent) in enumerate(zip(armature.names, armature.parents, strict=True)):
        drivers[node] = own.get(node, namesakes.get(_COPY.sub("", name), -1))
        if drivers[node] < 0 and parent is not None:
            drivers[node] = drivers[parent]
        if drivers[node] < 0 and node in armature.weighted and node not in above_hips:
            drivers[node] = own[min(mapped, key=lambda other: armature.distance(node, other))]
    drivers[drivers < 0] = bones.HIPS
    # The top of a short spine turns as far as the arms that hang on it.
    top = max(bone for bone in own.values() if bone <= bones.UPPER_CHEST)
    drivers[drivers == top] = bones.UPPER_CHEST
    for side, first in zip(SIDES, (bones.LEFT, bones.RIGHT), strict=True):
        _share_twist(armature, nodes, side, first, drivers)
    return drivers


def _share_twist(armature: Armature, nodes: dict[str, int], side: str, first: int, drivers: Ints) -> None:
    """Spreads an arm's twist over the joints that lie along it, so that the skin is not wrung at one."""
    shoulder, elbow, wrist = (nodes[side + bone] for bone in ("UpperArm", "LowerArm", "Hand"))
    if side + "UpperArmTwist" not in nodes:
        along = _along(armature, shoulder, elbow, drivers == first + bones.UPPER_ARM)
        if along:
            upper = [joint for joint, share in along.items() if share < NEAR_SHOULDER]
            drivers[upper or [shoulder]] = first + bones.UPPER_ARM_TWIST
    if side + "LowerArmTwist" not in nodes:
        along = _along(armature, elbow, wrist, drivers == first + bones.LOWER_ARM)
        lower = [joint for joint, share in along.items() if share > NEAR_ELBOW]
        drivers[lower or drivers == first + bones.LOWER_ARM] = first + bones.LOWER_ARM_TWIST


def _along(armature: Armature, start: int, end: int, carried: np.ndarray) -> dict[int, float]:
    """The other joints with skin on the line between two, each with its share of the way."""
    axis, found = armature.at[end] - armature.at[start], {}
    for joint in armature.weighted:
        if carried[joint] and armature.names[joint] != armature.names[start]:
            offset = armature.at[joint] - armature.at[start]
            share = float(offset @ axis / max(axis @ axis, 1e-30))
            if np.linalg.norm(offset - share * axis) <= OFF_AXIS * np.linalg.norm(axis):
                found[joint] = share
    return found
