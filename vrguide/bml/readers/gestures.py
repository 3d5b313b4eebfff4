"""What has a stroke: gestures, pointing, clips and movements of the head."""

from typing import get_args

from vrguide.bml.actions import STRIKES, Action, Animation, Gaze, Gesture, Hand, Head, Pointing
from vrguide.bml.readers.attributes import Attributes, spellings
from vrguide.bml.readers.gaze import read_offset
from vrguide.bml.readers.handling import striking
from vrguide.bml.readers.origin import Dialect

_HANDS: dict[str, Hand] = spellings(get_args(Hand))
_HANDS |= {"LEFT": "LEFT_HAND", "RIGHT": "RIGHT_HAND", "BOTH": "BOTH_HANDS"}
POINTS = ("POINT", "DEICTIC", "REACH")
_CLASSES = ("LEXICALIZED", "DEICTIC", "METAPHORIC", "ICONIC", "EMBLEM", "SIGNAL", "DEPICT")  # of gestures
_AXES = {"X": "NOD", "Y": "SHAKE", "Z": "TILT", "PARAMETERIZED": "NOD"}
_MOST_REPETITIONS = 100


def read_pointing(attributes: Attributes) -> Action:
    return Pointing(attributes.target("target") or attributes.text("target"), _hand(attributes))


def read_gesture(attributes: Attributes) -> Action:
    words = [word for word in map(attributes.word, ("lexeme", "name", "type")) if word]
    hand, target = _hand(attributes), attributes.target("target")
    repetition = round(attributes.number_or(1, 1, _MOST_REPETITIONS, "vgs:repetition", "repeats"))
    speed = attributes.number_or(1, 0.1, 10, "vgs:speed")
    attributes.overlook(
        "emotion", "sbm:style", "sbm:additive", "sbm:joint-range", "sbm:scale", "sbm:frequency"
    )
    if target and (not words or any(word in POINTS for word in words)):
        return Pointing(target, hand)
    if not words or words == ["LEXICALIZED"]:
        raise attributes.lacks("lexeme")
    name = attributes.node.get("name")
    if name and len(words) == 1 and attributes.scope.dialect is Dialect.SMARTBODY:
        return Animation(name, speed)
    lexeme = next((word for word in words if word not in _CLASSES), words[0])
    if target and lexeme in STRIKES:
        return striking(attributes, target, repetition, speed)
    return Gesture(lexeme, hand, repetition, speed)


def read_animation(attributes: Attributes) -> Action:
    attributes.overlook("sbm:additive")
    return Animation(
        attributes.text("name"), attributes.number_or(1, 0.1, 10, "speed"), attributes.flag("loop")
    )


def read_head(attributes: Attributes) -> Action:
    lexeme, action = attributes.word("lexeme", "rotation", "type"), attributes.word("action")
    if (lexeme or action).startswith("ORIENT"):
        target, offset = attributes.target("target"), read_offset(attributes)
        return Gaze(target, offset=offset, joints=("NECK", "HEAD"), priority_joint="HEAD")
    if not lexeme and action in ("", "ROTATION"):
        raise attributes.lacks("lexeme")
    repetition = attributes.number_or(1, 0, _MOST_REPETITIONS, "repetition", "repeats")
    amount = attributes.number_or(0.5, -1, 1, "amount")
    velocity = attributes.number(0, 20, "velocity")
    period = attributes.number(0.05, 60, "sbm:period")
    attributes.overlook("sbm:smooth", "sbm:warp", "sbm:accel", "sbm:pitch", "sbm:decay", "sbm:axis")
    lexeme = lexeme or action
    return Head(
        _AXES.get(lexeme, lexeme),
        max(repetition or 1.0, 0.25),
        amount,
        1 / max(velocity, 0.02) if velocity else period,
    )


def _hand(attributes: Attributes) -> Hand | None:
    return attributes.choice(_HANDS, "mode", "hand")
