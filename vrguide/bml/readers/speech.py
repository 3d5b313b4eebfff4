"""Speech: its own words, or the best of its descriptions, or a recording."""

import re
from dataclasses import replace
from pathlib import PureWindowsPath

from vrguide.bml.actions import Speech
from vrguide.bml.readers.attributes import Attributes, Missing, as_number
from vrguide.bml.readers.limits import MOST_CHARACTERS
from vrguide.bml.readers.nodes import Node
from vrguide.bml.readers.origin import shown
from vrguide.bml.readers.recordings import find_sound, recorded, stem_of, with_markers_of
from vrguide.bml.readers.transcript import Transcript
from vrguide.bml.timing import Failure

_MARKUP = re.compile("ssml|sapi|mary|text/plain")  # in the types of the descriptions that hold words
_MOST_DESCRIPTIONS = 10


def read_speech(attributes: Attributes, side: Node | None = None) -> Speech:
    """`side` is its block, if that is a side file."""
    node = attributes.node
    attributes.overlook("type", "voice", "language")
    speech = Transcript(node, attributes).speech()
    if words := attributes.optional("text", longest=MOST_CHARACTERS):
        speech = speech if speech.text else replace(speech, text=" ".join(words.split()))
    if row := attributes.optional("vgs:text"):
        return Speech("", language=speech.language, row=row)
    ref = attributes.optional("ref")
    for description in _descriptions(node):
        kind = description.get("type").lower()
        if kind.startswith("audio"):
            ref = ref or _named_sound(description)
            if ref and find_sound(ref, attributes):
                break
        elif _MARKUP.search(kind) and (described := Transcript(description, attributes).speech()).text:
            speech = with_markers_of(described, speech)
            break
    if ref is None and side is not None:
        ref = PureWindowsPath(attributes.scope.origin.source).stem or "speech"
    if ref:
        return _from_recording(speech, ref, attributes, side)
    if not (speech.text or speech.pauses or node.named("text")):
        raise Missing("<speech> has no words. Put them in a <text>.")
    return speech


def _descriptions(node: Node) -> list[Node]:
    """The highest priority first. The core behaviour counts as 0."""
    ranks = [(as_number(one.get("priority") or one.get("level")), one) for one in node.named("description")]
    ranked = sorted(((1 if rank is None else rank, one) for rank, one in ranks), key=lambda pair: -pair[0])
    return [one for rank, one in ranked[:_MOST_DESCRIPTIONS] if rank >= 0]


def _named_sound(description: Node) -> str | None:
    nodes = (description, *description.descendants())
    names = (node.get("ref") or node.get("src") or node.get("filename") or node.text for node in nodes)
    return next((name[:500] for name in names if name), None)


def _from_recording(asked: Speech, ref: str, attributes: Attributes, side: Node | None) -> Speech:
    sound = find_sound(ref, attributes)
    speech = recorded(asked, ref, sound, attributes, side)
    if sound is None:
        folders = attributes.scope.origin.folders.roots
        remedy = (
            f"Put the sound file in {folders[0]}." if folders else "Play it from a file beside the sound."
        )
        message = f'there is no recording "{shown(ref)}", so a voice speaks instead. {remedy}'
        attributes.warn(message, Failure.CANNOT_CREATE_BEHAVIOR)
    name = " ".join(re.findall(r"[^\W_]+", PureWindowsPath(stem_of(ref)).name))
    return speech if speech.text or sound else replace(speech, text=name)
