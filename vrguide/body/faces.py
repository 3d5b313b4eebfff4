"""The expressions and mouth shapes in `data/faces.toml`, read once.

A face is the ARKit weights in the order of `arkit.NAMES`, followed by the `MOTIONS`.
"""

import functools
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.bml.actions import ActionUnit, Face, FaceLexeme, FacePart, Lips, Mood, Side
from vrguide.bml.timing import Refusal
from vrguide.body import arkit
from vrguide.body.curves import clamp
from vrguide.body.refusals import plain_word, unknown_word
from vrguide.body.repertoire import read_data
from vrguide.space import Floats

MOTIONS = ("headLeft", "headDown", "headLeanRight", "eyesLeft", "eyesUp", "blinking")
SHAPES = len(arkit.NAMES)
BLINKING = SHAPES + MOTIONS.index("blinking")
ARTICULATION = 1.6  # a mouth shape on its own is made more clearly than in running speech
MIDDLE_SHARE = 0.65  # of a shape that has no sides, in a one-sided action unit

_UNLISTED = "ə"
_UNSMILING = {"mouthSmile*": -0.2}  # a mouth shape takes the place of the smile at rest
_VISEME_PREFIXES = ("SP_VISEME_", "VISEME_", "SVP_")


@dataclass(frozen=True, slots=True, eq=False)
class Viseme:
    name: str
    shapes: Floats  # in the order of `arkit.NAMES`
    firmness: float
    contact: bool
    takes_rounding: bool


@dataclass(frozen=True, slots=True, eq=False)
class Faces:
    rest: Floats
    lexemes: Mapping[str, Floats]
    aliases: Mapping[str, str]
    units: Mapping[int, Floats]
    moods: Sequence[Sequence[str]]  # lexemes by arousal, then valence, each at -1, 0 and 1
    visemes: Mapping[str, Viseme]  # by IPA symbol
    lips: Mapping[str, Floats]  # by the names that other systems give their visemes

    def visemes_of(self, phoneme: str) -> list[Viseme]:
        """One for each letter of an IPA phoneme; marks such as length have none."""
        letters = (letter for letter in phoneme if unicodedata.category(letter) in ("Ll", "Lo"))
        return [self.visemes.get(letter) or self.visemes[_UNLISTED] for letter in letters]

    def mix(self, action: Face) -> Floats | Refusal:
        """What the action adds to the face at rest. Never change it."""
        return _mixed(self, action)

    def of_part(self, part: FacePart) -> Floats | Refusal:
        match part:
            case FaceLexeme(lexeme, amount):
                word = plain_word(lexeme)
                if (face := self.lexemes.get(self.aliases.get(word, word))) is None:
                    return unknown_word("face lexeme", lexeme, self.lexemes, self.aliases)
                return face * amount
            case ActionUnit(number, side, amount):
                if number not in self.units:
                    return unknown_word("action unit", f"AU{number:02}", (f"AU{n:02}" for n in self.units))
                return _on_side(self.units[number], side) * amount
            case Mood(valence, arousal):
                grid = np.array([[self.lexemes[name] for name in row] for row in self.moods])
                mood: Floats = np.einsum("a,v,avs->s", _between(arousal), _between(valence), grid)
                return mood
            case Lips(viseme, amount):
                word = functools.reduce(str.removeprefix, _VISEME_PREFIXES, viseme.strip().upper())
                if word not in self.lips:
                    return unknown_word("viseme", viseme, self.lips)
                return self.lips[word] * amount


@functools.lru_cache(maxsize=64)
def _mixed(faces: Faces, action: Face) -> Floats | Refusal:
    """It is asked for when the action is planned, and again when it begins."""
    total = np.zeros(len(faces.rest))
    for part in action.parts:
        if isinstance(face := faces.of_part(part), Refusal):
            return face
        total += face
    return total * action.amount


@functools.cache
def standard_faces() -> Faces:
    data = read_data("faces.toml")
    lexemes = {name: face_of(weights) for name, weights in data["lexemes"].items()}
    return Faces(
        rest=face_of(data["rest"]),
        lexemes=lexemes,
        aliases={alias: name for name, aliases in data["aliases"].items() for alias in aliases.split()},
        units={int(number): face_of(weights) for number, weights in data["units"].items()},
        moods=data["moods"]["grid"],
        visemes={
            symbol: Viseme(
                name,
                arkit.weights(entry["shapes"]),
                entry.get("firmness", 1.0),
                entry.get("contact", False),
                entry.get("takes_rounding", False),
            )
            for name, entry in data["visemes"].items()
            for symbol in entry["symbols"]
        },
        lips={
            word: ARTICULATION * face_of(entry["shapes"]) + bool(entry["shapes"]) * face_of(_UNSMILING)
            for name, entry in data["visemes"].items()
            for word in (name.upper(), *entry["names"].split())
        },
    )


def face_of(weights: Mapping[str, float]) -> Floats:
    shapes = arkit.weights({name: weight for name, weight in weights.items() if name not in MOTIONS})
    return np.concatenate([shapes, [weights.get(name, 0.0) for name in MOTIONS]])


def _on_side(face: Floats, side: Side) -> Floats:
    """A unit that is one-sided in itself, such as a wink, is given for the left."""
    face, shapes = face.copy(), face[:SHAPES]
    if side != "BOTH" and np.array_equal(shapes, shapes[arkit.MIRROR]):
        own = np.array([name.endswith(side.title()) for name in arkit.NAMES])
        face[:SHAPES] *= np.where(own | own[arkit.MIRROR], own, MIDDLE_SHARE)
    elif side == "RIGHT":
        face[:SHAPES] = shapes[arkit.MIRROR]
    return face


def _between(value: float) -> list[float]:
    """The shares of -1, 0 and 1."""
    value = clamp(value, -1.0, 1.0)
    return [max(-value, 0.0), 1 - abs(value), max(value, 0.0)]
