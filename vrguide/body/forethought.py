"""How a body would perform an action: each kind is handed to the part that knows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from vrguide.bml.actions import Animation, BodyAction, Gaze, Gesture, Handling, Locomotion, Pointing, Posture
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body.animation.player import Player
from vrguide.body.bearing import Bearing
from vrguide.body.demeanour import Demeanour
from vrguide.body.hands import Hands
from vrguide.body.locomotion import Walker
from vrguide.body.planning import ArmPlanner
from vrguide.body.refusals import unknown_target
from vrguide.body.stoop import Stand
from vrguide.body.surroundings import Surroundings
from vrguide.space import Point, wrap_angle, yaw_towards


@dataclass(frozen=True, slots=True)
class Forethought:
    turns_eyes: bool  # if not, the head has to go all the way to a target
    surroundings: Surroundings
    arms: ArmPlanner
    walker: Walker
    bearing: Bearing
    demeanour: Demeanour
    hands: Hands
    player: Player

    def plan(
        self, action: BodyAction, time: float, here: Stand, eyes: Point, cues: Sequence[Cue]
    ) -> Timing | Refusal:
        """As if it began now, while those `cues` play."""
        bearing, legs, fetching = self.bearing, self.walker.legs, self.hands.fetching
        match action:
            case Handling():
                walk = partial(self.walker.plan, delay=bearing.seconds_to_step(legs, planned=True))
                return fetching.plan(action, here, bearing.attitude(time).frame, walk)
            case Locomotion():
                fetching.expect_walk(action, here)
                self.demeanour.gaze_planner.foresee(action, eyes, *here)
                return self.walker.plan(action, bearing.seconds_to_step(legs, planned=True))
            case Posture():
                return bearing.plan(action, legs)
            case Pointing():
                return self._plan_pointing(self.hands.choice.with_free_hand(action), here)
            case Animation() if self.player.has(action):
                return self.player.plan(action)
            case Gesture() | Animation():
                playing = [cue for cue in cues if cue.times.get("relax", 0.0) > time]
                posed = list(filter(bearing.holds_arm, (1.0, -1.0)))
                return self.arms.gesture(action, playing, posed, self.hands.choice.full_sides())
            case Gaze(priority_joint=None | "EYES") if not self.turns_eyes:
                return self.demeanour.plan(time, replace(action, priority_joint="HEAD"), eyes, here.yaw)
            case _:
                return self.demeanour.plan(time, action, eyes, here.yaw)

    def forget(self) -> None:
        """At the tick after a plan: what is planned later belongs to another block."""
        self.arms.step()
        self.demeanour.gaze_planner.forget()

    def _plan_pointing(self, action: Pointing, here: Stand) -> Timing | Refusal:
        target = self.surroundings.sight(action.target)
        if target is None:
            return unknown_target(action.target)
        direction = yaw_towards(here.feet, target)
        listener = None if self.walker.walk else self.demeanour.rest_point()
        ahead = yaw_towards(here.feet, listener) if listener else here.yaw
        azimuth = wrap_angle(direction - here.yaw) if self.bearing.standing else None
        return self.arms.pointing(action, azimuth, wrap_angle(direction - ahead))
