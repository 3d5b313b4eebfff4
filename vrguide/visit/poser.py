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

NEAR, FACELESS = 3.0, 12.0  # metres within which every frame is solved, and beyond which lips are a pixel
LAG_PER_METRE, LONGEST_LAG = 0.006, 0.1  # seconds. Sound itself takes half as long
REACHING_FROM, REACHING_LAG = 8.0, 0.03  # nearer than that, a hand that reaches meets its aim on time
HIDDEN_BY_EACH, MOST_FACES = 0.3, 24  # metres by which each nearer person makes him count as further off
RANKS_HOLD = 0.5  # seconds
# Behind so many he is seen only in glimpses: he has a longer lag, and is moved in every other frame at 90 Hz.
HIDDEN_BEHIND, HIDDEN_LAG, HIDDEN_HOLD = 40, 0.15, 0.015
# Shares by which he is slower or quicker while his lag changes. Each has his own, which staggers a crowd.
EASING = (0.12, 0.25)
LONGEST_GAP, LEAP = 0.25, 1.0  # seconds and metres between two poses, beyond which they are not blended


class Poser:
    def __init__(self, company: Company, dressing: Dressing, leader: str | None) -> None:
        """The `leader` has full detail wherever he is."""
        self._company, self._dressing, self._leader = company, dressing, leader
        self._props = PropPoses()
        self._trails: dict[Body, _Trail] = {}
        self._ranks: dict[Body, int] = {}  # how many are nearer to the eye
        self._time, self._ranked_at = 0.0, -math.inf

    def poses(self, time: float, eye: Point | None) -> tuple[ActorPose, ...]:
        """People, props and sparks. With no `eye` to be seen from, all have full detail."""
        seconds, self._time = max(time - self._time, 0.0), time
        # A cut to another camera hides a jump, but a pause would not.
        before, self._trails = self._trails if eye or not seconds else {}, {}
        if eye and time >= self._ranked_at + RANKS_HOLD:
            self._rank(time, eye)
        people, held = [], {}
        for body in self._company.bodies.values():
            if not ((trail := before.get(body)) and trail.follow(time, body.position)):
                lag, poses = self._solved(body, time, eye, seconds)
                if lag:
                    self._trails[body] = _Trail(body.name, time, body.position, lag, poses)
            else:
                if trail.spent:
                    trail.extend(time, body.position, *self._solved(body, time, eye, seconds))
                self._trails[body], poses = trail, trail.shown()
            people.append(poses[0])
            for prop in poses[1:]:
                held[prop.actor] = prop
        props, dressed = self._company.props, self._dressing.dressed
        things = [held.get(prop.name) or dressed(self._props.of(prop, time)) for prop in props.present()]
        return *people, *things, *spark_poses(props, time)

    def _rank(self, time: float, eye: Point) -> None:
        nearest = sorted(self._company.bodies.values(), key=lambda body: math.dist(body.position, eye))
        self._ranks, self._ranked_at = {body: rank for rank, body in enumerate(nearest)}, time

    def _solved(
        self, body: Body, time: float, eye: Point | None, frame: float
    ) -> tuple[float, list[ActorPose]]:
        """The lag that he should have; and his own pose, followed by those of what he holds."""
        name, rank = body.name, self._ranks.get(body, 0)
        away = 0.0 if eye is None or name == self._leader else math.dist(body.position, eye)
        faceless = away > FACELESS or (away > NEAR and rank >= MOST_FACES)
        model, texture = self._company.parts[name].model, self._dressing.worn.get(name, "")
        poses = [ActorPose(name, model, *body.pose(time, face=not faceless), texture)]
        for prop in body.hands.held():
            poses.append(self._dressing.dressed(self._props.of(prop, time)))
        lag = _lag_at(away, rank, reaching=body.hands.busy)
        return lag if lag >= frame else 0.0, poses  # a shorter one would save nothing


def _lag_at(away: float, rank: int, *, reaching: bool) -> float:
    if reaching:
        return REACHING_LAG if away > REACHING_FROM else 0.0
    if rank >= HIDDEN_BEHIND and away > REACHING_FROM:
        return HIDDEN_LAG
    return min((away + HIDDEN_BY_EACH * rank) * LAG_PER_METRE, LONGEST_LAG) if away > NEAR else 0.0


class _Trail:
    """The last two sets of poses that were solved for a body."""

    def __init__(self, name: str, time: float, place: Point, lag: float, poses: list[ActorPose]) -> None:
        seed = zlib.crc32(name.encode())
        self._easing = mix(*EASING, seed / 2**32)
        self._lag, self._wanted = 0.0, lag
        self._since = self._until = time
        self._time, self._holds = time, seed % 2 == 0  # so that the hidden take turns
        self.spent = False  # the moment to be shown lies beyond the latest poses
        self._place, self._latest = place, poses
        self._shown: list[ActorPose] | None = poses
        self._pairs: list[tuple[ActorPose, ActorPose]] = []

    def follow(self, time: float, place: Point) -> bool:
        """Moves on by a frame. False if he has caught up, or has leapt in time or place."""
        seconds, self.spent = time - self._time, False
        self._holds = not self._holds
        if self._holds and self._wanted == HIDDEN_LAG and 0.0 <= seconds < HIDDEN_HOLD:
            return True
        if self._lag != self._wanted:
            most = self._easing * max(seconds, 0.0)
            self._lag = clamp(self._wanted, self._lag - most, self._lag + most)
        self._time, self._shown, self.spent = time, None, time - self._lag > self._until
        recent = 0.0 <= time - self._until < LONGEST_GAP
        return self._lag > 0.0 and recent and math.dist(place, self._place) < LEAP

    def extend(self, time: float, place: Point, lag: float, poses: list[ActorPose]) -> None:
        earlier = {(pose.actor, pose.model): pose for pose in self._latest}
        self._pairs = [(earlier.get((pose.actor, pose.model), pose), pose) for pose in poses]
        self._since, self._until, self._place, self._latest = self._until, time, place, poses
        self._wanted = lag

    def shown(self) -> list[ActorPose]:
        if self._shown is None and self._pairs:
            share = (self._time - self._lag - self._since) / (self._until - self._since)
            self._shown = [blended(one, other, share) for one, other in self._pairs]
        return self._shown or self._latest
