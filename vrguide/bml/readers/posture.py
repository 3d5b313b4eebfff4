"""Postures and locomotion."""

import math
from typing import get_args

from vrguide.bml.actions import Action, BodyPart, Gaze, Halt, Locomotion, Posture, Stance
from vrguide.bml.readers.attributes import Attributes, Missing, as_number, spellings
from vrguide.bml.readers.origin import likely_unit, shown

_STANCES: dict[str, Stance] = spellings(get_args(Stance))
_STANCES |= {"STAND": "STANDING", "SIT": "SITTING", "CROUCH": "CROUCHING", "LIE": "LYING"}
_PARTS: dict[str, BodyPart] = spellings(get_args(BodyPart))
_PARTS |= {"UPPER": "ARMS", "LOWER": "LEGS", "WHOLE": "WHOLEBODY", "BODY": "WHOLEBODY", "TORSO": "WHOLEBODY"}
_SHAPES = ("OPEN", "CROSSED", "AKIMBO", "NEUTRAL")  # which the drafts name apart from the limbs
_LEANS = dict.fromkeys(("FORWARD", "LEAN_FORWARD", "BODYLEAN"), "LEANING_FORWARD")
_LEANS |= dict.fromkeys(("BACKWARD", "LEAN_BACK", "LEAN_BACKWARD", "BODYRECLINE"), "LEANING_BACKWARD")


def read_posture(attributes: Attributes) -> Action:
    stance = attributes.choice(_STANCES, "stance")
    part = attributes.choice(_PARTS, "part")
    poses = dict([_pose(part, shape)] if (shape := attributes.word("shape", "lexeme")) else [])
    for child in attributes.children(("stance", "pose")):
        if child.node.name == "stance":
            stance = child.chosen(_STANCES, child.text("type"))
        else:
            poses.update([_pose(child.choice(_PARTS, "part", "type"), child.text("lexeme").upper())])
        child.warn_of_strangers()
    if stance is None and not poses:
        raise Missing(f"<{shown(attributes.node.tag)}> is empty. Put a <stance> or a <pose> in it.")
    return Posture(stance, tuple(poses.items()), shift=attributes.node.name == "postureshift")


def read_limbs(attributes: Attributes) -> Action:
    """<torso>, <legs> or <body>: a stance, or a pose of that part."""
    attributes.overlook("transition")
    lexeme = attributes.text("posture", "lexeme", "type", "shape").upper()
    if lexeme in _STANCES:
        return Posture(_STANCES[lexeme])
    return Posture(None, (_pose(_PARTS[attributes.node.name.upper()], lexeme),))


def read_body(attributes: Attributes) -> Action:
    if attributes.node.get("approach"):
        return read_locomotion(attributes)
    if not attributes.node.get("posture") and (target := attributes.target("face")):
        return Gaze(target, "WHOLE")
    return read_limbs(attributes)


def read_locomotion(attributes: Attributes) -> Action:
    """A <vgs:walk> with no target stops the walk."""
    target = attributes.target("target", "approach")
    manner = attributes.word("manner").removeprefix("SBM:") or "WALK"
    proximity = attributes.number(0, 1000, "vgs:proximity", "proxemics")
    speed = attributes.number(0.1, 6, "vgs:speed")
    steps = attributes.number(1, 1000, "sbm:numsteps")
    facing = attributes.optional("vgs:facing", "face")
    degrees = as_number(facing) if facing else None
    step_free = attributes.flag("vgs:stepFree")
    attributes.overlook("sbm:follow", "sbm:accel", "sbm:braking", "type")
    if target is None:
        if attributes.node.name == "walk" and not attributes.misspelling("target"):
            return Halt()
        raise attributes.lacks("target")
    return Locomotion(
        target,
        manner,
        proximity and proximity * (attributes.scope.origin.unit or likely_unit([proximity])),
        attributes.target("vgs:facing", "face") if degrees is None else None,
        speed,
        step_free,
        None if degrees is None else attributes.angle("facing", "face"),
        math.ceil(steps) if steps else 1 if manner == "STEP" else None,
    )


def _pose(part: BodyPart | None, lexeme: str) -> tuple[BodyPart, str]:
    if part is None:
        part = "ARMS" if lexeme in _SHAPES else _PARTS.get(lexeme.partition("_")[0], "WHOLEBODY")
    if lexeme in _SHAPES and part not in ("HEAD", "WHOLEBODY"):
        return part, f"{'LEGS' if 'LEG' in part else 'ARMS'}_{lexeme}"
    return part, _LEANS.get(lexeme, lexeme)
