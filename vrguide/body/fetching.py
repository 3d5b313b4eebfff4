"""Plans the handling of props: from where, and how long it takes.

A block is planned before any of it happens, so this also keeps what its earlier behaviours will have done.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from vrguide.bml.actions import STROKED, Handling, Locomotion
from vrguide.bml.timing import Failure, Phase, Refusal, Timing
from vrguide.body.aims import laying
from vrguide.body.avoidance import POLITE_GAP
from vrguide.body.errands import walk_to
from vrguide.body.footing import moved
from vrguide.body.grips import Fist
from vrguide.body.hand_choice import HANDS, cannot, hands_full
from vrguide.body.legs import turn_seconds
from vrguide.body.postures import ARMS, Frame
from vrguide.body.props import Props, PropState
from vrguide.body.reaching import DOWNSWING, PERIOD, REBOUND, RISE, RISE_FOR_SQUAT
from vrguide.body.refusals import unknown_target
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import BEST, EASY_LEANS, HAND, Stand, stand_for, stoop_for, suits
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import hold, movement
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

if TYPE_CHECKING:
    from vrguide.body.hands import Hands

MEETING, APART = 1.75, (1.2, 2.1)  # arm lengths between two who pass a thing: at best, least and most
OFFERED_FROM, VISITOR_WITHIN = 1.3, 2.2  # metres from the visitor
OFFER_SECONDS = 2.0
SETTING_OFF, PACE = 1.3, 1.0  # seconds to start and stop; m/s
SHUFFLED, LONGEST_WAY = 0.4, 100.0  # metres
WARY = 0.9  # seconds more for the last steps up to somebody
SLIGHT_SQUAT = 0.1  # metres
NO_STEP, NO_TURN = 0.45, math.radians(45)
WORTH_A_STEP = math.radians(18)  # less lean
WALK_MARGIN = (1.08, 0.15)  # a factor and seconds on a walk's estimate, since the stroke will not wait
ON_THE_GROUND = 0.12  # metres within which a target is taken to lie on it


class Job(NamedTuple):
    """A handling, worked out from one place."""

    side: float
    prop: PropState | None
    goal: Point  # roughly, of the hand or the tool's face
    stand: Stand
    steps: bool  # he has to get there first

    @property
    def walk(self) -> Locomotion:
        return walk_to(self.stand)


class Fetching:
    def __init__(self, hands: "Hands", skeleton: Skeleton, surroundings: Surroundings, props: Props) -> None:
        self._hands, self._skeleton, self._surroundings, self._props = hands, skeleton, surroundings, props
        self._choice = hands.choice
        self._stand: Stand | None = None  # where the behaviours planned in this instant leave him
        self._laid: dict[PropState, Point] = {}

    def step(self) -> None:
        if self._stand:
            self._stand, self._laid = None, {}
        self._choice.step()

    def expect_walk(self, walk: Locomotion, here: Stand) -> None:
        start = (self._stand or here).feet
        if self._props.all and (goal := self._surroundings.place(walk.target)):
            yaw, short = yaw_towards(start, goal), min(walk.proximity or 0.0, flat_distance(start, goal))
            feet = moved(goal, yaw, -short)
            self._stand = Stand(self._surroundings.ground.nearest(feet) or feet, yaw)

    def plan(
        self, action: Handling, here: Stand, base: Frame, plan_walk: Callable[[Locomotion], Timing | Refusal]
    ) -> Timing | Refusal:
        start = self._stand or here
        job = self.job(action, start, base, ahead=True)
        if isinstance(job, Refusal):
            return job
        walking = 0.0
        if job.steps:
            if isinstance(walk := plan_walk(job.walk), Refusal):
                return _out_of_reach(action)
            walking = walk.phases[0].preferred
            if start != here:  # the estimate is from where he is now
                walking = self._seconds_between(start, job.stand)
            walking = WALK_MARGIN[0] * walking + WALK_MARGIN[1] + WARY * (action.kind == "HAND_OVER")
        if action.kind == "HAND_OVER" and job.prop and (other := self._props.hands.get(action.target or "")):
            if (side := other.choice.free_side(ahead=True)) is None:
                return hands_full(other.name)
            other.choice.expect(side, job.prop)
        claims = {ARMS[job.side], *(["legs"] if job.steps else [])}
        if action.kind == "STRIKE" and (work := self._choice.expected(-job.side)) and work.shape.work:
            claims.add(ARMS[-job.side])
        phases = self._phases(action, job, walking, base)
        self._note(action, job)
        action = replace(action, hand=HANDS[job.side], prop=job.prop.name if job.prop else None)
        return Timing(action, STROKED, phases, frozenset(claims))

    def job(self, action: Handling, start: Stand, base: Frame, *, ahead: bool) -> Job | Refusal:
        """As things are; or, looking `ahead`, as the plans so far will leave them."""
        found = self._choice.hand_and_prop(action, start, ahead)
        if isinstance(found, Refusal):
            return found
        side, prop = found
        skeleton, surroundings = self._skeleton, self._surroundings
        if action.kind == "HAND_OVER":
            return self._meeting(action.target or "", side, prop, start)
        if action.kind == "GRASP" and prop:
            if self._choice.has(side, ahead) is prop:
                return Job(side, prop, start.feet, start, False)
            goal = self._laid.get(prop) or self.grip_point(prop, action.grip)
        elif action.target is None:
            forward, out = (skeleton.arm * lengths for lengths in BEST["low"])
            goal = moved(start.feet, start.yaw, forward, side * (out + 0.02))
            if prop:  # the hand goes there, and not the prop's middle
                hand = laying(Fist(skeleton, side), start, prop.shape, prop.shape.grip, goal).at
                goal = 2 * goal[0] - hand[0], goal[1], 2 * goal[2] - hand[2]
            if surroundings.ground.height(goal) is None:
                return cannot("there is no ground beside him to put it on. Give a target.")
            return Job(side, prop, self.surface(goal, math.inf), start, False)
        elif action.kind == "TOUCH" and (touched := self._props.all.get(action.target)):
            goal = self.grip_point(touched, action.grip)
        elif point := surroundings.sight(action.target):
            goal = point if action.kind == "TOUCH" else self.surface(point)
        else:
            return unknown_target(action.target)
        stand = self._stand_for(action, start, base, side, prop, goal)
        return Job(side, prop, goal, stand, stand != start) if stand else _out_of_reach(action)

    def _stand_for(
        self, action: Handling, start: Stand, base: Frame, side: float, prop: PropState | None, goal: Point
    ) -> Stand | None:
        skeleton, ground, blow = self._skeleton, self._surroundings.ground, action.kind == "STRIKE"
        laid = prop.shape if prop and action.kind == "PUT_DOWN" else None

        def hand_at(stand: Stand) -> Point:
            return laying(Fist(skeleton, side), stand, laid, laid.grip, goal).at if laid else goal

        if suits(skeleton, start, base, side, hand_at(start), blow=blow):
            return start
        others = [feet for name, feet in self._surroundings.people().items() if name != self._hands.name]
        stand = stand_for(skeleton, ground, start.feet, side, goal, others, blow=blow)
        for _ in range(2 if laid else 0):  # how it will lie depends on how he stands
            stand = stand and stand_for(
                skeleton, ground, stand.feet, side, hand_at(stand), others, blow=False
            )
        here = stoop_for(skeleton, start, base, side, hand_at(start), HAND)
        # With an easy lean, it is his belly or his knees that are in the way.
        fussy = blow or here.short or here.low > SLIGHT_SQUAT or here.lean < EASY_LEANS[0]
        if fussy or not (stand and _is_near(stand, start)):
            return stand
        gain = here.lean - stoop_for(skeleton, stand, base, side, hand_at(stand), HAND).lean
        return stand if gain > WORTH_A_STEP else start

    def _seconds_between(self, start: Stand, end: Stand) -> float:
        """Generously, for a walk from where he is not yet."""
        way = self._surroundings.ground.distance(start.feet, end.feet, LONGEST_WAY)
        course = yaw_towards(start.feet, end.feet) if way > SHUFFLED else start.yaw
        turning = turn_seconds(wrap_angle(course - start.yaw)) + turn_seconds(wrap_angle(end.yaw - course))
        return SETTING_OFF + turning + way / (PACE * math.sqrt(self._skeleton.size))

    def grip_point(self, prop: PropState, name: str | None) -> Point:
        grip = prop.shape.grips.get((name or "").casefold(), prop.shape.grip)
        return prop.pose(self._hands.time).apply(grip.prop_from_grip.position)

    def surface(self, point: Point, within: float = ON_THE_GROUND) -> Point:
        floor = self._surroundings.ground.height(point)
        return (point[0], floor, point[2]) if floor is not None and point[1] - floor < within else point

    def _meeting(self, target: str, side: float, prop: PropState | None, start: Stand) -> Job | Refusal:
        feet, eyes = self._surroundings.people().get(target), self._surroundings.sight(target)
        if feet is None or eyes is None or target == self._hands.name:
            return cannot(
                f'"{target[:80]}" can take nothing from him. Name another character, or the visitor.'
            )
        arm, yaw, away = self._skeleton.arm, yaw_towards(start.feet, feet), flat_distance(start.feet, feet)
        taken = target in self._props.hands
        near = (
            APART[0] * arm < away < max(APART[1] * arm, POLITE_GAP + 0.2) if taken else away < VISITOR_WITHIN
        )
        stand = Stand(start.feet, yaw) if abs(wrap_angle(yaw - start.yaw)) > 0.5 else start
        if not near:
            spot = moved(feet, yaw, -(max(MEETING * arm, POLITE_GAP + 0.15) if taken else OFFERED_FROM))
            spot = self._surroundings.ground.nearest(spot, 0.8) or spot
            stand = Stand(spot, yaw_towards(spot, feet))
        away, shoulder = flat_distance(stand.feet, feet), stand.feet[1] + self._skeleton.shoulder[1]
        x, _, z = moved(
            stand.feet,
            yaw_towards(stand.feet, feet),
            away / 2 if taken else min(away / 2, 1.2 * arm),
            0.0 if taken else 0.1 * side,
        )
        height = (shoulder + eyes[1] - 0.2) / 2 - 0.55 * arm if taken else shoulder - 0.3 * arm
        return Job(side, prop, (x, height, z), stand, stand != start)

    def _phases(self, action: Handling, job: Job, walking: float, base: Frame) -> tuple[Phase, ...]:
        if action.kind == "GRASP" and self._choice.expected(job.side) is job.prop:
            return tuple(hold(0.0) for _ in STROKED[1:])
        rise = (
            RISE + RISE_FOR_SQUAT * stoop_for(self._skeleton, job.stand, base, job.side, job.goal, HAND).low
        )
        closing, following, holding = 0.35, 0.25, 0.4 * (action.kind == "TOUCH")
        if action.kind == "STRIKE":
            closing, following = DOWNSWING, REBOUND + PERIOD * (action.repetition - 1)
        elif action.kind == "HAND_OVER":
            holding = 0.1 if action.target in self._props.hands else OFFER_SECONDS
        # The arm sets out during the last step.
        preparing = Phase(walking + 0.45 * rise, walking + rise * (0.7 if walking else 1.0))
        moves = (movement(closing / action.speed), movement(following / action.speed))
        return preparing, hold(0.0), *moves, hold(holding), movement(rise + 0.15)

    def _note(self, action: Handling, job: Job) -> None:
        self._stand = job.stand
        if job.prop and action.kind == "GRASP":
            self._choice.expect(job.side, job.prop)
        elif job.prop and (action.kind == "PUT_DOWN" or action.target in self._props.hands):
            self._choice.expect(job.side, None)
            self._laid[job.prop] = job.goal


def _is_near(stand: Stand, other: Stand) -> bool:
    """So that he could do it from either."""
    return math.dist(stand.feet, other.feet) < NO_STEP and abs(wrap_angle(stand.yaw - other.yaw)) < NO_TURN


def _out_of_reach(action: Handling) -> Refusal:
    what = action.prop if action.kind == "GRASP" else action.target
    message = (
        f'"{what}" is out of reach from any ground that he can walk to. Move it lower, or nearer to that.'
    )
    return Refusal(Failure.IMPOSSIBLE_TO_SCHEDULE, message)
