"""The expressions and mouth shapes in `data/faces.toml`, read once."""

import functools
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from vrguide.body import arkit
from vrguide.body.repertoire import read_data
from vrguide.space import Floats

_UNLISTED = "ə"


@dataclass(frozen=True, slots=True, eq=False)
class Viseme:
    name: str
    shapes: Floats  # in the order of `arkit.NAMES`
    firmness: float
    contact: bool


@dataclass(frozen=True, slots=True, eq=False)
class Faces:
    rest: Floats
    lexemes: Mapping[str, Floats]
    visemes: Mapping[str, Viseme]  # by IPA symbol

    def visemes_of(self, phoneme: str) -> list[Viseme]:
        """One for each letter of an IPA phoneme; marks such as length have none."""
        letters = (letter for letter in phoneme if unicodedata.category(letter) in ("Ll", "Lo"))
        return [self.visemes.get(letter) or self.visemes[_UNLISTED] for letter in letters]


@functools.cache
def standard_faces() -> Faces:
    faces = read_data("faces.toml")
    return Faces(
        rest=arkit.weights(faces["rest"]),
        lexemes={name: arkit.weights(shapes) for name, shapes in faces["lexemes"].items()},
        visemes={
            symbol: Viseme(
                name, arkit.weights(entry["shapes"]), entry.get("firmness", 1.0), entry.get("contact", False)
            )
            for name, entry in faces["visemes"].items()
            for symbol in entry["symbols"]
        },
    )
