"""The gestures in `data/`, read once."""

import functools
import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np

from vrguide.bml.actions import Hand
from vrguide.body import arm_pose
from vrguide.space import Floats

_ANGLES = {
    "swivel": arm_pose.SWIVEL,
    "twist": arm_pose.TWIST,
    "flex": arm_pose.FLEX,
    "deviation": arm_pose.DEVIATION,
    "shrug": arm_pose.SHRUG,
    "bow": arm_pose.BOW,
    "turn": arm_pose.TURN,
    "tilt": arm_pose.TILT,
    "spread": arm_pose.SPREAD,
}


@dataclass(frozen=True, slots=True, eq=False)
class Form:
    """One way to make a gesture. Poses are laid out as in `arm_pose`."""

    ready: Floats
    stroke: Floats
    settle: Floats
    wag: Floats
    cycles: float


@dataclass(frozen=True, slots=True)
class GestureEntry:
    hands: tuple[Hand, ...]
    seconds: tuple[float, ...]  # preparing, reaching the stroke, following through, holding, retracting
    forms: tuple[Form, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Repertoire:
    hands: Mapping[str, Floats]  # arm poses with only the fingers set
    poised: Floats  # an arm between gestures
    gestures: Mapping[str, GestureEntry]


@functools.cache
def standard_repertoire() -> Repertoire:
    gestures = read_data("gestures.toml")
    hands = gestures["hands"]
    return Repertoire(
        hands={name: _pose(np.zeros(arm_pose.SIZE), shape, hands) for name, shape in hands.items()},
        poised=_pose(np.zeros(arm_pose.SIZE), gestures["poised"], hands),
        gestures={
            name: GestureEntry(
                tuple(entry["hands"]), tuple(entry["seconds"]), tuple(_form(f, hands) for f in entry["forms"])
            )
            for name, entry in gestures["gestures"].items()
        },
    )


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("vrguide.body") / "data" / name).read_text(encoding="utf-8"))


def _form(form: dict[str, Any], hands: dict[str, Any]) -> Form:
    nothing = np.zeros(arm_pose.SIZE)
    ready = _pose(nothing, form["ready"], hands)
    stroke = _pose(ready, form["stroke"], hands)
    settle = _pose(stroke, form.get("settle", {}), hands)
    return Form(ready, stroke, settle, _pose(nothing, form.get("wag", {}), hands), form.get("cycles", 0))


def _pose(before: Floats, changes: dict[str, Any], hands: dict[str, Any]) -> Floats:
    pose = before.copy()
    for key, value in changes.items():
        if key == "hand":
            pose = _pose(pose, hands[value], hands)
        elif key == "wrist":
            pose[arm_pose.OUT : arm_pose.FORWARD + 1] = value
        elif key == "thumb":
            pose[arm_pose.THUMB_IN : arm_pose.THUMB_CURL + 1] = np.radians(value)
        elif key == "curls":
            pose[arm_pose.CURLS : arm_pose.SPREAD] = value
        else:
            pose[_ANGLES[key]] = math.radians(value)
    return pose
