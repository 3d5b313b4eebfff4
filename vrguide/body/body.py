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
from vrguide.body import arkit, arm_pose, bones, grips, solver
from vrguide.body.animation.player import Player
from vrguide.body.arm_solver import pose_arm_clear
from vrguide.body.arms import HangingArm
from vrguide.body.bearing import UPRIGHT, Bearing
from vrguide.body.bulk import NO_BULK
from vrguide.body.demeanour import Demeanour
from vrguide.body.focus import OVERHEAD
from vrguide.body.gaze import Look
from vrguide.body.hands import Hands
from vrguide.body.idle import Idle
from vrguide.body.legs import Footfall
from vrguide.body.locomotion import Walker
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.performance import Performance
from vrguide.body.planning import ArmPlanner
from vrguide.body.pointing import pointing_turn
from vrguide.body.props import Props
from vrguide.body.refusals import unknown_target
from vrguide.body.skeleton import Skeleton
from vrguide.body.stoop import Stand
from vrguide.body.surroundings import Surroundings
from vrguide.body.trunk import between_the_eyes, carried, gestured, lowered_eyes
from vrguide.space import ORIGIN, Floats, Point, as_point, flat_distance, wrap_angle, yaw_towards

LONGEST_TICK = 0.05  # seconds: the springs take no more of a longer one
LEAST_WEIGHT = 1e-3  # of a face shape that is reported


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
        self._arms = [HangingArm(skeleton, side, repertoire.hands) for side in (1.0, -1.0)]
        self._player = Player(skeleton, self._walker, surroundings)
        self.gives_way = idle > 0  # he steps aside, unasked, for someone who walks into him
        self._time = 0.0
        self._cues: list[Cue] = []
        self._joints: Floats | None = None  # at the last step, once asked for
        self._posed: tuple[float, Floats] | None = None  # the bones last solved since that step, and when
        self.hands = Hands(name, skeleton, surroundings, props or Props({}, {}), self._bones_at)
        self.step(0.0, ())

    @property
    def eyes(self) -> Point:
        """Between the eyes, within a few centimetres."""
        head_yaw = self._demeanour.direction[0]
        eyes = between_the_eyes(self._skeleton, self.position, self.yaw, head_yaw, self._attitude)
        return self._player.eyes(eyes) if self._player.playing else eyes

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

    def beats(self, since: float, until: float) -> list[tuple[str, float, float]]:
        """The lexeme, side and time of each stroke that a gesture has made meanwhile."""
        return self._performance.beats(since, until)

    def joint(self, name: str) -> Point | None:
        """Where a VRM bone begins. Pointing is left out, so that two can point at each other's hands."""
        if name not in bones.NAMES:
            return None
        if self._joints is None:
            self._joints = self._solve_bones(self._time, self._demeanour.look(self._time), pointing=False)[0]
        return as_point(self._joints[bones.NAMES.index(name), :3])

    def place(self, position: Point, yaw: float) -> None:
        """Puts him there at once. A walk ends; everything else goes on."""
        self.position, self.yaw, self._joints = as_point(position), wrap_angle(yaw), None
        self._walker.place(self._time, self.position, self.yaw)
        self._bearing.settle(self._walker.legs)
        self._player.place(self._time, self.position, self.yaw)

    def plan(self, action: BodyAction) -> Timing | Refusal:
        """How the action would be performed if it began now."""
        bearing, legs = self._bearing, self._walker.legs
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
                return self._demeanour.plan(replace(action, priority_joint="HEAD"), self.eyes, self.yaw)
            case _:
                return self._demeanour.plan(action, self.eyes, self.yaw)

    def step(self, time: float, cues: Sequence[Cue]) -> None:
        """Advances to `time`. `cues` have begun and not ended; one that goes early was interrupted."""
        elapsed, self._time, self._joints = min(time - self._time, LONGEST_TICK), time, None
        self._planner.step()
        cues = self.hands.follow(time, cues)
        if cues or self._cues:
            self._follow(list(cues))
        if clips := bool(self._player.playing):
            self._player.step(time, elapsed, cues)
        walker, bearing, legs = self._walker, self._bearing, self._walker.legs
        self._performance.step(time, elapsed, walker.walk is not None, self._demeanour.speaking)
        self.position, yaw = legs.root(time)
        if clips:
            self.position = self._player.position(self.position)
        carried_for = self._player.seconds_to_step(time) if clips else 0.0
        self.yaw, self._attitude = wrap_angle(yaw), bearing.attitude(time)
        frame, self._attitude = self._attitude.frame, self.hands.stooped(time, self._attitude)
        stepping = legs.stride is not None
        self._demeanour.step(time, elapsed, self.eyes, yaw, walker.walk, stepping, self._idle_amount)
        if not (walker.walk or carried_for or self.hands.busy) and bearing.standing:
            self._turn_feet()
        if turn := bearing.step(time, legs, not bearing.plain and walker.busy):
            walker.facing = legs.heading + turn
        free = self.gives_way and bearing.standing and not (clips or self.hands.busy)
        walker.step(time, max(bearing.seconds_to_step(legs), carried_for), free=free)
        self._idle.step(time)
        self._posed = None
        self.hands.step(time, Stand(self.position, self.yaw), frame)

    def arrival(self, cue: Cue) -> float:
        """When a walk will end; no later than the last step's time once it has."""
        return self._walker.arrival(self._time, cue)

    def pose(self, time: float) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`, for a time up to one tick after the last step."""
        skeleton = self._skeleton
        posed, face = self._solve(min(time, self._time + LONGEST_TICK))
        site_from_joint = np.empty((len(skeleton.drivers), 4, 4), dtype=np.float32)
        solver.fill_matrices(posed, skeleton.drivers, skeleton.bone_from_joint, site_from_joint)
        if skeleton.scabbard:
            skeleton.scabbard.keep_above(self.position[1], site_from_joint)
        return site_from_joint, skeleton.face.weights(face)

    def humanoid(self) -> tuple[dict[str, list[float]], dict[str, float]]:
        """At the last step: each VRM bone's position and rotation, and the ARKit weights in use."""
        posed, face = self._solve(self._time)
        rows, weights = posed.tolist(), zip(arkit.NAMES, face.tolist(), strict=True)
        joints = {name: rows[bone] for name, bone in self._skeleton.humanoid}
        return joints, {name: weight for name, weight in weights if weight >= LEAST_WEIGHT}

    def _plan_pointing(self, action: Pointing) -> Timing | Refusal:
        target = self._surroundings.sight(action.target)
        if target is None:
            return unknown_target(action.target)
        direction = yaw_towards(self.position, target)
        listener = None if self._walker.walk else self._demeanour.rest_point()
        ahead = yaw_towards(self.position, listener) if listener else self.yaw
        azimuth = wrap_angle(direction - self.yaw) if self._bearing.standing else None
        return self._planner.pointing(action, azimuth, wrap_angle(direction - ahead))

    def _follow(self, cues: list[Cue]) -> None:
        if cues == self._cues:
            return
        before, self._cues = self._cues, cues
        new = [cue for cue in cues if cue not in before]
        afoot = self._player.follow(self._time, new, cues, lambda: self._solve(self._time)[0])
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

    def _solve(self, time: float) -> tuple[Floats, Floats]:
        look = self._demeanour.look(time)
        posed, lowered = self._solve_bones(time, look, pointing=True)
        if self._player.playing:
            look = look._replace(point=self._player.sight(time, posed, look.point))
        self._posed = time, posed
        return posed, self._demeanour.pose_face(time, look, lowered, self._skeleton.offsets, posed)

    def _bones_at(self, time: float) -> Floats:
        if self._posed is None or self._posed[0] != time:
            at = min(time, self._time + LONGEST_TICK)
            self._posed = time, self._solve_bones(at, self._demeanour.look(at), pointing=True)[0]
        return self._posed[1]

    def _solve_bones(self, time: float, look: Look, *, pointing: bool) -> tuple[Floats, float]:
        """With the eyes straight, and the angle by which a bow lowers them."""
        skeleton, legs, bearing = self._skeleton, self._walker.legs, self._bearing
        carriage, stir, attitude = legs.carriage(time), self._idle.at(time), bearing.attitude(time)
        attitude = self.hands.stooped(time, attitude)
        left_foot, right_foot, aside = bearing.feet(time, legs, attitude.frame.heels)
        trunk, chest = carried(skeleton, carriage, stir, look, attitude, aside)
        left, right = (arm.pose(carriage, *trunk.chest[1:], stir.breath) for arm in self._arms)
        carrying = self.hands.carrying(left, right)
        if not bearing.plain:
            bearing.move_arms(time, attitude.frame, carriage.run, left, right)
        for arm, pose, upright in carrying:  # it takes no part in a posture, unless he is down
            arm += (pose - arm) * max(attitude.afoot, upright)
        self._performance.move_arms(time, chest, left, right, pointing)

        posed, offsets = np.empty((len(bones.NAMES), 7)), skeleton.offsets
        solver.pose_trunk(offsets, posed, gestured(trunk, left, right, attitude.afoot), left_foot, right_foot)
        self.hands.move_arms(time, posed, left, right)
        pose_arm_clear(offsets, posed, skeleton.bulk, 1.0, skeleton.resting_arms[0], left)
        pose_arm_clear(offsets, posed, skeleton.bulk, -1.0, skeleton.resting_arms[1], right)
        if self._player.playing:
            self._player.lay_over(time, posed, self._demeanour.direction)
        return posed, lowered_eyes(left, right)


def warm_up() -> None:
    """Compiles the solver or loads it from the cache, and reads the repertoire, so that no frame has to."""
    standard_motion()
    offsets, posed = np.ones((len(bones.NAMES), 3)), np.zeros((len(bones.NAMES), 7))
    foot = solver.Foot(ORIGIN, 0.0, 0.0, 0.0)
    solver.pose_trunk(offsets, posed, solver.Trunk(*[ORIGIN] * len(solver.Trunk._fields)), foot, foot)
    solver.pose_arm(offsets, posed, bones.LEFT, 1.0, offsets[0], np.ones(arm_pose.SIZE))
    pose_arm_clear(offsets, posed, NO_BULK, 1.0, offsets[0], np.ones(arm_pose.SIZE))
    grips.warm_up()
    solver.pose_eye(offsets, posed, bones.LEFT, ORIGIN, 0.0, 0.0)
    solver.fill_matrices(posed, np.zeros(1, np.int64), np.zeros((1, 4, 4)), np.zeros((1, 4, 4), np.float32))
