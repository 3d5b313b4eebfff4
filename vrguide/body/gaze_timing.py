"""How long a change of gaze takes, and which joints it claims."""

import math

from vrguide.bml.actions import HELD, PLAIN, Gaze, HeadDirection
from vrguide.bml.timing import Phase, Timing
from vrguide.body.focus import SLOWEST_SPEED, STIFF_TURN, WHOLE_TURN, Focus
from vrguide.body.gaze_joints import eye_delay, slowness
from vrguide.body.legs import turn_seconds
from vrguide.body.tracks import hold
from vrguide.space import wrap_angle

HOLD, RELEASE, SLOWEST_RELEASE = 2.0, 0.5, 1.5  # seconds
SLIGHT_TURN, NEAR_ENOUGH = math.radians(5), math.radians(60)
STEP_UNDER_WAY = 0.7  # seconds lost to a step that may go the wrong way
TRUNK_PART = 0.4  # about so much of a turn is the trunk's


def gaze_timing(
    action: Gaze | HeadDirection, focus: Focus, yaw: float, pending: float, head: tuple[float, float]
) -> Timing:
    """For an aimed `focus`, feet at `yaw` with a `pending` turn, and the head's yaw and elevation."""
    gaze = focus.gaze
    aside = abs(wrap_angle(focus.angles[0] - head[0]))
    seconds = _turning_seconds(focus, aside, math.hypot(aside, focus.angles[1] - head[1]))
    turning = max(turn_seconds(focus.feet_turn(yaw)), turn_seconds(pending + focus.feet_turn(yaw + pending)))
    if abs(pending) > SLIGHT_TURN and abs(wrap_angle(focus.angles[0] - yaw - pending / 2)) > NEAR_ENOUGH:
        turning += STEP_UNDER_WAY
    behind = abs(wrap_angle(focus.angles[0] - yaw)) > math.pi / 2
    least = max(0.4 * seconds, 0.65 * turning if behind else 0.0)
    preferred = max(seconds, turning if focus.turn in (WHOLE_TURN, STIFF_TURN) else 0.8 * turning)
    if gaze.seconds is not None:
        preferred = max(gaze.seconds, 0.5 * least, 0.65 * turning)
    reaching = Phase(min(least, preferred), preferred)
    parts = frozenset(f"gaze:{joint}" for joint in focus.rules)
    if gaze.shift:
        return Timing(action, PLAIN, (reaching,), displaces=parts)
    release = min(max(0.6 * (gaze.seconds or seconds), RELEASE), SLOWEST_RELEASE)
    return Timing(action, HELD, (reaching, hold(HOLD), Phase(0.15, release)), parts)


def _turning_seconds(focus: Focus, aside: float, way: float) -> float:
    gaze, joints = focus.gaze, focus.rules.keys()
    seconds = 0.2 if joints == {"EYES"} else 0.35 + 0.25 * min(aside, math.pi / 2)
    trunk, head = not joints.isdisjoint(("BACK", "CHEST")), not joints.isdisjoint(("NECK", "HEAD"))
    if gaze.smoothing:
        back, neck, eyes = gaze.smoothing
        seconds *= slowness(neck if head else back) if head or trunk else 1.0
        seconds = max(seconds, 5 * eye_delay(eyes))
    if gaze.speeds:
        ways = (TRUNK_PART * way * trunk, way * head, way * ("EYES" in joints))
        for angle, speed in zip(ways, gaze.speeds, strict=True):
            seconds = max(seconds, 0.1 + angle / max(speed, SLOWEST_SPEED))
    return seconds
