"""Faces: lexemes, action units, moods and visemes, alone or together."""

import re
from collections.abc import Callable
from typing import get_args

from vrguide.bml.actions import Action, ActionUnit, Face, FaceLexeme, FacePart, Lips, Mood, Side
from vrguide.bml.readers.attributes import Attributes, spellings
from vrguide.bml.readers.origin import Fault, shown

_SIDES: dict[str, Side] = spellings(get_args(Side))
_UNIT = re.compile(r"(?:AU_?)?([0-9]{1,3})(?:_(LEFT|RIGHT))?")
# The drafts name a feature and its shape. With no shape, an amount below zero goes the other way.
_FEATURES = {
    "EYEBROWS": ("RAISE_BROWS", "LOWER_BROWS"),
    "EYELIDS": ("CLOSE_EYES", "WIDEN_EYES"),
    "MOUTH": ("OPEN_MOUTH", "OPEN_MOUTH"),
}
_SHAPES = {
    "POINTUP": "OBLIQUE_BROWS",
    "POINTDOWN": "LOWER_BROWS",
    "FROWN": "LOWER_MOUTH_CORNERS",
    "LAUGH": "SMILE",
    "FLAT": "",
}


def read_face(attributes: Attributes) -> Action:
    """Any face element. It may say what it shows in attributes, in children, or both."""
    node = attributes.node
    own = _own_part(attributes)
    children = attributes.children(_CHILDREN) if node.content else []
    parts = ([own] if own else []) + [_child(child) for child in children]
    if not parts and node.name != "faceshift":  # an empty shift goes back to the neutral face
        raise attributes.lacks(
            "au" if node.name == "facefacs" or node.get("type").upper() == "FACS" else "lexeme"
        )
    least = -1 if node.get("type").upper() in _FEATURES else 0
    return Face(
        tuple(parts),
        abs(attributes.number_or(1.0 if isinstance(own, Mood) else 0.5, least, 1, "amount", "intensity")),
        attributes.number_or(0, 0, 10, "overshoot"),
        shift=node.name == "faceshift",
    )


def read_lips(attributes: Attributes) -> Action:
    attributes.overlook("flapping")
    viseme = Lips(attributes.text("viseme"))
    return Face((viseme,), attributes.number_or(1, 0, 1, "articulation", "amount"))


def _own_part(attributes: Attributes) -> FacePart | None:
    values = attributes.node.values
    lexeme, kind = attributes.word("lexeme"), attributes.word("type")
    if lexeme:
        return FaceLexeme(lexeme)
    if "au" in values:
        return _unit(attributes, 1.0)
    if "valence" in values or "arousal" in values or attributes.node.name == "faceva":
        return _mood(attributes, 1.0)
    if "viseme" in values:
        return Lips(attributes.text("viseme"))
    if kind in _FEATURES:
        return _feature(attributes, kind)
    return FaceLexeme(kind) if kind not in ("", "FACS", "LEXICALIZED") else None


def _feature(attributes: Attributes, kind: str) -> FacePart:
    shape, side = attributes.word("shape"), attributes.choice(_SIDES, "side") or "BOTH"
    attributes.overlook("lid", "separation")
    lexeme = _SHAPES.get(shape, shape) or _FEATURES[kind][attributes.node.get("amount").startswith("-")]
    if side != "BOTH" and lexeme in _FEATURES["EYEBROWS"]:
        lexeme = lexeme.replace("BROWS", f"{side}_BROW")
    return ActionUnit(43, side) if side != "BOTH" and lexeme == "CLOSE_EYES" else FaceLexeme(lexeme)


def _lexeme(attributes: Attributes, amount: float) -> FacePart:
    return FaceLexeme(attributes.text("lexeme").upper(), amount)


def _unit(attributes: Attributes, amount: float) -> FacePart:
    written = attributes.text("au")
    if not (unit := _UNIT.fullmatch(written.upper())):
        raise Fault(f'au="{shown(written)}" is no action unit. Write its number, such as 12.')
    return ActionUnit(int(unit[1]), attributes.choice(_SIDES, "side") or _SIDES[unit[2] or "BOTH"], amount)


def _mood(attributes: Attributes, amount: float) -> FacePart:
    return Mood(*(amount * attributes.number_or(0, -1, 1, name) for name in ("valence", "arousal")))


def _child(attributes: Attributes) -> FacePart:
    part = _CHILDREN[attributes.node.name](attributes, attributes.number_or(1, 0, 1, "amount"))
    attributes.overlook("id")
    attributes.warn_of_strangers()
    return part


_CHILDREN: dict[str, Callable[[Attributes, float], FacePart]] = {
    "lexeme": _lexeme,
    "facs": _unit,
    "va": _mood,
    "facelexeme": _lexeme,
    "facefacs": _unit,
    "faceva": _mood,
}
