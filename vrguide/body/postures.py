"""What a posture behaviour asks of each part of the body."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vrguide.bml.actions import Posture, Stance
from vrguide.bml.timing import Refusal
from vrguide.body.refusals import unknown_word
from vrguide.body.repertoire import name_key, squashed
from vrguide.space import Floats, Point

ARMS, LEGS = {1.0: "leftArm", -1.0: "rightArm"}, {1.0: "leftLeg", -1.0: "rightLeg"}
PARTS = {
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


class NamedPose(NamedTuple):
    whole: Arrangement
    alone: Arrangement

    def for_part(self, part: str) -> Arrangement:
        """A pose that says nothing about the part is taken whole: it names its own."""
        parts = PARTS.get(part, ())
        own = self.whole.only(parts)
        if len(parts) == 1:
            own.update(self.alone.only(parts))
        return own if own.parts else self.whole


@dataclass(frozen=True, slots=True, eq=False)
class Postures:
    poses: Mapping[str, NamedPose]  # by the `name_key` of each stance, name and alias
    names: list[str]
    aliases: list[str]
    descent: Floats  # (K, F + 2 * arm_pose.SIZE): a `Frame` and both arms for each key
    descent_seconds: Floats  # (K,) from the first key
    lying: Mapping[str, FootPlace]

    def arrange(self, action: Posture) -> Arrangement | Refusal:
        arrangement = Arrangement()
        for part, lexeme in sorted(action.poses, key=lambda pose: -len(PARTS.get(pose[0], PARTS))):
            name = squashed(_CHARACTER.sub("", lexeme.upper())).removesuffix("LOOP").removesuffix("MOTEX")
            spellings = (name_key(lexeme), name, name.removeprefix("IDLE"), name.removesuffix("IDLE"))
            entry = next((self.poses[s] for s in spellings if s in self.poses), None)
            if entry is None:
                return unknown_word("pose", lexeme, self.names, self.aliases)
            arrangement.update(entry.for_part(part))
        arrangement.stance = action.stance or arrangement.stance
        return arrangement
