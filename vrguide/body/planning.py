"""Which arm makes a gesture or points, and how long it takes."""

import math
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import TypeAlias

import numpy as np

from vrguide.bml.actions import STROKED, Animation, Gesture, Hand, Pointing
from vrguide.bml.timing import Cue, Phase, Refusal, Timing
from vrguide.body.arms import SIDES
from vrguide.body.clips import gesture_for
from vrguide.body.curves import clamp
from vrguide.body.gesturing import SPEEDS
from vrguide.body.legs import turn_seconds
from vrguide.body.pointing import POINTING_SECONDS, pointing_turn
from vrguide.body.postures import ARMS
from vrguide.body.refusals import unknown_word
from vrguide.body.repertoire import Repertoire, look_up
from vrguide.body.tracks import hold, movement

Sides: TypeAlias = Collection[float]

ONE_HAND: dict[float, Hand] = {1.0: "LEFT_HAND", -1.0: "RIGHT_HAND"}


class ArmPlanner:
    def __init__(self, repertoire: Repertoire, random: np.random.Generator) -> None:
        self._repertoire, self._random = repertoire, random
        self._taken: set[float] = set()  # the sides planned for in this instant
        self._pointing: set[float] = set()  # those of them that point

    def step(self) -> None:
        self._taken.clear()
        self._pointing.clear()

    def pointing(self, action: Pointing, azimuth: float | None, from_listener: float) -> Timing:
        """The arm on the target's side, as he faces his listener, leaves his chest open to them.

        `azimuth` is from where the feet point, if they can turn.
        """
        hand = action.hand or ("LEFT_HAND" if from_listener > math.radians(8) else "RIGHT_HAND")
        turning = max(turn_seconds(pointing_turn(azimuth or 0.0, side)) for side in SIDES[hand])
        preparing, *rest = _stroked(POINTING_SECONDS, 1.0)
        preparing = Phase(max(preparing.least, 0.7 * turning), max(preparing.preferred, 0.9 * turning))
        self._pointing.update(SIDES[hand])
        return Timing(replace(action, hand=hand), STROKED, (preparing, *rest), self._take(hand))

    def gesture(
        self, action: Gesture | Animation, playing: Iterable[Cue], posed: Sides, full: Sides
    ) -> Timing | Refusal:
        """`posed` are the sides whose arms a posture holds, and `full` those whose hands hold a prop."""
        repertoire = self._repertoire
        gesture = gesture_for(action, repertoire) if isinstance(action, Animation) else action
        if isinstance(gesture, Refusal):
            return gesture
        lexeme = look_up(repertoire.lexemes, gesture.lexeme)
        if lexeme is None:
            within = gesture_for(
                Animation(gesture.lexeme), repertoire
            )  # another realizer's name may hold one
            likely = within.lexeme if isinstance(within, Gesture) else None
            return unknown_word("gesture", gesture.lexeme, repertoire.gestures, repertoire.lexemes, likely)
        entry = repertoire.gestures[lexeme]
        hand = gesture.hand or self._free_hand(entry.hands, entry.forms[0].blow, playing, posed, full)
        gesture = replace(gesture, lexeme=lexeme, hand=hand, repetition=max(gesture.repetition, 1))
        phases = _stroked(entry.repeated(gesture.repetition), clamp(gesture.speed, *SPEEDS))
        return Timing(gesture, STROKED, phases, self._take(hand))

    def _free_hand(
        self, hands: tuple[Hand, ...], has_tool: bool, playing: Iterable[Cue], posed: Sides, full: Sides
    ) -> Hand:
        hand = hands[self._random.integers(len(hands))]
        if has_tool:
            return ONE_HAND[next(iter(full))] if len(full) == 1 else hand
        pointing, taken = set(self._pointing), set(self._taken)
        for cue in playing:
            if isinstance(cue.action, Gesture | Pointing) and cue.action.hand:
                (pointing if isinstance(cue.action, Pointing) else taken).update(SIDES[cue.action.hand])
        # Gestures that are planned together mostly follow each other, so one of two hands keeps both.
        two_handed = set(hands) == {"BOTH_HANDS"}
        for busy in (pointing, set(full)) if two_handed else (pointing, set(full), taken, set(posed)):
            if len(busy) == 1:
                return ONE_HAND[-busy.pop()]
        return hand

    def _take(self, hand: Hand) -> frozenset[str]:
        self._taken = set(SIDES[hand])
        return frozenset(ARMS[side] for side in SIDES[hand])


@lru_cache(maxsize=256)
def _stroked(seconds: tuple[float, ...], speed: float) -> tuple[Phase, ...]:
    preparing, striking, following, holding, retracting = (usual / speed for usual in seconds)
    return (
        movement(preparing),
        hold(0.0),
        movement(striking),
        movement(following),
        hold(holding),
        movement(retracting),
    )
