"""The postures in `data/`, and what a posture behaviour asks of each part of the body."""

import functools
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

import numpy as np

from vrguide.bml.actions import Posture, Stance
from vrguide.bml.timing import Refusal
from vrguide.body.refusals import unknown_word
from vrguide.body.repertoire import read_arm, read_data, squashed
from vrguide.space import Floats, Point

ARMS, LEGS = {1.0: "leftArm", -1.0: "rightArm"}, {1.0: "leftLeg", -1.0: "rightLeg"}
_PARTS = {
    "ARMS": tuple(ARMS.values()),
    "LEFT_ARM": ("leftArm",),
    "RIGHT_ARM": ("rightArm",),
    "LEGS": tuple(LEGS.values()),
    "LEFT_LEG": ("leftLeg",),
    "RIGHT_LEG": ("rightLeg",),
    "HEAD": ("head",),
}
_CHARACTER = re.compile(r"^CHR[A-Z]*[_@]")  # as in ChrBrad@Idle01


@dataclass(frozen=True, slots=True, eq=False)
class HeldArm:
    pose: Floats  # laid out as in `arm_pose`
    touching: bool


class FootPlace(NamedTuple):
    """From where the foot would stand."""

    ahead: float = 0.0
    out: float = 0.0
    turn: float = 0.0
    roll: float = 0.0
    weight: float = 0.0


class Frame(NamedTuple):
    """How a stance holds the trunk; `data/postures.toml` explains the fields."""

    low: float = 0.0
    back: float = 0.0
    hips: float = 0.0
    chest: float = 0.0
    recline: float = 0.0
    heels: float = 0.0
    clearance: float = 0.0


@dataclass(slots=True)
class Arrangement:
    """Settings by part. None makes a part neutral, and one that is left out stays as it is."""

    stance: Stance | None = None
    arms: dict[str, HeldArm | None] = field(default_factory=dict)
    legs: dict[str, Mapping[str, FootPlace] | None] = field(default_factory=dict)  # by kind of stance
    bends: dict[str, Point | None] = field(default_factory=dict)  # yaw, pitch and roll of trunk and head

    @property
    def parts(self) -> list[str]:
        return [*self.arms, *self.legs, *self.bends]

    def update(self, later: "Arrangement") -> None:
        self.stance = later.stance or self.stance
        self.arms.update(later.arms)
        self.legs.update(later.legs)
        self.bends.update(later.bends)

    def only(self, parts: tuple[str, ...]) -> "Arrangement":
        """Those parts, and no stance."""
        return Arrangement(
            None,
            {part: arm for part, arm in self.arms.items() if part in parts},
            {part: leg for part, leg in self.legs.items() if part in parts},
            {part: bend for part, bend in self.bends.items() if part in parts},
        )


class _Entry(NamedTuple):
    whole: Arrangement
    alone: Arrangement

    def for_part(self, part: str) -> Arrangement:
        """A pose that says nothing about the part is taken whole: it names its own."""
        parts = _PARTS.get(part, ())
        own = self.whole.only(parts)
        if len(parts) == 1:
            own.update(self.alone.only(parts))
        return own if own.parts else self.whole


class Postures:
    def __init__(self, data: dict[str, Any]) -> None:
        """`data` is laid out as `data/postures.toml`."""
        self._entries = {stance: _Entry(Arrangement(stance), Arrangement()) for stance in get_args(Stance)}
        for name, pose in data["poses"].items():
            self._entries[squashed(name)] = _Entry(_arrangement(pose), _arrangement(pose.get("alone", {})))
        for name, members in data["names"].items():
            entry = _Entry(Arrangement(), Arrangement())
            for part, _, member in (written.rpartition(":") for written in members):
                entry.whole.update(self._entries[squashed(member)].for_part(part))
                entry.alone.update(Arrangement() if part else self._entries[squashed(member)].alone)
            self._entries[squashed(name)] = entry
        self.names: list[str] = [*data["poses"], *data["names"]]
        self._aliases = {alias: name for name, aliases in data["aliases"].items() for alias in aliases}
        self._entries |= {squashed(alias): self._entries[squashed(n)] for alias, n in self._aliases.items()}

        keys = data["descent"]
        self.descent = np.array([_descent_key(key) for key in keys])  # (K, F + 2 * arm_pose.SIZE)
        self.descent_seconds = np.cumsum([key.get("seconds", 0.0) for key in keys])
        self.lying = {part: _foot_place(place) for part, place in data["lying"].items()}

    def arrange(self, action: Posture) -> Arrangement | Refusal:
        arrangement = Arrangement()
        for part, lexeme in sorted(action.poses, key=lambda pose: -len(_PARTS.get(pose[0], _PARTS))):
            name = squashed(_CHARACTER.sub("", lexeme.upper())).removesuffix("LOOP")
            spellings = (name, name.removeprefix("IDLE"), name.removesuffix("IDLE"))
            entry = next((self._entries[s] for s in spellings if s in self._entries), None)
            if entry is None:
                return unknown_word("pose", lexeme, self.names, self._aliases)
            arrangement.update(entry.for_part(part))
        arrangement.stance = action.stance or arrangement.stance
        return arrangement


@functools.cache
def standard_postures() -> Postures:
    return Postures(read_data("postures.toml"))


def _limbs(pose: dict[str, Any], both: str, parts: Mapping[float, str]) -> dict[str, Any]:
    """A pose that sets one limb by name leaves the other out."""
    return {part: pose.get(part, pose.get(both)) for part in parts.values() if part in pose or both in pose}


def _arrangement(pose: dict[str, Any]) -> Arrangement:
    arrangement = Arrangement()
    for part, arm in _limbs(pose, "arms", ARMS).items():
        shape = {key: value for key, value in arm.items() if key != "touching"}
        arrangement.arms[part] = HeldArm(read_arm(shape), arm.get("touching", False)) if arm else None
    for part, leg in _limbs(pose, "legs", LEGS).items():
        arrangement.legs[part] = {kind: _foot_place(place) for kind, place in leg.items()} or None
    for part in ("trunk", "head"):
        if (bend := pose.get(part)) is not None:
            pitch, roll = bend.get("lean", bend.get("pitch", 0)), bend.get("tilt", 0)
            arrangement.bends[part] = (0.0, math.radians(pitch), math.radians(roll)) if bend else None
    return arrangement


def _foot_place(place: dict[str, float]) -> FootPlace:
    return FootPlace(**{key: math.radians(v) if key in ("turn", "roll") else v for key, v in place.items()})


def _descent_key(key: dict[str, Any]) -> Floats:
    angles = ("hips", "chest", "recline", "heels")
    frame = [math.radians(key.get(name, 0)) if name in angles else key.get(name, 0) for name in Frame._fields]
    return np.concatenate([frame, *(read_arm(arm) for arm in _limbs(key, "arms", ARMS).values())])
