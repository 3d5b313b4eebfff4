"""The names by which BML files call a character's joints, as VRM 1.0 bones."""

from vrguide.body import bones

EYES = "eyes"  # between the two

_MIDDLE = {
    EYES: (EYES, "face", "face_top_parent", "sellion"),
    "hips": ("base", "humanoidroot", "humanoid_root", "sacroiliac", "pelvis"),
    "spine": ("spine1", "vl5", "vl4", "vl3"),
    "chest": ("spine2", "vl2", "vl1", "vt12", "vt11", "vt10", "vt9", "vt8", "vt7"),
    "upperChest": ("spine3", "vt6", "vt5", "vt4", "vt3", "vt2", "vt1"),
    "neck": ("spine4", "spine5", "vc7", "vc6", "vc5", "vc4", "vc3", "vc2", "vc1"),
    "head": ("skullbase", "skull", "temporomandibular", "jaw"),
}
# SmartBody and H-Anim write these after l_ or r_.
_SIDED = {
    "Eye": ("eyeball_joint", "eyeball", "eye"),
    "UpperLeg": ("hip",),
    "LowerLeg": ("knee",),
    "Foot": ("ankle", "talocrural", "subtalar", "foot"),
    "Toes": ("forefoot", "toe", "midtarsal", "metatarsal"),
    "Shoulder": ("sternoclavicular", "acromioclavicular"),
    "UpperArm": ("shoulder",),
    "LowerArm": ("elbow", "forearm"),
    "Hand": ("wrist", "radiocarpal", "hand"),
    "ThumbMetacarpal": ("thumb1",),
    "ThumbProximal": ("thumb2",),
    "ThumbDistal": ("thumb3", "thumb4"),
} | {
    finger + part: tuple(f"{written}{number}" for number in numbers)
    for finger, written in zip(bones.FINGERS, ("index", "middle", "ring", "pinky"), strict=True)
    for part, numbers in (("Proximal", "01"), ("Intermediate", "2"), ("Distal", "34"))
}

_BONES = (
    {name.casefold(): name for name in bones.NAMES}
    | {alias: bone for bone, aliases in _MIDDLE.items() for alias in aliases}
    | {
        f"{side[0]}_{alias}": side + bone
        for side in ("left", "right")
        for bone, aliases in _SIDED.items()
        for alias in aliases
    }
    | {"eyeball_left": "leftEye", "eyeball_right": "rightEye"}
)
KNOWN = tuple(_BONES | dict.fromkeys(bones.NAMES))


def bone_named(joint: str) -> str | None:
    """A VRM bone, or `EYES`, which is also what no name means."""
    return _BONES.get(joint.strip().casefold() or EYES)
