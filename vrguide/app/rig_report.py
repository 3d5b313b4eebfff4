"""How a model would serve as a character, for `vrguide view`."""

import textwrap
from typing import Any

from vrguide.assets.model import Model
from vrguide.body import bones
from vrguide.body.rigs.fitting import fit
from vrguide.body.skeleton import Skeleton
from vrguide.errors import InputError

_OPTIONAL = {"eyes": "leftEye", "fingers": "leftIndexProximal", "toes": "leftToes"}


def as_fields(model: Model, place: str) -> dict[str, Any]:
    """Nothing for a model with no skeleton."""
    if not (model.skins or model.humanoid):
        return {}
    try:
        fitted = fit(model, place)
        face = Skeleton.from_fitted(fitted, place).face
    except InputError as error:
        return {"humanoid": {"problem": f"{error.cause}. {error.remedy}"}}
    driven = [bool(row.any()) for row in face.morphs_from_shapes]
    return {
        "humanoid": {
            "mapped_by": fitted.bones.method,
            "bones": {bone: model.nodes[node].name for bone, node in fitted.bones.nodes.items()},
            "scale": fitted.scale,
            "height": round(float(fitted.vertices[:, 1].max(initial=0.0)), 3),
            "face": [name for name, used in zip(model.morph_names, driven, strict=True) if used],
            "clips": [clip.name or f"animation {number}" for number, clip in enumerate(model.clips, 1)],
        }
    }


def as_lines(model: Model, place: str) -> list[str]:
    if not (found := as_fields(model, place).get("humanoid")):
        return []
    if "problem" in found:
        return [f"It cannot be a character: {found['problem']}"]
    lacks = [part for part, bone in _OPTIONAL.items() if bone not in found["bones"]]
    scaled = f" once scaled by {found['scale']:g}" if found["scale"] != 1 else ""
    # The fingers would fill the screen, and follow their first joints.
    later = ("Intermediate", "Distal", "ThumbProximal")
    pairs = [f"{b}={found['bones'][b]}" for b in bones.NAMES if b in found["bones"] and not b.endswith(later)]
    return [
        f"A humanoid, {found['height']:.2f} m tall{scaled}, mapped by {found['mapped_by']}:",
        *textwrap.wrap(", ".join(pairs), 100, initial_indent="  ", subsequent_indent="  "),
        *([f"It has no bones for {', '.join(lacks)}."] if lacks else []),
        f"Its face uses {len(found['face'])} morph targets." if found["face"] else "Its face cannot move.",
        *([f"Its clips: {', '.join(found['clips'])}."] if found["clips"] else []),
    ]
