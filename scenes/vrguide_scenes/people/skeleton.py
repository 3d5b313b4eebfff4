"""The VRM 1.0 humanoid skeleton, with twist joints, and how MakeHuman's 163 bones fold into it."""

from typing import NamedTuple

import numpy as np

from vrguide.space import Floats
from vrguide_scenes.people import source


class Joint(NamedTuple):
    name: str
    parent: str | None
    bone: str  # MakeHuman's bone with the same head


def _side(side: str, suffix: str) -> list[Joint]:
    def chain(parent: str, *links: tuple[str, str]) -> list[Joint]:
        parents = [parent, *(side + name for name, _ in links[:-1])]
        return [
            Joint(side + name, up, bone + suffix) for (name, bone), up in zip(links, parents, strict=True)
        ]

    arm = ("Shoulder", "clavicle"), ("UpperArm", "upperarm01"), ("LowerArm", "lowerarm01"), ("Hand", "wrist")
    leg = ("UpperLeg", "upperleg01"), ("LowerLeg", "lowerleg01"), ("Foot", "foot"), ("Toes", "toe3-1")
    joints = chain("head", ("Eye", "eye")) + chain("upperChest", *arm) + chain("hips", *leg)
    joints += chain(side + "Shoulder", ("UpperArmTwist", "upperarm01"))
    joints += chain(side + "LowerArm", ("LowerArmTwist", "lowerarm02"))
    for number, finger in enumerate(FINGERS, 1):
        parts = (
            ("Metacarpal", "Proximal", "Distal") if number == 1 else ("Proximal", "Intermediate", "Distal")
        )
        links = [(finger + part, f"finger{number}-{place}") for place, part in enumerate(parts, 1)]
        joints += chain(side + "Hand", *links)
    return joints


FINGERS = ("Thumb", "Index", "Middle", "Ring", "Little")
SIDES = {"left": ".L", "right": ".R"}
JOINTS = (
    Joint("hips", None, "spine05"),
    Joint("spine", "hips", "spine04"),
    Joint("chest", "spine", "spine02"),
    Joint("upperChest", "chest", "spine01"),
    Joint("neck", "upperChest", "neck01"),
    Joint("head", "neck", "head"),
    *(joint for side, suffix in SIDES.items() for joint in _side(side, suffix)),
)
SCABBARD = "scabbard"  # last, and only in the skin of those who wear a sword
INDEX = {name: place for place, name in enumerate([*(joint.name for joint in JOINTS), SCABBARD])}
# The place of each joint's mirror image.
OPPOSITE = [
    INDEX[name.replace("left", "right") if "left" in name else name.replace("right", "left")]
    for name in INDEX
]


def bound_to(**shares: float) -> Floats:
    """(J,) skin weights, from shares by joint name."""
    weights = np.zeros(len(INDEX))
    weights[[INDEX[name] for name in shares]] = list(shares.values())
    return weights


def share_of(weights: Floats, *parts: str) -> Floats:
    """How much of each vertex's weight lies on joints with any of `parts` in their names."""
    share: Floats = weights[:, [any(part in name for part in parts) for name in INDEX]].sum(axis=1)
    return share


def joint_positions(positions: Floats) -> dict[str, Floats]:
    heads = dict(zip(source.array("bones"), source.array("bone_heads"), strict=True))
    return {joint.name: positions[heads[joint.bone]].mean(axis=0) for joint in JOINTS}


def base_weights() -> Floats:
    """(N, J) for the base vertices. A bone with no joint of its own gives its weight to its parent's."""
    heirs = {joint.bone: bound_to(**{joint.name: 1}) for joint in JOINTS}
    heirs |= {"root": bound_to(hips=1), "neck03": bound_to(neck=0.5, head=0.5)}
    for side, suffix in SIDES.items():
        twist = bound_to(**{side + "UpperArmTwist": 1})
        heirs["eye" + suffix] = bound_to(head=1)  # only the eyeballs turn
        heirs["upperarm01" + suffix] = twist
        heirs["upperarm02" + suffix] = bound_to(**{side + "UpperArm": 1})
        # The cap of the shoulder goes partly with the arm, or a hanging arm leaves it square.
        heirs["shoulder01" + suffix] = (heirs["clavicle" + suffix] + twist) / 2
        heirs |= {f"toe{toe}-1{suffix}": bound_to(**{side + "Toes": 1}) for toe in range(1, 6)}
    parents = dict(zip(source.array("bones"), source.array("bone_parents"), strict=True))

    def heir(bone: str) -> Floats:
        return heirs[bone] if bone in heirs else heir(parents[bone])

    weights = source.array("bone_weights").T @ np.array([heir(bone) for bone in parents])
    normalised: Floats = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)
    return normalised
