"""Gaze, its shifts and saccades."""

import math
import re
from typing import Literal, get_args

from vrguide.bml.actions import Action, Gaze, GazeJoint, GazeKey, Halt, HeadDirection, Influence, Saccade
from vrguide.bml.readers.attributes import Attributes, as_number, as_numbers, spellings
from vrguide.bml.readers.origin import Fault, likely_unit, shown

# The schema and the prose of BML 1.0 name three of these differently.
_INFLUENCES: dict[str, Influence] = spellings(get_args(Influence))
_INFLUENCES |= {"NECK": "SHOULDER", "TORSO": "WAIST", "LEGS": "WHOLE", "EYE": "EYES", "BODY": "WHOLE"}
_SPINE: tuple[GazeJoint, ...] = get_args(GazeJoint)
_JOINTS = spellings(_SPINE)
_JOINTS |= dict(zip(("LUMBAR", "THORAX", "CERVICAL", "CRANIAL", "OPTICAL"), _SPINE, strict=True))
_JOINT_ELEMENTS = tuple(name.lower() for name in _JOINTS)
_DIRECTIONS = ("UP", "UPRIGHT", "RIGHT", "DOWNRIGHT", "DOWN", "DOWNLEFT", "LEFT", "UPLEFT")
_BEARINGS = {name: eighth * math.tau / 8 for eighth, name in enumerate(_DIRECTIONS)}
_AVERTED = {"AT": False, "AWAY": True, "AVERT": True}
_MODES: dict[str, Literal["TALK", "LISTEN", "THINK"]] = spellings(("TALK", "LISTEN", "THINK"))
_ASIDE = math.radians(30)  # of an older gaze that is turned aside without an angle


def read_gaze(attributes: Attributes) -> Action:
    target = attributes.target("target") or _position(attributes)
    if target is None and attributes.misspelling("target"):
        raise attributes.lacks("target")
    influence = attributes.choice(_INFLUENCES, "influence", "modality")
    offset = read_offset(attributes)
    attributes.overlook("origin", "dynamic")
    if attributes.seconds("sbm:fade-out") is not None and (handle := attributes.optional("sbm:handle")):
        return Halt(handle)
    speeds = _for_joints(attributes, "sbm:joint-speed", 1, 100_000)
    keys = [_key(child) for child in attributes.children(_JOINT_ELEMENTS)] if attributes.node.content else []
    return Gaze(
        target,
        influence,
        offset,
        shift=attributes.node.name == "gazeshift",
        wander=math.radians(attributes.number_or(0, 0, 360, "wander")),
        roll=attributes.angle("sbm:roll") or 0.0,
        joints=_joint_range(attributes),
        priority_joint=attributes.choice(_JOINTS, "sbm:priority-joint"),
        speeds=speeds and (math.radians(speeds[0]), math.radians(speeds[1]), math.radians(speeds[2])),
        smoothing=_for_joints(attributes, "sbm:speed-smoothing", 0, 1),
        seconds=attributes.number(0, 60, "sbm:time-hint", "sbm:fade-in") or None,
        keys=tuple({key.joint: key for key in keys}.values()),
    )


def read_offset(attributes: Attributes) -> tuple[float, float]:
    """To the right, and up."""
    angle = attributes.angle("offsetAngle", "angle")
    averted = attributes.node.name != "head" and attributes.choice(_AVERTED, "type")
    if angle is None:
        angle = _ASIDE if averted or attributes.node.get("direction") else 0.0
    direction = attributes.word("offsetDirection", "direction") or "RIGHT"
    if direction.startswith("POLAR"):
        degrees = as_number(direction.removeprefix("POLAR").strip() or "0")
        if degrees is None or not math.isfinite(degrees):
            raise Fault(f'"{shown(direction)}" is no direction. Write degrees from up, as in "POLAR 90".')
        bearing = attributes.angle("polarAngle") or math.radians(degrees)
    else:
        bearing = attributes.chosen(_BEARINGS, direction.replace("_", "").replace(" ", ""))
    if not angle:
        return 0.0, 0.0
    return round(angle * math.sin(bearing), 12), round(angle * math.cos(bearing), 12)


def read_head_direction(attributes: Attributes) -> Action:
    return HeadDirection(attributes.target("target") or attributes.text("target"))


def read_saccade(attributes: Attributes) -> Action:
    mode = attributes.choice(_MODES, "mode") or "LISTEN"
    limit, direction, magnitude = map(attributes.angle, ("angle-limit", "direction", "magnitude"))
    if magnitude is None and direction is not None:
        magnitude = math.radians(5)
    return Saccade(
        "STILL" if attributes.flag("finish") else mode,
        limit and abs(limit),
        None if magnitude is None else direction or 0.0,
        magnitude or 0.0,
    )


def _position(attributes: Attributes) -> str | None:
    written = attributes.target("sbm:target-pos")
    numbers = as_numbers(written) if written else None
    return " ".join(f"{number * likely_unit(numbers):g}" for number in numbers) if numbers else written


def _joint_range(attributes: Attributes) -> tuple[GazeJoint, ...]:
    if not (words := re.findall(r"\w+", attributes.word("sbm:joint-range"))):
        return ()
    ends = [_SPINE.index(attributes.chosen(_JOINTS, word)) for word in words]
    return _SPINE[min(ends) : max(ends) + 1]


def _for_joints(
    attributes: Attributes, name: str, least: int, most: int
) -> tuple[float, float, float] | None:
    """Back, neck and eyes. Of two numbers the first is for both back and neck."""
    if (value := attributes.optional(name)) is None:
        return None
    numbers = as_numbers(value) or []
    if not 1 <= len(numbers) <= 3 or min(numbers) < 0:
        raise Fault(f'{name}="{shown(value)}" does not fit. Write numbers for the back, neck and eyes.')
    back, neck, eyes = (min(max(n, least), most) for n in [numbers[0], numbers[0], *numbers][-3:])
    return back, neck, eyes


def _key(attributes: Attributes) -> GazeKey:
    key = GazeKey(
        _JOINTS[attributes.node.name.upper()],
        attributes.angle("pitch") or 0.0,
        attributes.angle("heading") or 0.0,
        attributes.angle("roll") or 0.0,
        attributes.number_or(1, 0, 1, "blend"),
        attributes.angle("pitch-min"),
        attributes.angle("pitch-max"),
    )
    attributes.overlook("interpolate-bias")
    attributes.warn_of_strangers()
    return key
