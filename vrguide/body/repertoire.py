"""The gestures in `data/`, read once."""

import functools
import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources
from typing import Any

import numpy as np

from vrguide.bml.actions import Hand
from vrguide.body import arm_pose
from vrguide.space import Floats

PERIOD = 3.0  # times a stroke's seconds, from one to the next, unless a gesture says otherwise
_ANGLES = {
    "swivel": arm_pose.SWIVEL,
    "twist": arm_pose.TWIST,
    "flex": arm_pose.FLEX,
    "deviation": arm_pose.DEVIATION,
    "shrug": arm_pose.SHRUG,
    "bow": arm_pose.BOW,
    "lean": arm_pose.LEAN,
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
    blow: bool


@dataclass(frozen=True, slots=True)
class GestureEntry:
    hands: tuple[Hand, ...]
    seconds: tuple[float, ...]  # preparing, reaching the stroke, following through, holding, retracting
    period: float
    forms: tuple[Form, ...]

    def repeated(self, repetition: int) -> tuple[float, ...]:
        """Its `seconds` with so many strokes."""
        preparing, striking, following, *rest = self.seconds
        again = following if self.forms[0].cycles else self.period
        return preparing, striking, following + (repetition - 1) * again, *rest


@dataclass(frozen=True, slots=True, eq=False)
class Repertoire:
    hands: Mapping[str, Floats]  # arm poses with only the fingers set
    poised: Floats  # an arm between gestures
    gestures: Mapping[str, GestureEntry]
    lexemes: Mapping[str, str]  # the gesture of each name and alias, `squashed`


@functools.cache
def standard_repertoire() -> Repertoire:
    data = read_data("gestures.toml")
    gestures = data["gestures"]
    return Repertoire(
        hands={name: read_arm(shape) for name, shape in data["hands"].items()},
        poised=read_arm(data["poised"]),
        gestures={name: _entry(entry) for name, entry in gestures.items()},
        lexemes={
            squashed(alias): name
            for name, entry in gestures.items()
            for alias in (name, *entry.get("aliases", ()))
        },
    )


def squashed(name: str) -> str:
    """Its letters alone, in upper case."""
    return re.sub(r"[\W\d_]", "", name.upper())


@functools.cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((resources.files("vrguide.body") / "data" / name).read_text(encoding="utf-8"))


def _entry(entry: dict[str, Any]) -> GestureEntry:
    seconds, forms = tuple(entry["seconds"]), tuple(map(_form, entry["forms"]))
    return GestureEntry(tuple(entry["hands"]), seconds, entry.get("period", PERIOD * seconds[1]), forms)


def _form(form: dict[str, Any]) -> Form:
    ready = read_arm(form["ready"])
    stroke = read_arm(form["stroke"], ready)
    settle, wag = read_arm(form.get("settle", {}), stroke), read_arm(form.get("wag", {}))
    return Form(ready, stroke, settle, wag, form.get("cycles", 0), form.get("blow", False))


def read_arm(changes: dict[str, Any], before: Floats | None = None) -> Floats:
    """A pose as `data/gestures.toml` writes it."""
    pose = np.zeros(arm_pose.SIZE) if before is None else before.copy()
    for key, value in changes.items():
        if key == "hand":
            pose = read_arm(read_data("gestures.toml")["hands"][value], pose)
        elif key == "wrist":
            pose[arm_pose.OUT : arm_pose.FORWARD + 1] = value
        elif key == "thumb":
            pose[arm_pose.THUMB_IN : arm_pose.THUMB_CURL + 1] = np.radians(value)
        elif key == "curls":
            pose[arm_pose.CURLS : arm_pose.SPREAD] = value
        else:
            pose[_ANGLES[key]] = math.radians(value)
    return pose
