"""Each behaviour element of BML 1.0, read into its action."""

import math
from collections.abc import Callable
from typing import get_args

from lxml import etree

from vrguide.bml import actions
from vrguide.bml.actions import HELD, PEAKED, PLAIN, STROKED, Action, Hand, Influence
from vrguide.bml.block import CORE
from vrguide.bml.readers.attributes import LONGEST, Attributes, Fault
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

MOST_CHARACTERS = 5000  # in one speech

_HANDS: dict[str, Hand] = {hand: hand for hand in get_args(Hand)}
# The schema and the prose of BML 1.0 name three of these differently.
_INFLUENCES: dict[str, Influence] = {part: part for part in get_args(Influence)}
_INFLUENCES |= {"NECK": "SHOULDER", "TORSO": "WAIST", "LEGS": "WHOLE"}
_DIRECTIONS = ("RIGHT", "UPRIGHT", "UP", "UPLEFT", "LEFT", "DOWNLEFT", "DOWN", "DOWNRIGHT")
_BEARINGS = {name: eighth * math.tau / 8 for eighth, name in enumerate(_DIRECTIONS)}
_TRUTHS = {"TRUE": True, "FALSE": False, "1": True, "0": False}
_UNSUPPORTED = ("face", "faceShift", "headDirectionShift", "posture", "postureShift")


def is_core(element: etree._Element) -> bool:
    return etree.QName(element).namespace in (None, CORE)


def read_action(attributes: Attributes) -> tuple[Action, tuple[str, ...]]:
    """The action, and the sync points that may be written as its attributes."""
    tag, core = attributes.tag, is_core(attributes.element)
    if core and tag in _READERS:
        read, points = _READERS[tag]
        return read(attributes), points
    if core and tag in _UNSUPPORTED:
        message = f"<{tag}> is not supported. Use one of: {', '.join(_READERS)}."
        raise Fault(Failure.BEHAVIOR_TYPE_NOT_SUPPORTED, message)
    raise Fault(Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED, f"<{tag}> is unknown. {suggest(tag, _READERS)}")


def _speech(attributes: Attributes) -> Action:
    body = attributes.element.find("{*}text")
    if body is None:
        raise Fault(Failure.PARSING_FAILURE, "<speech> has no <text>. Put its words in one.")
    text = body.text or ""
    markers: dict[str, int] = {}
    for child in body:
        after = "".join(map(str, child.itertext())) + (child.tail or "")
        if etree.QName(child).localname == "sync":
            name = Attributes(child).id()
            if name in markers or name in PLAIN:
                raise Fault(
                    Failure.PARSING_FAILURE, f'the marker "{name}" is already a sync point. Rename it.'
                )
            markers[name] = len(text.split())
            text += " " if after[:1].isalnum() and text[-1:] not in "\"'(“‘«" else ""
        text += after
        if len(text) > MOST_CHARACTERS:
            break
    if len(text) > MOST_CHARACTERS:
        raise Fault(
            Failure.CANNOT_CREATE_BEHAVIOR, f"it has more than {MOST_CHARACTERS} characters. Split it."
        )
    return actions.Speech(
        " ".join(text.split()), tuple(actions.Marker(*marker) for marker in markers.items())
    )


def _gaze(attributes: Attributes) -> Action:
    angle = math.radians(attributes.number("offsetAngle", -180, 180) or 0.0)
    bearing = attributes.choice("offsetDirection", _BEARINGS) or 0.0
    return actions.Gaze(
        attributes.text("target"),
        attributes.choice("influence", _INFLUENCES),
        (angle * math.cos(bearing), angle * math.sin(bearing)),
        shift=attributes.tag == "gazeShift",
    )


def _pointing(attributes: Attributes) -> Action:
    return actions.Pointing(attributes.text("target"), attributes.choice("mode", _HANDS))


def _gesture(attributes: Attributes) -> Action:
    return actions.Gesture(attributes.text("lexeme").upper(), attributes.choice("mode", _HANDS))


def _head(attributes: Attributes) -> Action:
    repetition = round(attributes.number("repetition", 1, 100) or 1)
    return actions.Head(attributes.text("lexeme").upper(), repetition, _amount(attributes))


def _face_lexeme(attributes: Attributes) -> Action:
    return actions.Face((actions.FaceLexeme(attributes.text("lexeme").upper()),), _amount(attributes))


def _amount(attributes: Attributes) -> float:
    amount = attributes.number("amount", 0, 1)
    return 0.5 if amount is None else amount


def _locomotion(attributes: Attributes) -> Action:
    return actions.Locomotion(
        attributes.text("target"),
        (attributes.optional("manner") or "WALK").upper(),
        proximity=attributes.number("vgs:proximity", 0, 1000),
        facing=attributes.optional("vgs:facing"),
        speed=attributes.number("vgs:speed", 0.3, 2),
        step_free=attributes.choice("vgs:stepFree", _TRUTHS) or False,
    )


def _wait(attributes: Attributes) -> Action:
    return actions.Wait(attributes.number("duration", 0, LONGEST))


_READERS: dict[str, tuple[Callable[[Attributes], Action], tuple[str, ...]]] = {
    "speech": (_speech, PLAIN),
    "gaze": (_gaze, HELD),
    "gazeShift": (_gaze, PLAIN),
    "pointing": (_pointing, STROKED),
    "gesture": (_gesture, STROKED),
    "head": (_head, STROKED),
    "faceLexeme": (_face_lexeme, PEAKED),
    "locomotion": (_locomotion, PLAIN),
    "wait": (_wait, PLAIN),
}
