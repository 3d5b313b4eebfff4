"""Handling props: vrguide's own elements, and SmartBody's `sbm:reach` and `sbm:grab`."""

from vrguide.bml.actions import Action, Handling, OneHand, Pointing
from vrguide.bml.readers.attributes import Attributes

_HANDS: dict[str, OneHand] = {"LEFT_HAND": "LEFT_HAND", "RIGHT_HAND": "RIGHT_HAND"}
_HANDS |= {"LEFT": "LEFT_HAND", "RIGHT": "RIGHT_HAND"}
_REACHES = {word: word for word in ("TOUCH", "PICK-UP", "PUT-DOWN", "POINT-AT")}
_LETS_GO = {"START": False, "REACH": False, "FINISH": True, "RETURN": True}


def read_grasp(attributes: Attributes) -> Action:
    prop = attributes.text("prop", "target")
    return Handling("GRASP", prop, None, _hand(attributes), attributes.optional("grip"))


def read_put_down(attributes: Attributes) -> Action:
    return Handling("PUT_DOWN", attributes.optional("prop"), attributes.target("target"), _hand(attributes))


def read_hand_over(attributes: Attributes) -> Action:
    to = attributes.text("to", "target")
    return Handling("HAND_OVER", attributes.optional("prop"), to, _hand(attributes))


def read_reach(attributes: Attributes) -> Action:
    action, hand = attributes.choice(_REACHES, "sbm:action"), _hand(attributes)
    position = attributes.target("sbm:target-pos")
    tuning = ("handle", "reach-finish", "reach-duration", "reach-velocity", "fade-in", "fade-out", "foot-ik")
    attributes.overlook(*(f"sbm:{name}" for name in (*tuning, "use-locomotion", "obstacle", "cons-joint")))
    if action == "PUT-DOWN":
        return Handling("PUT_DOWN", None, attributes.target("target") or position, hand)
    target = attributes.target("target") or position or attributes.text("target")
    if action == "POINT-AT":
        return Pointing(target, hand)
    grip = attributes.optional("grip")
    if action == "PICK-UP":
        return Handling("GRASP", target, None, hand, grip)
    return Handling("TOUCH", None, target, hand, grip)


def read_grab(attributes: Attributes) -> Action:
    """In SmartBody it moves only the fingers, while a reach moves the arm. Here it does both."""
    hand, lets_go = _hand(attributes), attributes.choice(_LETS_GO, "sbm:grab-state")
    prop = attributes.optional("sbm:attach-pawn", "target")
    attributes.overlook("sbm:handle", "sbm:wrist", "sbm:source-joint", "sbm:grab-speed")
    if attributes.flag("sbm:release-pawn") or lets_go:
        return Handling("PUT_DOWN", prop, None, hand)
    return Handling("GRASP", prop or attributes.text("target"), None, hand)


def striking(attributes: Attributes, target: str, repetition: int, speed: float) -> Action:
    return Handling("STRIKE", None, target, _hand(attributes), None, repetition, speed)


def _hand(attributes: Attributes) -> OneHand | None:
    return attributes.choice(_HANDS, "mode", "hand", "sbm:reach-type", "sbm:grab-type")
