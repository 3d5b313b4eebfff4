"""Reads the name of an animation that no clip has as a gesture and a hand."""

import functools
import itertools
import re
from collections.abc import Iterator
from typing import Any, get_args

from vrguide.bml.actions import Animation, Gesture, Hand
from vrguide.bml.timing import Failure, Refusal
from vrguide.body.refusals import LONGEST_WORD
from vrguide.body.repertoire import Repertoire, read_data, squashed

LOOPS = 4  # strokes of a clip that is to loop
LONGEST_NAME = 200
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def gesture_for(action: Animation, repertoire: Repertoire) -> Gesture | Refusal:
    """The name's first sections tell the character and the posture, so it is read from its end."""
    gestures, hands = _gesture_parts(repertoire), _parts("hands")
    sections = re.split(r"[_@]", action.name[:LONGEST_NAME])
    for index in reversed(range(len(sections))):
        phrases = list(_phrases(sections[index]))
        if lexemes := [gestures[phrase] for phrase in phrases if phrase in gestures]:
            others = [squashed(section) for section in sections[:index] + sections[index + 1 :]]
            named = next((hands[phrase] for phrase in (*others, *phrases) if phrase in hands), None)
            hand = next((hand for hand in get_args(Hand) if hand == named), None)
            return Gesture(lexemes[-1], hand, LOOPS if action.loop else 1, action.speed)
    return Refusal(
        Failure.CANNOT_CREATE_BEHAVIOR,
        f'There is no animation "{action.name[:LONGEST_WORD]}". Its name must hold a gesture, as in '
        f"HandsAtSide_RArm_GestureYou: one of {', '.join(sorted(repertoire.gestures))}. "
        "Or put a .bvh or .glb file of that name in the clips folder.",
    )


def _phrases(section: str) -> Iterator[str]:
    """Each word, and then each pair of words."""
    words = [word.upper() for word in _WORD.findall(section)]
    yield from words
    yield from map("".join, itertools.pairwise(words))


@functools.cache
def _gesture_parts(repertoire: Repertoire) -> dict[str, str]:
    ignored = set(map(squashed, read_data("clips.toml")["ignored"]))
    return {part: name for part, name in repertoire.lexemes.items() if part not in ignored} | _parts(
        "gestures"
    )


@functools.cache
def _parts(kind: str) -> dict[str, str]:
    table: dict[str, Any] = read_data("clips.toml")[kind]
    return {squashed(part): meaning for meaning, parts in table.items() for part in parts}
