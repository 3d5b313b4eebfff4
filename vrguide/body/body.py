"""A character's body: it plans BML behaviours, performs them tick by tick, and gives a pose for any frame.

`step` makes every decision and draws every random number. `pose` only reads, so it may be left out.
"""

import math
from collections.abc import Collection, Sequence

import numpy as np

from vrguide.bml.actions import BodyAction, Locomotion, Posture
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body.animation.player import Player
from vrguide.body.bearing import UPRIGHT, Bearing
from vrguide.body.curves import clamp
from vrguide.body.demeanour import Demeanour
from vrguide.body.eyeline import Eyeline
from vrguide.body.focus import OVERHEAD
from vrguide.body.forethought import Forethought
from vrguide.body.hands import Hands
from vrguide.body.idle import Idle
from vrguide.body.legs import TICK, Footfall
from vrguide.body.locomotion import Walker
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.performance import Performance
from vrguide.body.planning import ArmPlanner
from vrguide.body.pointing import pointing_turn
from vrguide.body.posing import Posing
from vrguide.body.props import Props
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import Stand
from vrguide.body.surroundings import Surroundings
from vrguide.space import Floats, Point, as_point, flat_distance, wrap_angle, yaw_towards

LONGEST_TICK = 0.05  # seconds: the springs take no more of a longer one
LONGEST_STINT = 6  # ticks. Feet, postures, reaches and the start of every behaviour stay exact in any stint
_TICKS_AT_ONCE = 3  # that a step may cover in the longest stint: as many as fit in `LONGEST_TICK`
STRAIGHT_ON = math.radians(3)  # a step that turns him further needs his attention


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
        self.name, self._idle_amount = name, idle
        self.position, self.yaw = as_point(position), float(yaw)
        motion = motion or standard_motion()
        repertoire = motion.repertoire
        self._walker = Walker(name, skeleton, self.position, self.yaw, surroundings)
        self._demeanour = Demeanour(name, self.yaw, surroundings, random, motion.faces)
        self._performance = Performance(skeleton, repertoire, surroundings, random)
        self._bearing = Bearing(skeleton, surroundings, motion.postures)
        self._idle = Idle(random, idle)
        self._player = Player(skeleton, self._walker, surroundings)
        self.gives_way = idle > 0  # he steps aside, unasked, for someone who walks into him
        self.stint = 1  # ticks from one step of his gaze, face and gestures to the next, up to LONGEST_STINT
        self.calm_stint = 1  # a multiple of that, while what he looks at hardly moves
        self._ticks = sum(map(ord, name))  # so that a crowd's stints do not end together
        self._time = self._unattended = 0.0
        self._calm = False
        self.needs_step_at = -math.inf  # earlier steps may be left out, unless his cues have changed
        self._told: list[Cue] = []
        self._cues: list[Cue] = []  # those, and the errands that they need
        # What the last full step found, which holds until that time unless he is told or plans something.
        self._steady_until = -math.inf
        self._posture, self._delay, self._at_ease = UPRIGHT, 0.0, True
        self._heading = self.yaw  # never wrapped
        self._eyeline = Eyeline(skeleton)
        self._eyes: Point | None = None  # once asked for
        self.hands = Hands(name, skeleton, surroundings, props or Props({}, {}), self._bones_at)
        parts = self._bearing, self._idle, self._demeanour, self._performance, self.hands, self._player
        self._posing = Posing(skeleton, repertoire, self._walker, *parts)
        parts_that_plan = self._walker, self._bearing, self._demeanour, self.hands, self._player
        arms = ArmPlanner(repertoire, random)
        self._forethought = Forethought(skeleton.turns_eyes, surroundings, arms, *parts_that_plan)
        self.step(0.0, [])

    @property
    def eyes(self) -> Point:
        """Between the eyes, within a few centimetres."""
        if self._eyes is None:
            self._eyes = self._find_eyes()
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

    def beats(self, lexemes: Collection[str], since: float, until: float) -> list[tuple[str, float, float]]:
        """The lexeme, side and time of each stroke that one of those gestures has made meanwhile."""
        return self._performance.beats(lexemes, since, until)

    def joint(self, name: str) -> Point | None:
        """Where a VRM bone begins. Pointing is left out, so that two can point at each other's hands."""
        return self._posing.joint(self._time, name)

    def place(self, position: Point, yaw: float) -> None:
        """Puts him there at once. A walk ends; everything else goes on."""
        self.position, self.yaw, self._eyes = as_point(position), wrap_angle(yaw), None
        self._calm, self._ticks = False, -1  # his head turns with him at the next step
        self._steady_until = self.needs_step_at = -math.inf
        self._posing.forget()
        self._walker.place(self._time, self.position, self.yaw)
        self._bearing.settle(self._walker.legs)
        self._player.place(self._time, self.position, self.yaw)

    def plan(self, action: BodyAction) -> Timing | Refusal:
        """How the action would be performed if it began now."""
        self._steady_until = self.needs_step_at = -math.inf
        return self._forethought.plan(
            action, self._time, Stand(self.position, self.yaw), self.eyes, self._cues
        )

    def step(self, time: float, cues: Sequence[Cue]) -> None:
        """Advances to `time`. `cues` have begun and not ended; one that goes early was interrupted."""
        elapsed = time - self._time if time < self._time + LONGEST_TICK else LONGEST_TICK
        self._time, self._eyes, hands = time, None, self.hands
        self._ticks += (ticks := 1 if elapsed < 1.5 * TICK else round(elapsed / TICK))
        self._unattended += elapsed
        attends = self._ticks % (self.calm_stint if self._calm else self.stint) < ticks
        if time < self._steady_until and time < hands.steady_until and cues == self._told:
            self._step_steadily(time, attends=attends)
        else:
            self._step_fully(time, elapsed, cues, attends=attends)
        self._posing.forget()
        if hands.step(time, self.position, self.yaw, self._posture.frame):
            # Another may yet move an unsteady reach's clock. It must not matter when they are asked for.
            self._eyes = None if time < hands.steady_until else self._find_eyes()
        self.needs_step_at = time
        if self.stint == LONGEST_STINT:
            pause = (_TICKS_AT_ONCE - self._ticks % _TICKS_AT_ONCE - 0.5) * TICK
            self.needs_step_at = min(time + pause, self._walker.due, self._steady_until, hands.steady_until)

    def arrival(self, cue: Cue) -> float:
        """When a walk will end; no later than the last step's time once it has."""
        return self._walker.arrival(self._time, cue)

    def pose(self, time: float, *, face: bool = True) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`, for a time up to `LONGEST_TICK` after the last step.

        Without a `face` his eyes are straight and the weights are those at rest, which must not be changed.
        """
        return self._posing.drawn(min(time, self._time + LONGEST_TICK), self.position[1], face=face)

    def humanoid(self, time: float = 0.0) -> tuple[dict[str, list[float]], dict[str, float]]:
        """Each VRM bone's position and rotation, and the ARKit weights in use: at the last step, or since."""
        return self._posing.humanoid(clamp(time, self._time, self._time + LONGEST_TICK))

    def _step_steadily(self, time: float, *, attends: bool) -> None:
        """All that `_step_fully` comes to in most ticks: nothing begins or ends, and his posture holds."""
        walker, self._bearing.time = self._walker, time
        if stride := walker.legs.stride:
            self.position, self._heading = stride.root(time)
            self.yaw = wrap_angle(self._heading)
        if attends:
            self._steady_until = self._bearing.steady_until
            self._attend(time, may_turn=self._at_ease and not walker.walk)
        if time >= walker.due:
            self._step_legs(time)

    def _step_fully(self, time: float, elapsed: float, cues: Sequence[Cue], *, attends: bool) -> None:
        walker, bearing, hands, player = self._walker, self._bearing, self.hands, self._player
        self._forethought.forget()
        self._told, cues = list(cues), list(hands.follow(time, cues))
        if changed := cues != self._cues:
            self._follow(cues)
        if clips := bool(player.playing):
            player.step(time, elapsed, cues)
        legs, delay = walker.legs, 0.0
        self.position, self._heading = legs.root(time)
        if clips:
            self.position, delay = player.position(self.position), player.seconds_to_step(time)
        self.yaw, self._posture, self._eyes = wrap_angle(self._heading), bearing.attitude(time), None
        if changed or attends:
            self._attend(time, may_turn=bearing.standing and not (walker.walk or delay or hands.busy))
        if turn := bearing.step(time, legs, not bearing.plain and walker.busy):
            walker.facing = legs.heading + turn
        self._at_ease = bearing.standing and not (clips or hands.busy)
        self._delay = max(bearing.seconds_to_step(legs), delay)
        self._step_legs(time)
        holds = not clips and bearing.attitude(time) is self._posture
        self._steady_until = bearing.steady_until if holds else -math.inf

    def _step_legs(self, time: float) -> None:
        self._walker.legs.rough = self.stint == LONGEST_STINT
        self._walker.step(time, self._delay, free=self.gives_way and self._at_ease)
        self._calm = self._calm and abs(self._walker.legs.heading - self._heading) < STRAIGHT_ON

    def _attend(self, time: float, *, may_turn: bool) -> None:
        """Steps gestures, gaze and face. They go on smoothly from here, so a distant body seldom needs it."""
        walk, legs, demeanour = self._walker.walk, self._walker.legs, self._demeanour
        elapsed, self._unattended, yaw = self._unattended, 0.0, self._heading
        stirs = self._performance.step(time, elapsed, walk is not None, demeanour.speaking)
        stirs |= demeanour.step(
            time, elapsed, self.eyes, yaw, walk, legs.stride is not None, self._idle_amount
        )
        self._eyes, self._calm = None, not stirs and abs(legs.heading - yaw) < STRAIGHT_ON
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
        facing = walker.facing + self._demeanour.turn(walker.facing, bool(pointing))
        for arm in pointing[-1:]:
            if flat_distance(self.position, arm.target) > OVERHEAD:
                azimuth = wrap_angle(yaw_towards(self.position, arm.target) - facing)
                facing += pointing_turn(azimuth, arm.side)
        if facing != walker.facing:
            walker.facing, self._steady_until = facing, -math.inf

    def _find_eyes(self) -> Point:
        attitude = self.hands.stooped(self._time, self._posture)
        return self._eyeline.at(self.position, self.yaw, self._demeanour.direction[0], attitude)

    def _bones_at(self, time: float) -> Floats:
        return self._posing.bones_at(min(time, self._time + LONGEST_TICK))
