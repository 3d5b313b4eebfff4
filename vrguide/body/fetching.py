"""Plans the handling of props: which hand, from where, and how long it takes.

A block is planned before any of it happens, so this also keeps what its earlier behaviours will have done.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from vrguide.bml.actions import STRIKES, STROKED, Gesture, Handling, Locomotion, OneHand, Pointing
from vrguide.bml.timing import Failure, Phase, Refusal, Timing
from vrguide.body.footing import moved
from vrguide.body.postures import ARMS, Frame
from vrguide.body.props import Props, PropState
from vrguide.body.reaching import DOWNSWING, PERIOD, REBOUND, RISE, RISE_FOR_SQUAT
from vrguide.body.refusals import unknown_target
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import BEST, HAND, Stand, stand_for, stoop_for, suits
from vrguide.body.surroundings import Surroundings
from vrguide.body.tracks import hold, movement
from vrguide.errors import suggest
from vrguide.space import Point, flat_distance, wrap_angle, yaw_towards

if TYPE_CHECKING:
    from vrguide.body.hands import Hands

HANDS: dict[float, OneHand] = {1.0: "LEFT_HAND", -1.0: "RIGHT_HAND"}
MEETING, APART = 1.75, (1.2, 2.1)  # arm lengths between two who pass a thing: at best, least and most
OFFERED_FROM, VISITOR_WITHIN = 1.3, 2.2  # metres from the visitor
OFFER_SECONDS = 2.0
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


def walk_to(stand: Stand) -> Locomotion:
    return Locomotion("{:.4f} {:.4f} {:.4f}".format(*stand.feet), yaw=stand.yaw)


def side_of(hand: str | None) -> float | None:
    return {name: side for side, name in HANDS.items()}.get(hand)  # type: ignore[arg-type]


def cannot(message: str) -> Refusal:
    return Refusal(Failure.CANNOT_CREATE_BEHAVIOR, message)


class Fetching:
    def __init__(self, hands: "Hands", skeleton: Skeleton, surroundings: Surroundings, props: Props) -> None:
        self._hands, self._skeleton, self._surroundings, self._props = hands, skeleton, surroundings, props
        self._stand: Stand | None = None  # where the behaviours planned in this instant leave him
        self._holds: dict[float, PropState | None] = {}  # and what they leave in his hands
        self._laid: dict[PropState, Point] = {}
        self._coming: dict[float, PropState] = {}  # that earlier plans may yet bring

    def step(self) -> None:
        if self._stand or self._holds:
            self._stand, self._holds, self._laid = None, {}, {}

    def arrived(self, side: float) -> None:
        self._coming.pop(side, None)

    def expect_walk(self, walk: Locomotion, here: Stand) -> None:
        start = (self._stand or here).feet
        if self._props.all and (goal := self._surroundings.place(walk.target)):
            yaw, short = yaw_towards(start, goal), min(walk.proximity or 0.0, flat_distance(start, goal))
            feet = moved(goal, yaw, -short)
            self._stand = Stand(self._surroundings.ground.nearest(feet) or feet, yaw)

    def with_free_hand(self, action: Gesture | Pointing) -> Gesture | Pointing:
        """One that names no hand leaves alone the one that holds something; a blow is struck with that."""
        full = [side for side in HANDS if self._expected(side)]
        if action.hand or len(full) != 1:
            return action
        blow = isinstance(action, Gesture) and action.lexeme in STRIKES
        return replace(action, hand=HANDS[full[0] if blow else -full[0]])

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
                walking = 2.0 + self._surroundings.ground.distance(start.feet, job.stand.feet, 100.0)
            walking = WALK_MARGIN[0] * walking + WALK_MARGIN[1]
        if action.kind == "HAND_OVER" and job.prop and (other := self._props.hands.get(action.target or "")):
            if (side := other.fetching.free_side(ahead=True)) is None:
                return hands_full(other.name)
            other.fetching.expect(side, job.prop)
        claims = {ARMS[job.side], *(["legs"] if job.steps else [])}
        if action.kind == "STRIKE" and (work := self._expected(-job.side)) and work.shape.work:
            claims.add(ARMS[-job.side])
        phases = self._phases(action, job, walking, base)
        self._note(action, job)
        action = replace(action, hand=HANDS[job.side], prop=job.prop and job.prop.name)
        return Timing(action, STROKED, phases, frozenset(claims))

    def expect(self, side: float, prop: PropState) -> None:
        self._holds[side] = self._coming[side] = prop

    def free_side(self, *, ahead: bool, first: float = -1.0) -> float | None:
        has = self._expected if ahead else self._hands.holding
        return next((side for side in (first, -first) if not has(side)), None)

    def job(self, action: Handling, start: Stand, base: Frame, *, ahead: bool) -> Job | Refusal:
        """As things are; or, looking `ahead`, as the plans so far will leave them."""
        found = self._hand_and_prop(action, start, ahead)
        if isinstance(found, Refusal):
            return found
        side, prop = found
        skeleton, surroundings = self._skeleton, self._surroundings
        if action.kind == "HAND_OVER":
            return self._meeting(action.target or "", side, prop, start)
        if action.kind == "GRASP" and prop:
            if self._has(side, ahead) is prop:
                return Job(side, prop, start.feet, start, False)
            goal = self._laid.get(prop) or self.grip_point(prop, action.grip)
        elif action.target is None:
            forward, out = (skeleton.arm * lengths for lengths in BEST["low"])
            goal = self.surface(moved(start.feet, start.yaw, forward + 0.04, side * (out + 0.04)), math.inf)
        elif action.kind == "TOUCH" and (touched := self._props.all.get(action.target)):
            goal = self.grip_point(touched, action.grip)
        elif point := surroundings.sight(action.target):
            goal = point if action.kind == "TOUCH" else self.surface(point)
        else:
            return unknown_target(action.target)
        blow, held_at = action.kind == "STRIKE", goal
        if action.kind == "PUT_DOWN" and prop:
            held_at = (
                goal[0],
                goal[1] + prop.shape.grip.prop_from_grip.position[1] - prop.shape.base[1],
                goal[2],
            )
        if action.target is None is not prop and action.kind == "PUT_DOWN":
            return Job(side, prop, goal, start, False)
        if suits(skeleton, start, base, side, held_at, blow=blow):
            return Job(side, prop, goal, start, False)
        stand = stand_for(skeleton, surroundings.ground, start.feet, side, held_at, blow=blow)
        return Job(side, prop, goal, stand, True) if stand else _out_of_reach(action)

    def grip_point(self, prop: PropState, name: str | None) -> Point:
        grip = prop.shape.grips.get((name or "").casefold(), prop.shape.grip)
        return prop.pose(self._hands.time).apply(grip.prop_from_grip.position)

    def surface(self, point: Point, within: float = ON_THE_GROUND) -> Point:
        floor = self._surroundings.ground.height(point)
        return (point[0], floor, point[2]) if floor is not None and point[1] - floor < within else point

    def _has(self, side: float, ahead: bool) -> PropState | None:
        return self._expected(side) if ahead else self._hands.holding(side)

    def _expected(self, side: float) -> PropState | None:
        return self._holds.get(side, self._hands.holding(side) or self._hands.fetches(side))

    def _hand_and_prop(
        self, action: Handling, start: Stand, ahead: bool
    ) -> tuple[float, PropState | None] | Refusal:
        name, asked = self._hands.name, side_of(action.hand)
        prop = self._props.all.get(action.prop or "")
        if action.prop and not prop:
            message = f'there is no prop "{action.prop[:80]}". {suggest(action.prop, self._props.all)}'
            return Refusal(Failure.NO_SUCH_TARGET, message)
        sides = [asked] if asked else [-1.0, 1.0]
        full = [(side, held) for side in sides if (held := self._has(side, ahead))]
        if action.kind in ("PUT_DOWN", "HAND_OVER"):
            full += [(side, self._coming[side]) for side in sides if ahead and side in self._coming]
            found = next((each for each in full if prop in (None, each[1])), None)
            what = f'does not hold "{prop.name}"' if prop else "holds nothing"
            return found or cannot(
                f'"{name}" {what}{" in that hand" if asked else ""}. Have him grasp it first.'
            )
        if action.kind == "STRIKE":
            tools = (each for each in full if not each[1].shape.work)
            return next(tools, None) or (sides[0], self._has(sides[0], ahead))
        wanted = prop or self._props.all.get(action.target or "")
        if wanted and action.grip and action.grip.casefold() not in wanted.shape.grips:
            return cannot(
                f'"{wanted.name}" has no grip "{action.grip[:80]}". {suggest(action.grip, wanted.shape.grips)}'
            )
        if prop and (own := next((each for each in full if each[1] is prop), None)):
            return own
        if prop and not prop.present:
            return Refusal(
                Failure.NO_SUCH_TARGET, f'"{prop.name}" is off stage. Create "{prop.declared.holder}" first.'
            )
        if prop and prop.holder and not ahead:
            return cannot(f'"{prop.holder.name}" holds "{prop.name}". Have him hand it over, or put it down.')
        point = self._surroundings.sight(action.prop or action.target or "") or start.feet
        on_left = (
            flat_distance(start.feet, point) < 1
            and wrap_angle(yaw_towards(start.feet, point) - start.yaw) > 0.3
        )
        first = prop.declared.side if prop and prop.declared.holder == name else 1.0 if on_left else -1.0
        side = asked or self.free_side(ahead=ahead, first=first)
        if side is None or self._has(side, ahead):
            return hands_full(name, "that hand" if asked else "both hands")
        return side, prop

    def _meeting(self, target: str, side: float, prop: PropState | None, start: Stand) -> Job | Refusal:
        feet, eyes = self._surroundings.people().get(target), self._surroundings.sight(target)
        if feet is None or eyes is None or target == self._hands.name:
            return cannot(
                f'"{target[:80]}" can take nothing from him. Name another character, or the visitor.'
            )
        arm, yaw, away = self._skeleton.arm, yaw_towards(start.feet, feet), flat_distance(start.feet, feet)
        taken = target in self._props.hands
        near = APART[0] * arm < away < APART[1] * arm if taken else away < VISITOR_WITHIN
        stand = Stand(start.feet, yaw) if abs(wrap_angle(yaw - start.yaw)) > 0.5 else start
        if not near:
            spot = moved(feet, yaw, -(MEETING * arm if taken else OFFERED_FROM))
            spot = self._surroundings.ground.nearest(spot, 0.8) or spot
            stand = Stand(spot, yaw_towards(spot, feet))
        away, shoulder = flat_distance(stand.feet, feet), stand.feet[1] + self._skeleton.shoulder[1]
        x, _, z = moved(
            stand.feet, yaw_towards(stand.feet, feet), min(away / 2, arm), 0.0 if taken else 0.1 * side
        )
        height = (shoulder + eyes[1] - 0.2) / 2 - 0.55 * arm if taken else shoulder - 0.4 * arm
        return Job(side, prop, (x, height, z), stand, stand != start)

    def _phases(self, action: Handling, job: Job, walking: float, base: Frame) -> tuple[Phase, ...]:
        if action.kind == "GRASP" and self._expected(job.side) is job.prop:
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
            self.expect(job.side, job.prop)
        elif job.prop and (action.kind == "PUT_DOWN" or action.target in self._props.hands):
            self._holds[job.side] = None
            self._laid[job.prop] = job.goal


def hands_full(name: str, which: str = "both hands") -> Refusal:
    return cannot(f'"{name}" has {which} full. Have him put something down first.')


def _out_of_reach(action: Handling) -> Refusal:
    what = action.prop if action.kind == "GRASP" else action.target
    message = (
        f'"{what}" is out of reach from any ground that he can walk to. Move it lower, or nearer to that.'
    )
    return Refusal(Failure.IMPOSSIBLE_TO_SCHEDULE, message)
