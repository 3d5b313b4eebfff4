"""Which node of a model is which of our bones."""

from collections.abc import Mapping
from typing import NamedTuple

from vrguide.assets.model import Model
from vrguide.body import bones
from vrguide.body.rigs.armature import SIDES, Armature
from vrguide.body.rigs.by_name import named_bones
from vrguide.body.rigs.by_shape import shaped_bones, shaped_head
from vrguide.body.rigs.chains import finger_bones, trunk_bones
from vrguide.errors import InputError, suggest

MOST_JOINTS = 4000
_LIMBS = [bone for bone in bones.REQUIRED if bone.startswith(SIDES)]


class BoneMap(NamedTuple):
    nodes: dict[str, int]  # by bone, in the order of `bones.NAMES`
    method: str  # for people to read


def map_bones(model: Model, armature: Armature, place: str, given: Mapping[str, str]) -> BoneMap:
    """`given` names joints by bone, and overrules all else. An empty name leaves a bone out."""
    if len(armature.joints) > MOST_JOINTS:
        raise InputError(place, f"it has more than {MOST_JOINTS} joints", "Export only the character.")
    chosen = {_bone(bone, place): _node(armature, name, place) for bone, name in given.items()}
    fixed = {bone: node for bone, node in chosen.items() if node is not None}
    if len(set(fixed.values())) < len(fixed):
        raise InputError(place, "its map gives one joint to two bones", "Name each joint once.")
    own = {armature.names[joint]: joint for joint in reversed(armature.joints)}
    stated = dict(model.humanoid) or {bone: own[bone] for bone in bones.NAMES if bone in own}
    if all(bone in stated for bone in bones.REQUIRED):
        found, method = _merged(fixed, stated), "VRM humanoid" if model.humanoid else "names"
    else:
        found, method = _guessed(armature, _merged(fixed, dict(model.humanoid)))
    found = {bone: found[bone] for bone in bones.NAMES if bone in found and chosen.get(bone, 0) is not None}
    if missing := [bone for bone in bones.REQUIRED if bone not in found]:
        raise _no_humanoid(armature, place, missing, set(found.values()))
    return BoneMap(found, f"given map and {method}" if given else method)


def _guessed(armature: Armature, known: dict[str, int]) -> tuple[dict[str, int], str]:
    found, method = named_bones(armature, known), "names"
    # A bone that is missing on one side only is really missing.
    unknown = any(b not in found and b.replace("left", "right") not in found for b in _LIMBS if "left" in b)
    if unknown and (shaped := shaped_bones(armature)):
        face = {bone: node for bone, node in found.items() if bone == "head" or bone.endswith("Eye")}
        found, method = _merged(known, shaped, face), "shape"
    if all(side + bone in found for side in SIDES for bone in ("UpperLeg", "LowerLeg", "UpperArm")):
        if "head" not in found and (head := shaped_head(armature, found)) is not None:
            found = _merged(found, {"head": head})
        if "head" in found:
            found = _merged(found, trunk_bones(armature, found))
    if "hips" not in found or "spine" not in found:  # so that only what is really missing is reported
        words = {label.words[-1]: joint for joint, label in reversed(armature.labels.items()) if label.words}
        usual = {"pelvis": "hips", "hip": "hips", "hips": "hips", "spine": "spine"}
        found = _merged(found, {bone: words[word] for word, bone in usual.items() if word in words})
    for side in SIDES:
        if side + "Hand" in found:
            found = _merged(found, finger_bones(armature, side, found[side + "Hand"]))
    return found, method


def _merged(*maps: dict[str, int]) -> dict[str, int]:
    """The earlier wins, both for a bone and for a node."""
    found: dict[str, int] = {}
    for each in maps:
        taken = set(found.values())
        found |= {bone: node for bone, node in each.items() if bone not in found and node not in taken}
    return found


def _bone(written: str, place: str) -> str:
    known = {name.casefold(): name for name in bones.NAMES}
    if (key := "".join(filter(str.isalpha, written)).casefold()) not in known:
        raise InputError(place, f'its map names "{written}", which is no bone', suggest(written, bones.NAMES))
    return known[key]


def _node(armature: Armature, name: str, place: str) -> int | None:
    if not name:
        return None
    for spelling in (str, str.casefold, lambda text: text.casefold().rpartition(":")[2]):
        for joint in armature.joints:
            if spelling(armature.names[joint]) == spelling(name):
                return joint
    remedy = suggest(name, filter(None, (armature.names[joint] for joint in armature.joints)))
    raise InputError(place, f'its map names "{name}", but it has no such joint', remedy)


def _no_humanoid(armature: Armature, place: str, missing: list[str], taken: set[int]) -> InputError:
    free = [armature.names[j] for j in sorted(armature.weighted or armature.joints) if j not in taken]
    listed = ", ".join(name[:40] for name in free[:12] if name) + (", ..." if len(free) > 12 else "")
    return InputError(
        place,
        f"the model lacks the bones {', '.join(missing)}",
        f"Use a rigged humanoid. If it is one, give it a map in the site or stage: bones = {{ {missing[0]} = "
        f'"the joint\'s name" }}.' + (f" Its other joints are {listed}" if listed else ""),
    )
