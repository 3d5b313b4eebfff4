"""Nods, shakes and tilts."""

import math
from typing import NamedTuple

from vrguide.bml.actions import STROKED, Head
from vrguide.bml.timing import Cue, Phase, Refusal, Timing
from vrguide.body.curves import clamp, mix
from vrguide.body.refusals import unknown_word
from vrguide.body.tracks import STROKE, STROKE_START, Track, movement
from vrguide.space import Point

RELEASE = 0.3


class HeadLexeme(NamedTuple):
    stroke: Point  # yaw, pitch and roll in degrees at an amount of 1
    back: float  # the share of that from which each stroke starts
    seconds: float  # from there to the stroke
    hold: float  # seconds after the last


HEAD_LEXEMES = {
    "NOD": HeadLexeme((0.0, 20.0, 0.0), -0.2, 0.2, 0.0),
    "SHAKE": HeadLexeme((22.0, 0.0, 0.0), -0.85, 0.24, 0.0),
    "TILT": HeadLexeme((0.0, 2.0, 20.0), 0.8, 0.25, 0.5),
}


def head_timing(action: Head) -> Timing | Refusal:
    lexeme = HEAD_LEXEMES.get(action.lexeme)
    if lexeme is None:
        return unknown_word("head lexeme", action.lexeme, HEAD_LEXEMES)
    swing, later_swings = lexeme.seconds, 2 * max(action.repetition, 1) - 1
    lead = swing * (0.7 + abs(lexeme.back))
    phases = (
        movement(lead),
        Phase(0.0, 0.0, hold=bool(lexeme.hold)),
        movement(swing),
        movement(1.1 * swing * later_swings),
        Phase(0.0, lexeme.hold, hold=bool(lexeme.hold)),
        movement(lead + 0.05),
    )
    return Timing(action, STROKED, phases, frozenset({"head"}))


class HeadMovement(Track):
    def __init__(self, cue: Cue, action: Head) -> None:
        super().__init__(cue, STROKED, RELEASE)
        self._lexeme, self._action = HEAD_LEXEMES[action.lexeme], action

    def head(self, time: float) -> Point:
        """Yaw, pitch and roll to add to the head's. The first stroke falls on `stroke`."""
        phase = self.phase(time)
        later_swings = 2 * max(self._action.repetition, 1) - 1
        swings = clamp(phase - STROKE_START, 0.0, 1.0) + later_swings * clamp(phase - STROKE, 0.0, 1.0)
        share = mix(self._lexeme.back, 1.0, (1 - math.cos(math.pi * swings)) / 2)
        share *= 1 - 0.3 * clamp((swings - 1) / later_swings, 0.0, 1.0)  # each swing is a little smaller
        scale = math.radians(share * self._action.amount * self.weight(time, phase))
        yaw, pitch, roll = self._lexeme.stroke
        return yaw * scale, pitch * scale, roll * scale
