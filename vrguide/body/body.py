"""A character's body: it plans BML behaviours, performs them tick by tick, and gives a pose for any frame.

`step` makes every decision and draws every random number. `pose` only reads, so it may be left out.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from vrguide.bml.actions import Animation, BodyAction, Gaze, Gesture, Handling, Locomotion, Pointing, Posture
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body.animation.player import Player
from vrguide.body.bearing import UPRIGHT, Bearing
from vrguide.body.demeanour import Demeanour
from vrguide.body.focus import OVERHEAD
from vrguide.body.hands import Hands
from vrguide.body.idle import Idle
from vrguide.body.legs import Footfall
from vrguide.body.locomotion import Walker
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.performance import Performance
from vrguide.body.planning import ArmPlanner
from vrguide.body.pointing import pointing_turn
from vrguide.body.posing import Posing
from vrguide.body.postures import Frame
from vrguide.body.props import Props
from vrguide.body.refusals import unknown_target
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import Stand
from vrguide.body.surroundings import Surroundings
from vrguide.body.trunk import between_the_eyes
from vrguide.space import Floats, Point, as_point, flat_distance, wrap_angle, yaw_towards

LONGEST_TICK = 0.05  # seconds: the springs take no more of a longer one
LONGEST_STINT = 6  # ticks. Feet, postures, reaches and the start of every behaviour stay exact in any stint
_STANDING = UPRIGHT.frame


class Body:
    def __init__(
        self,
        name: str,
        skeleton: Skeleton,
        position: Point,
        yaw: float,
        surroundings: Surroundings,
        random: np.random.Generator,
        idle: float = 1.0,
        motion: Motion | None = None,
        props: Props | None = None,
    ) -> None:
        """`idle`, from 0 to 1, scales every movement that no behaviour asks for."""
        self.name, self._skeleton, self._surroundings, self._idle_amount = name, skeleton, surroundings, idle
        self.position, self.yaw = as_point(position), float(yaw)
        motion = motion or standard_motion()
        repertoire = motion.repertoire
        self._walker = Walker(name, skeleton, self.position, self.yaw, surroundings)
        self._demeanour = Demeanour(name, self.yaw, surroundings, random, motion.faces)
        self._performance = Performance(skeleton, repertoire, surroundings, random)
        self._planner = ArmPlanner(repertoire, random)
        self._bearing = Bearing(skeleton, surroundings, motion.postures)
        self._attitude, self._idle = UPRIGHT, Idle(random, idle)
        self._player = Player(skeleton, self._walker, surroundings)
        self.gives_way = idle > 0  # he steps aside, unasked, for someone who walks into him
        self.stint = 1  # ticks from one step of his gaze, face and gestures to the next, up to LONGEST_STINT
        self._ticks = sum(map(ord, name))  # so that a crowd's stints do not end together
        self._time = self._unattended = 0.0
        self._simple = False  # he is upright, plays no clip, and has planned nothing since the last step
        self._eyes: Point | None = None  # once asked for
        self._cues: list[Cue] = []
        self.hands = Hands(name, skeleton, surroundings, props or Props({}, {}), self._bones_at)
        parts = self._bearing, self._idle, self._demeanour, self._performance, self.hands, self._player
        self._posing = Posing(skeleton, repertoire, self._walker, *parts)
        self.step(0.0, [])

    @property
    def eyes(self) -> Point:
        """Between the eyes, within a few centimetres."""
        if self._eyes is None:
            head_yaw = self._demeanour.direction[0]
            self._eyes = between_the_eyes(self._skeleton, self.position, self.yaw, head_yaw, self._attitude)
        return self._player.eyes(self._eyes) if self._player.playing else self._eyes

    @property
    def walking(self) -> bool:
        return self._walker.walk is not None

    @property
    def facing(self) -> Point:
        """The head's direction, without its nods and shakes."""
        yaw, elevation = self._demeanour.direction
        return math.sin(yaw) * math.cos(elevation), math.sin(elevation), math.cos(yaw) * math.cos(elevation)

    @property
    def rests_on(self) -> str | None:
        """The target that his gaze returns to."""
        return self._demeanour.rest_target()

    @property
    def posed(self) -> bool:
        return not self._bearing.plain

    @property
    def footfall(self) -> Footfall | None:
        return self._walker.legs.footfall

    @property
    def gesturing(self) -> bool:
        return self._performance.under_way

    def beats(self, since: float, until: float) -> list[tuple[str, float, float]]:
        """The lexeme, side and time of each stroke that a gesture has made meanwhile."""
        return self._performance.beats(since, until)

    def joint(self, name: str) -> Point | None:
        """Where a VRM bone begins. Pointing is left out, so that two can point at each other's hands."""
        return self._posing.joint(self._time, name)

    def place(self, position: Point, yaw: float) -> None:
        """Puts him there at once. A walk ends; everything else goes on."""
        self.position, self.yaw, self._eyes = as_point(position), wrap_angle(yaw), None
        self._ticks = -1  # his head turns with him at the next step
        self._posing.forget()
        self._walker.place(self._time, self.position, self.yaw)
        self._bearing.settle(self._walker.legs)
        self._player.place(self._time, self.position, self.yaw)

    def plan(self, action: BodyAction) -> Timing | Refusal:
        """How the action would be performed if it began now."""
        bearing, legs, self._simple = self._bearing, self._walker.legs, False
        here, fetching = Stand(self.position, self.yaw), self.hands.fetching
        match action:
            case Handling():
                walk = partial(self._walker.plan, delay=bearing.seconds_to_step(legs, planned=True))
                return fetching.plan(action, here, bearing.attitude(self._time).frame, walk)
            case Locomotion():
                fetching.expect_walk(action, here)
                self._demeanour.gaze_planner.foresee(action, self.eyes, self.position, self.yaw)
                return self._walker.plan(action, bearing.seconds_to_step(legs, planned=True))
            case Posture():
                return bearing.plan(action, legs)
            case Pointing():
                return self._plan_pointing(self.hands.choice.with_free_hand(action))
            case Animation() if self._player.has(action):
                return self._player.plan(action)
            case Gesture() | Animation():
                playing = [cue for cue in self._cues if cue.times.get("relax", 0.0) > self._time]
                posed = list(filter(bearing.holds_arm, (1.0, -1.0)))
                return self._planner.gesture(action, playing, posed, self.hands.choice.full_sides())
            case Gaze(priority_joint=None | "EYES") if not self._skeleton.turns_eyes:
                action = replace(action, priority_joint="HEAD")
                return self._demeanour.plan(self._time, action, self.eyes, self.yaw)
            case _:
                return self._demeanour.plan(self._time, action, self.eyes, self.yaw)

    def step(self, time: float, cues: Sequence[Cue]) -> None:
        """Advances to `time`. `cues` have begun and not ended; one that goes early was interrupted."""
        elapsed, self._time = min(time - self._time, LONGEST_TICK), time
        self._ticks += 1
        self._unattended += elapsed
        if self._simple and cues == self._cues and self.hands.idle:
            frame = self._step_simply(time)
        else:
            frame = self._step_fully(time, elapsed, cues)
        self._posing.forget()
        self.hands.step(time, self.position, self.yaw, frame)

    def arrival(self, cue: Cue) -> float:
        """When a walk will end; no later than the last step's time once it has."""
        return self._walker.arrival(self._time, cue)

    def pose(self, time: float) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`, for a time up to one tick after the last step."""
        return self._posing.drawn(min(time, self._time + LONGEST_TICK), self.position[1])

    def humanoid(self) -> tuple[dict[str, list[float]], dict[str, float]]:
        """At the last step: each VRM bone's position and rotation, and the ARKit weights in use."""
        return self._posing.humanoid(self._time)

    def _plan_pointing(self, action: Pointing) -> Timing | Refusal:
        target = self._surroundings.sight(action.target)
        if target is None:
            return unknown_target(action.target)
        direction = yaw_towards(self.position, target)
        listener = None if self._walker.walk else self._demeanour.rest_point()
        ahead = yaw_towards(self.position, listener) if listener else self.yaw
        azimuth = wrap_angle(direction - self.yaw) if self._bearing.standing else None
        return self._planner.pointing(action, azimuth, wrap_angle(direction - ahead))

    def _step_simply(self, time: float) -> Frame:
        """All that `_step_fully` comes to in most ticks: he is upright, and nothing has begun or ended."""
        walker = self._walker
        self.position, yaw = walker.legs.root(time)
        self.yaw, self._eyes = wrap_angle(yaw), None
        if not self._ticks % self.stint:
            self._attend(time, yaw, may_turn=not walker.walk)
        self._bearing.step(time, walker.legs, False)
        walker.step(time, 0.0, free=self.gives_way)
        return _STANDING

    def _step_fully(self, time: float, elapsed: float, cues: Sequence[Cue]) -> Frame:
        """Gives his posture, without the stoop for a reach."""
        walker, bearing, hands, player = self._walker, self._bearing, self.hands, self._player
        self._planner.step()
        self._demeanour.gaze_planner.forget()
        cues = list(hands.follow(time, cues))
        if changed := cues != self._cues:
            self._follow(cues)
        if clips := bool(player.playing):
            player.step(time, elapsed, cues)
        legs, delay = walker.legs, 0.0
        self.position, yaw = legs.root(time)
        if clips:
            self.position, delay = player.position(self.position), player.seconds_to_step(time)
        posture = bearing.attitude(time)
        self.yaw, self._attitude, self._eyes = wrap_angle(yaw), hands.stooped(time, posture), None
        if changed or not self._ticks % self.stint:
            self._attend(time, yaw, may_turn=bearing.standing and not (walker.walk or delay or hands.busy))
        if turn := bearing.step(time, legs, not bearing.plain and walker.busy):
            walker.facing = legs.heading + turn
        free = self.gives_way and bearing.standing and not (clips or hands.busy)
        walker.step(time, max(bearing.seconds_to_step(legs), delay), free=free)
        self._simple = self._attitude is UPRIGHT and bearing.plain and not clips
        return posture.frame

    def _attend(self, time: float, yaw: float, *, may_turn: bool) -> None:
        """Steps gestures, gaze and face. They go on smoothly from here, so a distant body seldom needs it."""
        walk, stepping, demeanour = self._walker.walk, self._walker.legs.stride is not None, self._demeanour
        elapsed, self._unattended = self._unattended, 0.0
        self._performance.step(time, elapsed, walk is not None, demeanour.speaking)
        demeanour.step(time, elapsed, self.eyes, yaw, walk, stepping, self._idle_amount)
        self._eyes = None
        if may_turn:
            self._turn_feet()
        self._idle.step(time)

    def _follow(self, cues: list[Cue]) -> None:
        before, self._cues = self._cues, cues
        new = [cue for cue in cues if cue not in before]
        afoot = self._player.follow(self._time, new, cues, lambda: self._posing.solve(self._time)[0])
        if afoot or any(isinstance(cue.action, Locomotion) for cue in new):
            self._bearing.get_up()  # first: a stance that begins with the walk is taken on arrival
        for cue in new:
            if isinstance(cue.action, Locomotion):
                self._walker.begin(
                    self._time, cue, cue.action, self._bearing.seconds_to_step(self._walker.legs)
                )
            elif isinstance(cue.action, Posture):
                self._bearing.begin(cue, cue.action)
            else:
                self._demeanour.begin(self._time, cue)
                self._performance.begin(self._time, cue)
        for cue in before:
            if cue not in cues:
                self._walker.end(cue)
                self._bearing.end(cue)
                self._demeanour.end(self._time, cue)
                self._performance.end(self._time, cue)

    def _turn_feet(self) -> None:
        """A pointing arm has the last word."""
        walker, pointing = self._walker, self._performance.pointing(self._time)
        walker.facing += self._demeanour.turn(walker.facing, bool(pointing))
        for arm in pointing[-1:]:
            if flat_distance(self.position, arm.target) > OVERHEAD:
                azimuth = wrap_angle(yaw_towards(self.position, arm.target) - walker.facing)
                walker.facing += pointing_turn(azimuth, arm.side)

    def _bones_at(self, time: float) -> Floats:
        return self._posing.bones_at(min(time, self._time + LONGEST_TICK))
