"""What a frame draws of the troupe, with levels of detail for animation.

A distant character is shown a little late, between two poses that were solved. So he needs a new one only
when that lag has passed, and yet moves evenly. Nothing here changes the visit.
"""

import math
import zlib

from vrguide.body.blending import blended
from vrguide.body.body import Body
from vrguide.body.curves import clamp, mix
from vrguide.frame import ActorPose
from vrguide.space import Point
from vrguide.visit.company import Company
from vrguide.visit.dressing import Dressing
from vrguide.visit.prop_poses import PropPoses, spark_poses

NEAR = 4.0  # metres within which every frame is solved
LAG_PER_METRE, LONGEST_LAG = 0.0045, 0.1  # seconds. Sound itself takes two thirds as long
# Shares by which he is slower or quicker while his lag changes. Each has his own, which staggers a crowd.
EASING = (0.12, 0.25)
LONGEST_GAP, LEAP = 0.25, 1.0  # seconds and metres between two poses, beyond which they are not blended


class Poser:
    def __init__(self, company: Company, dressing: Dressing, leader: str | None) -> None:
        """The `leader` has full detail wherever he is."""
        self._company, self._dressing, self._leader = company, dressing, leader
        self._props = PropPoses()
        self._trails: dict[Body, _Trail] = {}
        self._time = 0.0

    def poses(self, time: float, eye: Point | None) -> tuple[ActorPose, ...]:
        """People, props and sparks. With no `eye` to be seen from, all have full detail."""
        seconds, self._time = max(time - self._time, 0.0), time
        before, self._trails = self._trails, {}
        people, held = [], {}
        for name, body in self._company.bodies.items():
            trail = before.get(body)
            lag = 0.0 if eye is None or name == self._leader else _lag_of(body, eye, seconds)
            if trail and (eye or not seconds):  # a cut to another camera hides a jump, but a pause would not
                lag = trail.ease_lag(lag, seconds)
            if not lag:
                shown = self._solved(name, body, time)
            else:
                if trail is None or not trail.leads_to(time, body.position):
                    trail = _Trail(name, time, body.position, self._solved(name, body, time))
                elif time - lag > trail.until:
                    trail.extend(time, body.position, self._solved(name, body, time))
                self._trails[body], shown = trail, trail.at(time)
            people.append(shown[0])
            for prop in shown[1:]:
                held[prop.actor] = prop
        props, dressed = self._company.props, self._dressing.dressed
        things = [held.get(prop.name) or dressed(self._props.of(prop, time)) for prop in props.present()]
        return *people, *things, *spark_poses(props, time)

    def _solved(self, name: str, body: Body, time: float) -> list[ActorPose]:
        """His own, and then those of what he holds."""
        poses = [ActorPose(name, self._company.parts[name].model, *body.pose(time))]
        poses += [self._props.of(prop, time) for prop in body.hands.held()]
        return list(map(self._dressing.dressed, poses))


def _lag_of(body: Body, eye: Point, frame: float) -> float:
    """One under a `frame` would save nothing. A hand that reaches must meet what is shown on time."""
    away = math.dist(body.position, eye)
    lag = min(away * LAG_PER_METRE, LONGEST_LAG)
    return 0.0 if away < NEAR or lag < frame or body.hands.busy else lag


class _Trail:
    """The last two sets of poses that were solved for a body."""

    def __init__(self, name: str, time: float, place: Point, poses: list[ActorPose]) -> None:
        self._easing = mix(*EASING, zlib.crc32(name.encode()) / 2**32)
        self._lag = 0.0
        self._since = self.until = time
        self._place, self._latest = place, poses
        self._pairs: list[tuple[ActorPose, ActorPose]] = []

    def ease_lag(self, wanted: float, seconds: float) -> float:
        most = self._easing * seconds
        self._lag = clamp(wanted, self._lag - most, self._lag + most)
        return self._lag

    def leads_to(self, time: float, place: Point) -> bool:
        return 0 <= time - self.until < LONGEST_GAP and math.dist(place, self._place) < LEAP

    def extend(self, time: float, place: Point, poses: list[ActorPose]) -> None:
        earlier = {(pose.actor, pose.model): pose for pose in self._latest}
        self._pairs = [(earlier.get((pose.actor, pose.model), pose), pose) for pose in poses]
        self._since, self.until, self._place, self._latest = self.until, time, place, poses

    def at(self, time: float) -> list[ActorPose]:
        if not self._pairs:
            return self._latest
        share = (time - self._lag - self._since) / (self.until - self._since)
        return [blended(one, other, share) for one, other in self._pairs]
