"""Which reader takes which behaviour element. A prefix of a known dialect may be there or not."""

from collections.abc import Callable
from difflib import get_close_matches

from vrguide.bml.actions import Action
from vrguide.bml.readers import face, gaze, gestures, handling, posture, signals, speech
from vrguide.bml.readers.attributes import Attributes, Missing
from vrguide.bml.readers.nodes import BLOCKS, FOREIGN, Node, key
from vrguide.bml.readers.origin import Fault, shown
from vrguide.bml.timing import Failure
from vrguide.errors import suggest

READERS: dict[str, Callable[[Attributes], Action]] = {
    "speech": speech.read_speech,
    "gaze": gaze.read_gaze,
    "gazeShift": gaze.read_gaze,
    "gesture": gestures.read_gesture,
    "pointing": gestures.read_pointing,
    "head": gestures.read_head,
    "faceLexeme": face.read_face,
    "face": face.read_face,
    "posture": posture.read_posture,
    "postureShift": posture.read_posture,
    "locomotion": posture.read_locomotion,
    "wait": signals.read_wait,
    "headDirectionShift": gaze.read_head_direction,
    "faceShift": face.read_face,
    "faceFacs": face.read_face,
    "faceVA": face.read_face,
    "lips": face.read_lips,
    "torso": posture.read_limbs,
    "legs": posture.read_limbs,
    "body": posture.read_body,
    "animation": gestures.read_animation,
    "saccade": gaze.read_saccade,
    "event": signals.read_event,
    "emit": signals.read_event,
    "interrupt": signals.read_interrupt,
    "activate": signals.read_activate,
    "walk": posture.read_locomotion,
    "walking": signals.read_query,
    "position": signals.read_query,
    "create": signals.read_create,
    "destroy": signals.read_destroy,
    "sound": signals.read_sound,
    "texture": signals.read_texture,
    "camera": signals.read_camera,
    "reach": handling.read_reach,
    "grasp": handling.read_grasp,
    "putDown": handling.read_put_down,
    "handOver": handling.read_hand_over,
    "grab": handling.read_grab,
}
_SPELLINGS = {key(element): element for element in READERS}
_OTHER_REALIZERS = ("sbm", "bmla", "bmlt", FOREIGN)
_MISSPELT = 0.85  # likeness that takes "interupt" for a slip, but not "murmlgesture"


def element_of(node: Node) -> str | None:
    """The usual spelling, if it is a behaviour that can be read."""
    return None if node.family == FOREIGN else _SPELLINGS.get(node.name)


def read_action(attributes: Attributes) -> Action:
    node = attributes.node
    if (element := element_of(node)) is None:
        raise Fault(_explain_unknown(node), Failure.CUSTOM_BEHAVIOR_NOT_SUPPORTED)
    try:
        return READERS[element](attributes)
    except Missing as missing:
        if not (descriptions := node.named("description")):
            raise
        kind = shown(descriptions[0].get("type"))
        message = f'a description of type "{kind}" cannot be performed, and {missing}'
        raise Fault(message, Failure.CANNOT_CREATE_BEHAVIOR) from None


def _explain_unknown(node: Node) -> str:
    tag = shown(node.tag)
    if node.family == FOREIGN and node.name in _SPELLINGS:
        return f"<{tag}> is in a namespace that is not BML's. Correct its xmlns or its prefix."
    if node.name in BLOCKS:
        return f"<{tag}> cannot stand among the behaviours of another block. Put it after that block."
    if node.family in _OTHER_REALIZERS and not get_close_matches(node.name[:40], _SPELLINGS, 1, _MISSPELT):
        remedy = "Remove it, or put a standard behaviour in its place."
        return f"<{tag}> is an extension of another realizer, and is not supported. {remedy}"
    return f"<{tag}> is unknown. {suggest(node.name, [*READERS, 'constraint', 'required'])}"
