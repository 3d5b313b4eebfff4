"""One gaze: where it is aimed now, and what it asks of the joints and the feet."""

import math

from vrguide.bml.actions import Gaze, HeadDirection
from vrguide.body.curves import clamp
from vrguide.body.footing import moved
from vrguide.body.gaze_joints import joints_of, rules_of
from vrguide.body.surroundings import Surroundings
from vrguide.space import ORIGIN, Point, wrap_angle

FAR = 5.0  # metres at which the eyes meet when there is nothing to look at
NEAREST = 0.12  # metres: nothing nearer can be looked at, such as his own eyes
OVERHEAD = 0.3  # a nearer target has no direction worth turning for
MISSED = 1.0  # seconds for which he looks at the place where a target vanished
SPEEDS = (math.radians(260), math.radians(520), math.radians(450))  # a second, at most: trunk, head, eyes
SLOWEST_SPEED = math.radians(2)  # a second

# A target further round than the first angle turns the feet, until it is only the second from straight ahead.
GLANCE_TURN = (math.radians(98), math.radians(80))
STIFF_TURN = (math.radians(91), math.radians(45))  # for a gaze that leaves out some joints
REST_TURN = (math.radians(50), 0.0)
WHOLE_TURN = (math.radians(12), 0.0)


class Focus:
    def __init__(self, gaze: Gaze) -> None:
        self.gaze, self.rules = gaze, rules_of(gaze)
        asked = zip(gaze.speeds or SPEEDS, SPEEDS, strict=True)
        self.speeds = [clamp(speed, SLOWEST_SPEED, most) for speed, most in asked]
        self.point = ORIGIN  # at which the eyes meet
        self.bearing = self.angles = (0.0, 0.0)  # yaw and elevation: of the point, and with the offset
        self.centre: float | None = None  # the yaw of the target, if that is one to turn the feet for
        self.turn = _feet_limits(gaze)
        self._missed = math.inf
        self._seen: Point | None = None

    def see(self, time: float, eyes: Point, yaw: float, surroundings: Surroundings) -> bool:
        """Aims at the target, for a body that faces `yaw`. Says whether there is one."""
        if self.gaze.target is not None:
            if point := surroundings.sight(self.gaze.target):
                self._seen, self._missed = point, time + MISSED
            elif self._seen is None or time > self._missed:
                return False
        if (seen := self._seen) is None or math.dist(seen, eyes) <= NEAREST:
            self.aim(eyes, moved(eyes, yaw, FAR), self.gaze.offset)
            self.centre = None
        else:
            apart = self.aim(eyes, seen, self.gaze.offset)
            self.centre = self.angles[0] if apart > OVERHEAD else None
        return True

    def aim(self, eyes: Point, point: Point, offset: tuple[float, float] = (0.0, 0.0)) -> float:
        """Gives the distance on the map."""
        self.point, east, south = point, point[0] - eyes[0], point[2] - eyes[2]
        apart = math.hypot(east, south)
        yaw, elevation = self.bearing = math.atan2(east, south), math.atan2(point[1] - eyes[1], apart)
        self.angles = yaw - offset[0], elevation + offset[1]
        return apart

    def yield_to(self, shift: "Focus") -> None:
        """Gives up the joints that the shift takes wholly."""
        for joint, rule in shift.rules.items():
            if not rule.key or rule.key.blend >= 1:
                self.rules.pop(joint, None)

    def feet_turn(self, heading: float) -> float:
        """How far feet that point along `heading` should turn."""
        if self.centre is None or self.turn is None:
            return 0.0
        (limit, left), azimuth = self.turn, wrap_angle(self.centre - heading)
        return azimuth - math.copysign(left, azimuth) if abs(azimuth) > limit else 0.0


def focus_for(action: Gaze | HeadDirection) -> Focus:
    if isinstance(action, Gaze):
        return Focus(action)
    focus = Focus(Gaze(action.target, shift=True, priority_joint="HEAD"))
    del focus.rules["EYES"]
    focus.turn = STIFF_TURN
    return focus


def _feet_limits(gaze: Gaze) -> tuple[float, float] | None:
    joints = joints_of(gaze)
    if gaze.influence == "WHOLE":
        return WHOLE_TURN
    if joints == ("EYES",):
        return None
    if (joints[0], joints[-1]) != ("BACK", "EYES"):
        return STIFF_TURN
    return REST_TURN if gaze.shift and not gaze.influence else GLANCE_TURN
