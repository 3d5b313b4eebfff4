"""The reaches by which what a body holds changes. They lie over all else that the arms do."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from vrguide.bml.actions import Handling, Locomotion
from vrguide.bml.timing import Cue, Failure, Refusal
from vrguide.body import aims
from vrguide.body.bearing import Attitude
from vrguide.body.errands import Errands, coordinates, walk_to
from vrguide.body.fetching import Fetching, Job
from vrguide.body.grips import FINGERS, Grip
from vrguide.body.hand_choice import HandChoice, cannot, hands_full
from vrguide.body.holder import Holder
from vrguide.body.holding import Hold
from vrguide.body.postures import Frame
from vrguide.body.props import Props, PropState
from vrguide.body.reaching import RISE, RISE_FOR_SQUAT, Pace, Purpose, Reaching
from vrguide.body.rotations import add
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import HAND, Stand, stoop_for, stooped
from vrguide.body.surroundings import Surroundings
from vrguide.space import ORIGIN, Floats, Point, Pose, wrap_angle, yaw_towards

MISS = 0.06  # metres by which a hand may be off at the stroke
HEAD_FOLLOWS = 0.45  # share of a stoop's lean
BARE = Grip(Pose(), 0.008)


class Hands(Holder):
    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        surroundings: Surroundings,
        props: Props,
        solved: Callable[[float], Floats],
    ) -> None:
        super().__init__(skeleton, solved)
        self.name, self.time = name, 0.0
        self.choice = HandChoice(self, surroundings, props)
        self.fetching = Fetching(self, skeleton, surroundings, props)
        self.mishaps: list[tuple[Cue, Refusal]] = []  # for the realizer to report
        self._skeleton, self._props = skeleton, props
        self._reaches: list[Reaching] = []  # in the order they began
        self._paces: dict[Cue, Pace] = {}  # of his own cues that play
        self._errands = Errands()
        self.steady_until = math.inf  # until then `follow` has nothing to do, unless the cues change
        self._feet, self._yaw, self._base, self._walking = ORIGIN, 0.0, Frame(), False

    @property
    def busy(self) -> bool:
        return bool(self._reaches)

    @property
    def _stand(self) -> Stand:
        return Stand(self._feet, self._yaw)

    @property
    def empty(self) -> bool:
        """They neither hold anything nor reach for it."""
        return not (self._holds or self._reaches)

    def fetches(self, side: float) -> PropState | None:
        """What that hand is on its way to take."""
        taking = (
            r for r in self._reaches if r.purpose == "take" and not r.done and r.pace.halted == math.inf
        )
        return next((reach.prop for reach in taking if reach.fist.side == side), None)

    def have(self, prop: PropState) -> None:
        """At once, as it was declared."""
        side = prop.declared.side
        self._holds[side], prop.holder = Hold(prop, self._fists[side], prop.shape.grip), self

    def stop(self, time: float) -> None:
        self.steady_until = -math.inf
        for pace in self._paces.values():
            pace.halt(time)

    def follow(self, time: float, cues: Sequence[Cue]) -> Sequence[Cue]:
        """Begins and ends his handlings. Gives the cues with the steps and glances that those need."""
        self.time = time
        self.fetching.step()
        self._walking = any(isinstance(cue.action, Locomotion) for cue in cues)
        for cue in [cue for cue in self._paces if cue not in cues]:
            self._paces.pop(cue).halt(time)
        for cue in cues:
            if isinstance(cue.action, Handling) and cue not in self._paces:
                self._paces[cue] = Pace(cue)
                self._begin(self._paces[cue], cue.action)
        self.steady_until = -math.inf if self._reaches else self._errands.next_change(time)
        return self._errands.added_to(time, cues)

    def step(self, time: float, feet: Point, yaw: float, base: Frame) -> bool:
        """After the rest of the body. `base` is his posture. Says whether a reach may have bent him."""
        before = self._feet, self._yaw, self._base
        self.time, self._feet, self._yaw, self._base = time, feet, yaw, base
        if not self._reaches:
            return False
        steady = time < self.steady_until and before == (feet, yaw, base)
        for pace in self._paces.values():
            steady = steady and pace.steady
        if not steady:
            self._step_reaches(time)
        return True

    def _step_reaches(self, time: float) -> None:
        stand, paces = self._stand, self._paces
        for pace in paces.values():
            pace.follow(under_way=any(reach.aim and reach.pace is pace for reach in self._reaches))
        for reach in self._reaches:
            if reach.aim is None and reach.due(time) and reach.pace.halted == math.inf:
                reach.aim = reach.aiming(stand)
            reach.bend_for(self._skeleton, stand, self._base)
        for reach in self._reaches:
            if reach.pace.cue in paces and reach.strokes(time) > reach.done:
                self._make_contact(reach)
        # One that was cut, or that runs on another's clock, is followed at every tick.
        events = [r.next_event if r.pace.cue in paces and r.pace.steady else -math.inf for r in self._reaches]
        self.steady_until = min(self._errands.next_change(time), *events)
        self._reaches = [reach for reach in self._reaches if not reach.pace.is_over(time)]

    def stooped(self, time: float, attitude: Attitude) -> Attitude:
        if not self._reaches:
            return attitude
        shares = [(reach.stoop, reach.bending(time)) for reach in self._reaches]
        low, lean = max(s.low * share for s, share in shares), max(s.lean * share for s, share in shares)
        if not (low or lean):
            return attitude
        frame, (yaw, pitch, roll), afoot = attitude
        head = yaw, pitch + HEAD_FOLLOWS * lean * lean, roll
        return Attitude(stooped(self._skeleton, frame, low, lean), head, afoot)

    def move_arms(self, time: float, posed: Floats, left: Floats, right: Floats) -> None:
        for reach in self._reaches:
            reach.brace(time, self._skeleton, right if reach.fist.side > 0 else left)
        for side, hold in self._holds.items():
            (left if side > 0 else right)[FINGERS] = hold.fingers
        for reach in self._reaches:
            reach.lay_over(time, posed, self._skeleton, left if reach.fist.side > 0 else right)

    def prop_pose(self, time: float, prop: PropState) -> Pose:
        side = self.side_of(prop)
        goals = [
            (reach.aim.turn, reach.aim.site_from_prop.orientation, reach.pinning(time))
            for reach in self._reaches
            if reach.aim and reach.prop is prop and reach.fist.side == side and reach.purpose != "take"
        ]
        return self._holds[side].pose(time, self._hand(time, side), self._stand.yaw, goals)

    def _begin(self, pace: Pace, action: Handling) -> None:
        job = self.fetching.job(action, self._stand, self._base, ahead=False)
        if isinstance(job, Refusal):
            self._fail(pace, job)
            return
        side, prop, fist = job.side, job.prop, self._fists[job.side]
        self.choice.arrived(side)
        grip = self._holds[side].grip if side in self._holds else BARE
        if job.steps and not self._walking:
            self._errands.walk(self.time, pace, job.walk)
        if action.kind == "TOUCH":
            self._reach(pace, job, "touch", partial(aims.touching, fist, at=job.goal))
        elif action.kind == "STRIKE":
            self._strike(pace, job, grip, action.repetition)
        elif prop and action.kind == "PUT_DOWN":
            self._reach(
                pace, job, "leave", partial(aims.laying, fist, shape=prop.shape, grip=grip, on=job.goal)
            )
        elif prop and action.kind == "HAND_OVER":
            self._offer(pace, job, prop, grip, action.target or "")
            return
        elif prop and not prop.holder:
            grip = prop.shape.grips.get((action.grip or "").casefold(), prop.shape.grip)
            aiming = partial(aims.gripping, fist, site_from_prop=prop.rest, grip=grip, either_way=True)
            self._reach(pace, job, "take", aiming).grip = grip
        else:
            return  # he has it already
        self._errands.glance(self.time, pace, coordinates(job.goal))

    def _reach(self, pace: Pace, job: Job, purpose: Purpose, aiming: Callable[[Stand], aims.Aim]) -> Reaching:
        # The aim is for where he will stand, unless he is on a walk that BML asked for.
        aimed = aiming if self._walking else lambda _: aiming(job.stand)
        reach = Reaching(pace, self._fists[job.side], purpose, job.prop, aimed)
        low = stoop_for(self._skeleton, job.stand, self._base, job.side, job.goal, HAND).low
        reach.rise = RISE + RISE_FOR_SQUAT * low
        reach.planned = None if self._walking else job.stand.feet
        self._reaches.append(reach)
        self.steady_until = -math.inf
        return reach

    def _strike(self, pace: Pace, job: Job, grip: Grip, repetition: int) -> None:
        at, other = job.goal, self._holds.get(-job.side)
        if other and other.prop.shape.work:
            steady = partial(aims.steadying, other.fist, shape=other.prop.shape, grip=other.grip, on=at)
            self._reach(pace, job._replace(side=-job.side, prop=other.prop), "steady", steady)
            at = add(at, aims.UP, 2 * other.prop.shape.work_radius)
        shape = job.prop.shape if job.prop else None
        aiming = partial(aims.striking, self._fists[job.side], shape=shape, grip=grip, at=at)
        self._reach(pace, job, "strike", aiming).repetition = repetition

    def _offer(self, pace: Pace, job: Job, prop: PropState, grip: Grip, to: str) -> None:
        aim = aims.offering(self._fists[job.side], job.stand, prop.shape, grip, job.goal)
        other = self._props.hands.get(to)
        taking = (
            other.accept(pace, job, prop, aim.site_from_prop, aims.beside(prop.shape, grip))
            if other
            else None
        )
        if isinstance(taking, Refusal):
            self._fail(pace, taking)
            return
        self._reach(pace, job, "leave" if taking else "show", lambda _: aim).partner = taking
        self._errands.glance(self.time, pace, to)

    def accept(
        self, pace: Pace, offer: Job, prop: PropState, meeting: Pose, grip: Grip
    ) -> Reaching | Refusal:
        """Turns to the giver, and reaches out on his clock."""
        own = prop.declared.side if prop.declared.holder == self.name else -1.0
        if (side := self.choice.free_side(ahead=False, first=own)) is None:
            return hands_full(self.name)
        self.choice.arrived(side)
        stand = Stand(self._stand.feet, yaw_towards(self._stand.feet, offer.stand.feet))
        if abs(wrap_angle(stand.yaw - self._stand.yaw)) > 0.5 and not self._base.low:
            self._errands.walk(self.time, pace, walk_to(stand))
        aiming = partial(aims.gripping, self._fists[side], site_from_prop=meeting, grip=grip, either_way=True)
        reach = self._reach(pace, Job(side, prop, offer.goal, stand, False), "take", aiming)
        reach.grip = prop.shape.grip
        self._errands.glance(self.time, pace, coordinates(offer.goal))
        return reach

    def _make_contact(self, reach: Reaching) -> None:
        aim, prop, taking = reach.aim, reach.prop, reach.partner
        receiver = (
            next((h for h in self._props.hands.values() if taking in h._reaches), None) if taking else None
        )
        if prop and (prop.holder is not (None if reach.purpose == "take" else self) or not prop.present):
            self._fail(
                reach.pace, cannot(f'"{prop.name}" has gone meanwhile. Let only one handle it at a time.')
            )
        elif not (aim and self._is_on(reach)) or (taking and not (receiver and receiver._is_on(taking))):
            message = "the hand did not get there by the stroke. Leave more time, and keep the way clear."
            self._fail(reach.pace, Refusal(Failure.IMPOSSIBLE_TO_SCHEDULE, message))
        elif prop and taking and receiver:
            receiver._take(taking, prop, self.time)
        elif prop and reach.purpose == "take":
            self._take(reach, prop, self.time)
        elif prop and reach.purpose == "leave":
            prop.lay(aim.site_from_prop, self.time)
            self._props.knocks.append((self.time, aim.site_from_prop.position, "laid"))
        elif reach.purpose == "strike":
            self._land_blow(reach.fist.side, aim.wrist)
        reach.done += reach.pace.halted == math.inf

    def _land_blow(self, side: float, wrist: Point) -> None:
        self._props.knocks.append((self.time, wrist, "tool" if self.holding(side) else "fist"))
        if (other := self._holds.get(-side)) and other.prop.shape.work:
            self._props.blows.append((self.time, other.prop.pose(self.time).apply(other.prop.shape.work)))

    def _is_on(self, reach: Reaching) -> bool:
        aim, side = reach.aim, reach.fist.side
        if aim is None or reach.purpose in ("show", "steady") or (reach.purpose == "strike" and reach.done):
            return aim is not None
        if reach.purpose == "take" and (
            side in self._holds or (reach.prop and self._has_moved(reach.prop, aim))
        ):
            return False
        # With hasty times the hand may be leaving again by this tick.
        slack = self._skeleton.arm * (2 - reach.weight(self.time) - reach.nearness(self.time))
        return math.dist(self._hand(self.time, side).apply(aim.point), aim.at) < MISS + slack

    def _has_moved(self, prop: PropState, aim: aims.Aim) -> bool:
        return not prop.holder and prop.rest != aim.site_from_prop

    def _take(self, reach: Reaching, prop: PropState, time: float) -> None:
        hold, side = Hold(prop, reach.fist, reach.grip or prop.shape.grip), reach.fist.side
        hold.take(prop.pose(time), self._hand(time, side), self._stand.yaw, reach.pace.times[5])
        if prop.holder:
            prop.holder.let_go(prop)
            reach.done = 1
        self._holds[side], prop.holder = hold, self

    def _fail(self, pace: Pace, refusal: Refusal) -> None:
        pace.halt(self.time)
        self.mishaps.append((pace.cue, refusal))
