"""Nods, shakes, tilts and the other movements of the head."""

import math
from typing import NamedTuple

from vrguide.bml.actions import STROKED, Head
from vrguide.bml.timing import Cue, Phase, Refusal, Timing
from vrguide.body.curves import clamp, ease, glide, mix
from vrguide.body.refusals import plain_word, unknown_word
from vrguide.body.tracks import LEAST_SHARE, RELAX, STROKE, STROKE_START, Track, movement
from vrguide.space import ORIGIN, Point

RELEASE = 0.3
NECK_LIMITS = (math.radians(78), math.radians(56), math.radians(42))  # yaw, pitch and roll
GREATEST_AMOUNT = 2.0
SHRINKING = 1.5  # a movement with a quarter of its least time is an eighth of its size
RESIZING = 0.04  # of its size in a tick, when its times are moved as it plays


class HeadLexeme(NamedTuple):
    stroke: Point  # degrees to the left, down and leaning right, at an amount of 1
    seconds: float  # of one swing
    lead: float  # the share of the stroke at `ready`
    back: float  # and between two strokes
    last: float = 0.7  # the size of the last stroke
    hold: float = 0.0  # seconds for which it stays at the last stroke
    strokes: int = 1  # in one repetition
    across: Point = ORIGIN  # half-way through a swing, which makes it a loop


def _pose(yaw: float, pitch: float, roll: float) -> HeadLexeme:
    return HeadLexeme((yaw, pitch, roll), 0.25, 0.6, 0.1, last=0.9, hold=0.5)


_RISES = {"": 0.0, "UP_": -22.0, "DOWN_": 22.0}
_SIDES = {"LEFT": 1.0, "RIGHT": -1.0}
HEAD_LEXEMES = {
    "NOD": HeadLexeme((0.0, 22.0, 0.0), 0.2, -0.15, -0.2),
    "SHAKE": HeadLexeme((26.0, 0.0, 0.0), 0.24, -0.2, -1.0),
    "TILT": _pose(0.0, 2.0, 24.0),
    "TOSS": HeadLexeme((-5.0, -7.0, 20.0), 0.26, -0.15, -0.8),
    "WIGGLE": HeadLexeme((0.0, 14.0, 0.0), 0.14, -0.2, -0.35, last=0.3, strokes=3),
    "WAGGLE": HeadLexeme((4.0, 0.0, 14.0), 0.18, -0.3, -1.0, last=0.5, strokes=2, across=(0.0, 4.0, 0.0)),
    "SPIN": HeadLexeme((20.0, 0.0, -6.0), 0.4, -0.9, -1.0, last=0.9, across=(0.0, 18.0, 0.0)),
    # Greta's: a direction in which the head is held. Aside is a lean.
    "UP": _pose(0.0, _RISES["UP_"], 0.0),
    "DOWN": _pose(0.0, _RISES["DOWN_"], 0.0),
    **{r + s: _pose(30 * side, rise, 0.0) for r, rise in _RISES.items() for s, side in _SIDES.items()},
    **{
        f"{r}ASIDE_{s}": _pose(0.0, 0.8 * rise, -22 * side)
        for r, rise in _RISES.items()
        for s, side in _SIDES.items()
    },
}
ALIASES = {
    **dict.fromkeys(("X", "YES", "PARAMETERIZED"), "NOD"),
    **dict.fromkeys(("Y", "NO"), "SHAKE"),
    **dict.fromkeys(("Z", "ROLL", "ASIDE"), "TILT"),
    **{f"TILT_{side}": f"ASIDE_{side}" for side in _SIDES},
    **{f"TURN_{side}": side for side in _SIDES},
}


def head_timing(action: Head) -> Timing | Refusal:
    lexeme = _lexeme(action)
    if lexeme is None:
        return unknown_word("head lexeme", action.lexeme, HEAD_LEXEMES, ALIASES)
    swing = action.period / (2 * lexeme.strokes) if action.period else lexeme.seconds
    later_swings = math.ceil(_swings(action, lexeme)) - 1
    phases = (
        movement(swing * (0.7 + abs(lexeme.lead))),
        Phase(0.0, 0.0),
        movement(swing),
        movement(swing * later_swings),
        Phase(0.0, lexeme.hold, hold=bool(lexeme.hold)),
        movement(1.4 * swing),
    )
    return Timing(action, STROKED, phases)


def within_neck(turned: Point, movement: Point) -> Point:
    """As much of a movement as the neck has room for, when the head is `turned` on the chest already."""
    return (
        _cushioned(turned[0], movement[0], NECK_LIMITS[0]),
        _cushioned(turned[1], movement[1], NECK_LIMITS[1]),
        _cushioned(turned[2], movement[2], NECK_LIMITS[2]),
    )


class HeadMovement(Track):
    """The head swings from one turning point to the next. The first falls on `stroke`."""

    def __init__(self, cue: Cue, action: Head) -> None:
        super().__init__(cue, STROKED, RELEASE)
        self._lexeme = _lexeme(action) or HEAD_LEXEMES["NOD"]
        self._swings = _swings(action, self._lexeme)
        self._last = math.ceil(self._swings) - 1
        self._amount = clamp(action.amount, -GREATEST_AMOUNT, GREATEST_AMOUNT)
        self._lead_size, self._size = self._fitting = self._fitting_sizes()

    def follow(self, time: float) -> None:
        times = self._times
        super().follow(time)
        if self._times is not times:
            self._fitting = self._fitting_sizes()
        lead_size, size = self._fitting
        self._lead_size += clamp(lead_size - self._lead_size, -RESIZING, RESIZING)
        self._size += clamp(size - self._size, -RESIZING, RESIZING)

    def head(self, time: float) -> Point:
        """Yaw, pitch and roll to add to the head's."""
        lexeme, phase, last = self._lexeme, self.phase(time), self._last
        swung = clamp(phase - STROKE_START, 0.0, 1.0) - 1 + last * clamp(phase - STROKE, 0.0, 1.0)
        before = math.floor(swung)
        progress = (1 - math.cos(math.pi * (swung - before))) / 2
        share = mix(self._turning_point(before), self._turning_point(before + 1), progress)
        across = math.sin(math.pi * swung) * ease(2 * (swung + 1)) * ease(2 * (last - swung))
        weight = glide(phase) * glide(RELAX + 1 - phase) * self.fade(time)
        scale = math.radians(self._amount * self._size * weight)
        (a, b, c), (d, e, f), share, across = lexeme.stroke, lexeme.across, scale * share, scale * across
        return share * a + across * d, share * b + across * e, share * c + across * f

    def _turning_point(self, number: int) -> float:
        lexeme = self._lexeme
        if number < 0:
            return lexeme.lead * self._lead_size if self._last or lexeme.hold else 0.0
        size = mix(1.0, lexeme.last, number / max(self._last, 2)) * min(self._swings - number, 1.0)
        return size * (lexeme.back if number % 2 else 1.0)

    def _fitting_sizes(self) -> tuple[float, float]:
        """Of the lead and of the whole: what is hurried is made smaller."""
        start, ready, stroke_start, stroke, stroke_end, relax, end = self._times
        least = LEAST_SHARE * self._lexeme.seconds
        later = (stroke_end - stroke) / self._last if self._last else least
        shortest = min(stroke - stroke_start, later, (end - relax) / 1.4, least)
        lead = min((ready - start) / 0.7, least)
        return (max(lead, 0.0) / least) ** SHRINKING, (max(shortest, 0.0) / least) ** SHRINKING


def _cushioned(turned: float, angle: float, limit: float) -> float:
    room = limit + turned if angle < 0.0 else limit - turned
    return room * math.tanh(angle / room) if room > 0.0 else 0.0


def _lexeme(action: Head) -> HeadLexeme | None:
    word = plain_word(action.lexeme)
    return HEAD_LEXEMES.get(ALIASES.get(word, word))


def _swings(action: Head, lexeme: HeadLexeme) -> float:
    """To a stroke or away from it, between `strokeStart` and `strokeEnd`. A fraction is a small one."""
    return max(2 * action.repetition * lexeme.strokes - bool(lexeme.hold), 1.0)
