"""Decides what is looked at, and when the feet must turn for it."""

import math

from vrguide.bml.actions import HELD, PLAIN, Gaze, Influence
from vrguide.bml.timing import Cue, Phase, Timing
from vrguide.body.curves import clamp
from vrguide.body.footing import moved
from vrguide.body.gaze import TRACKING, Focus
from vrguide.body.legs import turn_seconds
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import hold
from vrguide.body.walk import Walk
from vrguide.frame import EYE_HEIGHT
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

# A target further round than the first angle turns the feet, until it is only the second from straight ahead.
GLANCE_TURN = (math.radians(98), math.radians(80))
REST_TURN = (math.radians(50), 0.0)
WHOLE_TURN = (math.radians(12), 0.0)
DWELL = 0.6  # seconds that the rest target must stay far round
OVERHEAD = 0.3  # metres: a nearer target has no direction worth turning for

STEADY_WANDER, REST_WANDER, IDLE_WANDER = math.radians(0.7), math.radians(1.2), math.radians(5)
IDLE_DROP = math.radians(2)  # below the horizon, with nothing to look at
SETTLING = 0.4  # seconds after a gaze is ready before the eyes begin to wander
LOOK_AHEAD, LOOK_DOWN = 2.5, 0.45  # metres along the route, and below eye level
APPROACH = 2.0  # metres from the end of a walk, where a rest target in front is looked at again
IN_FRONT = math.radians(70)
GAZE_HOLD = 2.0
STIFFNESS = (2.0, 24.0)


def feet_turn(azimuth: float, influence: Influence | None, *, resting: bool) -> float:
    """How far the feet turn for a target at `azimuth` from where they point."""
    limit, left = (
        WHOLE_TURN if influence == "WHOLE" else REST_TURN if resting and not influence else GLANCE_TURN
    )
    return azimuth - math.copysign(left, azimuth) if abs(azimuth) > limit else 0.0


def gaze_timing(action: Gaze, azimuth: float, shift: float) -> Timing:
    """For a target at `azimuth` from where the feet point, and `shift` from where the head does."""
    turning = turn_seconds(feet_turn(azimuth, action.influence, resting=action.shift))
    seconds = 0.2 if action.influence == "EYES" else 0.35 + 0.25 * min(shift, math.pi / 2)
    stepping = turning if action.influence == "WHOLE" else 0.8 * turning
    least = max(0.4 * seconds, 0.65 * turning if abs(azimuth) > math.pi / 2 else 0.0)
    reaching = Phase(least, max(seconds, stepping))
    if action.shift:
        return Timing(action, PLAIN, (reaching,))
    return Timing(action, HELD, (reaching, hold(GAZE_HOLD), Phase(0.15, 0.5)), frozenset({"gaze"}))


class Attention:
    def __init__(self, surroundings: Surroundings) -> None:
        self._surroundings = surroundings
        self._rest: Gaze | None = None
        self._gaze: Cue | None = None
        self._settled = 0.0  # when the latest change of gaze is to be complete
        self._stiffness = TRACKING
        self._faced = -math.inf  # when the rest target was last in front

    def rest_point(self) -> Point | None:
        """Where he looks at rest: as a rule, at his listener."""
        return self._surroundings.sight(self._rest.target) if self._rest else None

    def begin(self, cue: Cue, action: Gaze) -> None:
        if action.shift:
            self._rest, self._faced = action, -math.inf
        else:
            self._gaze = cue
        if self._gaze is cue or not self._gaze:
            self._pace(cue.times["start"], cue.times["end" if action.shift else "ready"])

    def end(self, cue: Cue) -> None:
        if self._gaze is cue:
            self._gaze = None

    def foci(
        self, time: float, eyes: Point, yaw: float, walk: Walk | None, stepping: bool
    ) -> tuple[Focus, Focus | None]:
        """What he looks at when at rest, and what a gaze puts before it."""
        if self._gaze and time >= self._gaze.times["relax"]:
            self._pace(time, self._gaze.times["end"])
            self._gaze = None
        stiffness = self._stiffness if time < self._settled else TRACKING
        if stepping:  # the head leads a turning body
            stiffness = max(stiffness, TRACKING)
        settled = time > self._settled + SETTLING
        gaze = None
        if self._gaze and isinstance(self._gaze.action, Gaze):
            gaze = self._focus(self._gaze.action, stiffness, STEADY_WANDER * settled)
        rest = self._focus(self._rest, stiffness, REST_WANDER * settled) if self._rest else None
        if walk and walk.company:  # turning to them also takes his shoulder out of their way
            x, y, z = walk.company
            rest = Focus((x, y + EYE_HEIGHT, z), "WAIST", (0.0, 0.0), stiffness, REST_WANDER)
        elif walk and not walk.stopping:
            in_front = rest and abs(wrap_angle(rest.angles(eyes)[0] - yaw)) < IN_FRONT
            if not (in_front and walk.remaining < APPROACH):
                rest = _way_ahead(walk, eyes, yaw, stiffness)
        rest = rest or Focus(
            moved(eyes, yaw, 2 * LOOK_AHEAD), None, (0.0, -IDLE_DROP), stiffness, IDLE_WANDER
        )
        return rest, gaze

    def turn(self, time: float, eyes: Point, heading: float, rest: Focus, gaze: Focus | None) -> float:
        """How far from `heading` the feet of a standing body should turn."""
        focus = gaze or rest
        if not (gaze or self._rest) or flat_distance(eyes, focus.point) < OVERHEAD:
            return 0.0
        influence = focus.influence
        if influence == "WHOLE" and not gaze and self._faced > -math.inf:
            influence = None  # once he has faced it, he does not shuffle after its every move
        turn = feet_turn(wrap_angle(focus.angles(eyes)[0] - heading), influence, resting=not gaze)
        if gaze or not turn:
            self._faced = time
            return turn
        return turn if time - self._faced > DWELL else 0.0

    def _pace(self, start: float, end: float) -> None:
        self._settled, self._stiffness = end, clamp(5.5 / max(end - start, 0.01), *STIFFNESS)

    def _focus(self, action: Gaze, stiffness: float, wander: float) -> Focus | None:
        point = self._surroundings.sight(action.target)
        return point and Focus(point, action.influence, action.offset, stiffness, wander)


def _way_ahead(walk: Walk, eyes: Point, yaw: float, stiffness: float) -> Focus:
    place = walk.ahead(LOOK_AHEAD)
    course = yaw_towards(eyes, place) if flat_distance(eyes, place) > 2 * OVERHEAD else yaw
    x, y, z = moved(eyes, course, LOOK_AHEAD + 1)
    climb = place[1] - walk.ahead(0.0)[1]
    climb = min(climb, 0.3 * climb)  # going up, he watches the steps
    return Focus((x, y + climb - LOOK_DOWN, z), None, (0.0, 0.0), stiffness * 0.7, IDLE_WANDER / 2)
