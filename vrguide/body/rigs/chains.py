"""Finds the spine and the fingers, which rigs divide in many ways, once the limbs and the head are known."""

import numpy as np

from vrguide.body import bones
from vrguide.body.rigs.armature import SIDES, Armature, vocabulary
from vrguide.space import unit

SPINE = ("spine", "chest", "upperChest")
SPINE_HEIGHTS = (0.38, 0.65)  # of chest and upper chest, as shares of the way from hips to neck
_PARTS = dict.fromkeys(bones.FINGERS, ("Proximal", "Intermediate", "Distal"))
_PARTS = {"Thumb": ("Metacarpal", "Proximal", "Distal")} | _PARTS


def trunk_bones(armature: Armature, found: dict[str, int]) -> dict[str, int]:
    """From the line of joints that leads to the head."""
    line = [joint for joint in armature.line(found["head"])[:-1] if joint in armature.labels]
    hips = found.get("hips", _hips(armature, line, found))
    if hips is None or hips not in line:
        return {}
    line = line[line.index(hips) + 1 :]
    neck = found.get("neck", _neck(armature, line, found))
    back = line[: line.index(neck)] if neck is not None and neck in line else line
    if len(back) > len(SPINE):
        height = armature.distance(hips, found["head"] if neck is None else neck)
        chest = min(back[1:-1], key=lambda j: abs(armature.distance(hips, j) - SPINE_HEIGHTS[0] * height))
        above = back[back.index(chest) + 1 :]
        upper = min(above, key=lambda j: abs(armature.distance(hips, j) - SPINE_HEIGHTS[1] * height))
        back = [back[0], chest, upper]
    return {"hips": hips} | dict(zip(SPINE, back, strict=False)) | ({} if neck is None else {"neck": neck})


def finger_bones(armature: Armature, side: str, hand: int) -> dict[str, int]:
    below = armature.below(hand)
    digits = {}
    for digit, words in vocabulary()["digits"].items():
        named = [j for j in below if not set(words.split()).isdisjoint(armature.labels[j].words)]
        if named:
            tip = max(named, key=lambda joint: (joint in armature.weighted, len(armature.line(joint))))
            tip = next((joint for joint in reversed(armature.below(tip)) if joint in named), tip)
            digits[digit] = [joint for joint in armature.line(tip) if joint in named]
    found: dict[str, int] = {}
    for digit, chain in (digits or _unnamed_digits(armature, hand, below)).items():
        joints = chain if digit == "Thumb" else _from_knuckle(armature, hand, chain)
        if len(joints) > 2 and armature.distance(hand, joints[0]) and armature.distance(*joints[:2]):
            found |= {side + digit + part: joint for part, joint in zip(_PARTS[digit], joints, strict=False)}
    return found


def _hips(armature: Armature, line: list[int], found: dict[str, int]) -> int | None:
    legs = [found[side + "UpperLeg"] for side in SIDES]
    middle, thigh = armature.at[legs].mean(axis=0), armature.distance(legs[0], found["leftLowerLeg"])
    distances = {joint: float(np.linalg.norm(armature.at[joint] - middle)) for joint in line}
    near = [joint for joint in line if distances[joint] <= 0.8 * thigh]
    for stem in vocabulary()["trunk"]["hips"].split():
        if named := [joint for joint in near if armature.labels[joint].stem == stem]:
            return named[0]
    fork = armature.fork(*legs, found["head"])
    return fork if fork in near else min(line, key=distances.__getitem__, default=None)


def _neck(armature: Armature, line: list[int], found: dict[str, int]) -> int | None:
    named = [j for j in line[1:] if armature.labels[j].stem in vocabulary()["trunk"]["neck"].split()]
    shoulders = armature.at[[found[side + "UpperArm"] for side in SIDES]].mean(axis=0)
    up = armature.at[found["head"]] - armature.at[[found[side + "UpperLeg"] for side in SIDES]].mean(axis=0)
    chest = armature.fork(found["leftUpperArm"], found["rightUpperArm"])
    if chest is not None and chest in line:
        above = line[line.index(chest) + 1 :]
    else:
        above = [joint for joint in line[1:] if (armature.at[joint] - shoulders) @ up > 0]
    return next(iter(named or above), None)


def _from_knuckle(armature: Armature, hand: int, chain: list[int]) -> list[int]:
    """Without the bone in the palm, which is longer than its distance from the wrist."""
    in_palm = len(chain) > 2 and armature.distance(*chain[:2]) > armature.distance(hand, chain[0])
    return chain[1:] if in_palm else chain


def _unnamed_digits(armature: Armature, hand: int, below: list[int]) -> dict[str, list[int]]:
    """Numbered ones count from the thumb. Otherwise it is the one that points most apart."""
    chains = []
    for tip in (joint for joint in below if not armature.children[joint]):
        chain = [tip]
        while (above := armature.parents[chain[0]]) not in (hand, None) and above is not None:
            if len(armature.children[above]) > 1:
                break
            chain.insert(0, above)
        if len(chain) > 1:
            chains.append(chain)
    if not 3 <= len(chains) <= len(_PARTS):
        return {}
    if all("finger" in armature.labels[chain[1]].words for chain in chains):
        chains.sort(key=lambda chain: armature.names[chain[1]])
    else:
        directions = unit([armature.at[chain[-1]] - armature.at[hand] for chain in chains])
        thumb = chains.pop(int(np.argmin(directions @ directions.mean(axis=0))))
        chains.sort(key=lambda chain: armature.distance(thumb[1], _from_knuckle(armature, hand, chain)[0]))
        chains.insert(0, thumb)
    return dict(zip(_PARTS, chains, strict=False))
