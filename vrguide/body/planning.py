"""How long each behaviour takes, which parts it needs, and why one cannot be done."""

import math
from collections.abc import Iterable
from dataclasses import replace

from vrguide.bml.actions import HELD, PEAKED, PLAIN, STROKED, Face, Gaze, Gesture, Hand, Head, Pointing
from vrguide.bml.timing import Failure, Phase, Refusal, Timing
from vrguide.body.arms import SIDES
from vrguide.body.attention import feet_turn
from vrguide.body.head import HEAD_LEXEMES
from vrguide.body.legs import turn_seconds
from vrguide.body.pointing import pointing_turn

LEAST_SHARE = 0.55  # of its preferred time, in which a movement can still be made
GAZE_HOLD = 2.0  # seconds
POINTING_SECONDS = (0.6, 0.22, 0.1, 0.8, 0.85)  # as for a gesture


def unknown_target(target: str) -> Refusal:
    return Refusal(
        Failure.NO_SUCH_TARGET, f'There is no target "{target}". Name a person or a point of the site.'
    )


def unknown_word(kind: str, word: str, known: Iterable[str]) -> Refusal:
    return Refusal(
        Failure.CANNOT_CREATE_BEHAVIOR, f'There is no {kind} "{word}". Use one of {", ".join(sorted(known))}.'
    )


def gaze_timing(action: Gaze, azimuth: float, shift: float) -> Timing:
    """For a target at `azimuth` from where the feet point, and `shift` from where the head does."""
    turning = turn_seconds(feet_turn(azimuth, action.influence, resting=action.shift))
    seconds = 0.2 if action.influence == "EYES" else 0.35 + 0.25 * min(shift, math.pi / 2)
    stepping = turning if action.influence == "WHOLE" else 0.8 * turning
    least = max(0.4 * seconds, 0.65 * turning if abs(azimuth) > math.pi / 2 else 0.0)
    reaching = Phase(least, max(seconds, stepping))
    if action.shift:
        return Timing(action, PLAIN, (reaching,))
    return Timing(action, HELD, (reaching, _hold(GAZE_HOLD), Phase(0.15, 0.5)), frozenset({"gaze"}))


def pointing_timing(action: Pointing, azimuth: float, from_listener: float) -> Timing:
    """The arm on the target's side, as he faces his listener, leaves his chest open to them."""
    hand = action.hand or ("LEFT_HAND" if from_listener > math.radians(8) else "RIGHT_HAND")
    turning = max(turn_seconds(pointing_turn(azimuth, side)) for side in SIDES[hand])
    preparing, *rest = _stroked(*POINTING_SECONDS)
    preparing = Phase(max(preparing.least, 0.7 * turning), max(preparing.preferred, 0.9 * turning))
    return Timing(replace(action, hand=hand), STROKED, (preparing, *rest), _arms(hand))


def gesture_timing(action: Gesture, hand: Hand, seconds: tuple[float, ...]) -> Timing:
    return Timing(replace(action, hand=hand), STROKED, _stroked(*seconds), _arms(hand))


def head_timing(action: Head) -> Timing | Refusal:
    lexeme = HEAD_LEXEMES.get(action.lexeme)
    if lexeme is None:
        return unknown_word("head lexeme", action.lexeme, HEAD_LEXEMES)
    swing, later_swings = lexeme.seconds, 2 * max(action.repetition, 1) - 1
    lead = swing * (0.7 + abs(lexeme.back))
    phases = (
        _movement(lead),
        Phase(0.0, 0.0, hold=bool(lexeme.hold)),
        _movement(swing),
        _movement(1.1 * swing * later_swings),
        Phase(0.0, lexeme.hold, hold=bool(lexeme.hold)),
        _movement(lead + 0.05),
    )
    return Timing(action, STROKED, phases, frozenset({"head"}))


def face_timing(action: Face) -> Timing:
    phases = (Phase(0.08, 0.3), _hold(1.0), Phase(0.1, 0.5))
    return Timing(action, PEAKED, phases, frozenset({f"face:{action.parts[0].lexeme}"}))


def _stroked(
    preparing: float, striking: float, following: float, holding: float, retracting: float
) -> tuple[Phase, ...]:
    return (
        _movement(preparing),
        _hold(0.0),
        _movement(striking),
        _movement(following),
        _hold(holding),
        _movement(retracting),
    )


def _movement(seconds: float) -> Phase:
    return Phase(LEAST_SHARE * seconds, seconds)


def _hold(seconds: float) -> Phase:
    return Phase(0.0, seconds, hold=True)


def _arms(hand: Hand) -> frozenset[str]:
    return frozenset("leftArm" if side > 0 else "rightArm" for side in SIDES[hand])
