"""The legs and neck of a simulated visitor. She moves only through the input that a rig would give."""

import math

from vrguide.frame import EYE_HEIGHT, Intents
from vrguide.space import Point, Pose, as_point, flat_distance, wrap_angle, yaw_pitch_rotation, yaw_towards
from vrguide.visit.ego import Ego
from vrguide.visit.visit import Visit

_REPLAN_EVERY = 0.6  # seconds
_CORNER = 0.35  # metres from a corner at which she turns into the next leg
_BRAKING = 1.1  # m/s for each metre left
_GATHERING_PACE = 0.25  # seconds
_HEAD_STIFFNESS = 2.6  # 1/s: a slow, critically damped turn, as a camera operator's
_GIVES_WAY_AT = 1.3
_STANDING = Intents()


class Stroller:
    def __init__(self, visit: Visit, *, step_free: bool, ego: Ego | None = None) -> None:
        self._visit, self._step_free, self._ego = visit, step_free, ego or visit.ego
        self._corners: list[Point] = []
        self._planned_at = -math.inf
        self._planned_for: Point | None = None
        self._wanted = (0.0, 0.0)  # east and south, m/s
        self._velocity = (0.0, 0.0)
        self._angles, self._turning, self._wanted_angles = [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]  # yaw, pitch

    @property
    def _stage_yaw(self) -> float:
        """The yaw of a character who faces as she does with her head straight."""
        return self._ego.stage_yaw - math.pi

    def stand(self) -> None:
        self._wanted = (0.0, 0.0)

    def head_for(self, goal: Point, speed: float, short_by: float = 0.0) -> bool:
        """Walks one moment's worth, and says whether she is there."""
        feet, now = self._ego.feet, self._visit.time
        moved = self._planned_for is None or math.dist(goal, self._planned_for) > 1.5
        if moved or now - self._planned_at > _REPLAN_EVERY:
            route = self._visit.venue.ground.route(feet, goal, step_free=self._step_free)
            self._corners = [as_point(point) for point in route.points[1:]] or [feet]
            self._planned_at, self._planned_for = now, goal
        while len(self._corners) > 1 and flat_distance(feet, self._corners[0]) < _CORNER:
            del self._corners[0]
        left = sum(map(flat_distance, [feet, *self._corners], self._corners)) - short_by
        yaw, pace = yaw_towards(feet, self._corners[0]), min(speed, max(left, 0.0) * _BRAKING)
        self._wanted = (0.0, 0.0) if left < 0.15 else (pace * math.sin(yaw), pace * math.cos(yaw))
        return left < 0.3

    def give_way(self, other: Point, heading: float) -> None:
        """Steps aside if she is near and in front of someone who walks with that yaw."""
        feet = self._ego.feet
        bearing = wrap_angle(yaw_towards(other, feet) - heading)
        if math.dist(feet, other) < _GIVES_WAY_AT and abs(bearing) < 1.2:
            aside = heading + math.copysign(math.pi / 2, bearing)
            self._wanted = 0.8 * math.sin(aside), 0.8 * math.cos(aside)

    def look_ahead(self) -> None:
        if any(self._wanted):
            self._wanted_angles = [math.atan2(*self._wanted) - self._stage_yaw, 0.0]

    def look_at(
        self, subject: Point, also: Point | None = None, within: tuple[float, float] = (0, 0)
    ) -> None:
        """Looks between the two, but no further from the subject than `within`, in yaw and pitch."""
        main, other = self._angles_to(subject), self._angles_to(also or subject)
        self._wanted_angles = [
            angle + max(-most, min(most, wrap_angle(second - angle) / 2))
            for angle, second, most in zip(main, other, within, strict=True)
        ]

    def move(self, seconds: float) -> tuple[Pose, Intents]:
        """stage_from_head and the intents for the next frame."""
        (yaw, pitch), (turning, nodding), (to_yaw, to_pitch) = (
            self._angles,
            self._turning,
            self._wanted_angles,
        )
        pull, drag = _HEAD_STIFFNESS**2 * seconds, 2 * _HEAD_STIFFNESS * seconds
        turning += pull * wrap_angle(to_yaw - yaw) - drag * turning
        nodding += pull * (to_pitch - pitch) - drag * nodding
        self._angles, self._turning = [yaw + turning * seconds, pitch + nodding * seconds], [turning, nodding]
        gain = min(seconds / _GATHERING_PACE, 1.0)
        (east, south), (to_east, to_south) = self._velocity, self._wanted
        east, south = east + (to_east - east) * gain, south + (to_south - south) * gain
        head = Pose((0.0, EYE_HEIGHT, 0.0), yaw_pitch_rotation(*self._angles))
        if math.hypot(east, south) <= 0.01 and not (to_east or to_south):
            self._velocity = (0.0, 0.0)
            return head, _STANDING
        self._velocity, yaw = (east, south), self._stage_yaw + self._angles[0]
        sine, cosine = math.sin(yaw), math.cos(yaw)
        walk = south * sine - east * cosine, east * sine + south * cosine
        return head, Intents(walk)

    def _angles_to(self, target: Point) -> tuple[float, float]:
        eyes = self._ego.head.position
        pitch = math.atan2(target[1] - eyes[1], max(flat_distance(eyes, target), 1.5))
        return yaw_towards(eyes, target) - self._stage_yaw, pitch
