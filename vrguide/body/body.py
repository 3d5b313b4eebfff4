"""A character's body: it plans BML behaviours, performs them tick by tick, and gives a pose for any frame.

`step` makes every decision and draws every random number. `pose` only reads, so it may be left out.
"""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.bml.actions import Animation, BodyAction, Gesture, Locomotion, Pointing, Posture
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body import arkit, arm_pose, bones, solver
from vrguide.body.arm_solver import pose_arm_clear
from vrguide.body.arms import HangingArm
from vrguide.body.bearing import UPRIGHT, Bearing
from vrguide.body.bulk import NO_BULK
from vrguide.body.demeanour import Demeanour
from vrguide.body.focus import OVERHEAD
from vrguide.body.gaze import Look
from vrguide.body.idle import Idle
from vrguide.body.locomotion import Walker
from vrguide.body.motion import Motion, standard_motion
from vrguide.body.performance import Performance
from vrguide.body.planning import ArmPlanner
from vrguide.body.pointing import pointing_turn
from vrguide.body.refusals import unknown_target
from vrguide.body.skeleton import Skeleton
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
        # The place after the last ARKit shape holds a zero, for the model's other morphs.
        self._morphs = np.array(
            [arkit.PLACES.get(n, len(arkit.NAMES)) for n in skeleton.morph_names], dtype=int
        )
        self._time = 0.0
        self._cues: list[Cue] = []
        self._joints: Floats | None = None  # at the last step, once asked for
        self.step(0.0, ())

    @property
    def eyes(self) -> Point:
        """Between the eyes, within a few centimetres."""
        head_yaw = self._demeanour.direction[0]
        return between_the_eyes(self._skeleton, self.position, self.yaw, head_yaw, self._attitude)

    @property
    def walking(self) -> bool:
        return self._walker.walk is not None

    @property
    def facing(self) -> Point:
        """The head's direction, without its nods and shakes."""
        yaw, elevation = self._demeanour.direction
        return math.sin(yaw) * math.cos(elevation), math.sin(elevation), math.cos(yaw) * math.cos(elevation)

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

    def plan(self, action: BodyAction) -> Timing | Refusal:
        """How the action would be performed if it began now."""
        bearing, legs = self._bearing, self._walker.legs
        match action:
            case Locomotion():
                self._demeanour.gaze_planner.foresee(action, self.eyes, self.position, self.yaw)
                return self._walker.plan(action, bearing.seconds_to_step(legs, planned=True))
            case Posture():
                return bearing.plan(action, legs)
            case Pointing():
                return self._plan_pointing(action)
            case Gesture() | Animation():
                playing = [cue for cue in self._cues if cue.times.get("relax", 0.0) > self._time]
                return self._planner.gesture(action, playing, list(filter(bearing.holds_arm, (1.0, -1.0))))
            case _:
                return self._demeanour.plan(action, self.eyes, self.yaw)

    def step(self, time: float, cues: Sequence[Cue]) -> None:
        """Advances to `time`. `cues` have begun and not ended; one that goes early was interrupted."""
        elapsed, self._time, self._joints = min(time - self._time, LONGEST_TICK), time, None
        self._planner.step()
        if cues or self._cues:
            self._follow(list(cues))
        walker, bearing, legs = self._walker, self._bearing, self._walker.legs
        self._performance.step(time, elapsed, walker.walk is not None, self._demeanour.speaking)
        self.position, yaw = legs.root(time)
        self.yaw, self._attitude = wrap_angle(yaw), bearing.attitude(time)
        stepping = legs.stride is not None
        self._demeanour.step(time, elapsed, self.eyes, yaw, walker.walk, stepping, self._idle_amount)
        if not walker.walk and bearing.standing:
            self._turn_feet()
        bearing.step(time, legs, not bearing.plain and walker.busy)
        walker.step(time, bearing.seconds_to_step(legs))
        self._idle.step(time)

    def arrival(self, cue: Cue) -> float:
        """When a walk will end; no later than the last step's time once it has."""
        return self._walker.arrival(self._time, cue)

    def pose(self, time: float) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`, for a time up to one tick after the last step."""
        skeleton = self._skeleton
        posed, face = self._solve(min(time, self._time + LONGEST_TICK))
        site_from_joint = np.empty((len(skeleton.drivers), 4, 4), dtype=np.float32)
        solver.fill_matrices(posed, skeleton.drivers, skeleton.bone_from_joint, site_from_joint)
        weights = np.zeros(len(face) + 1, dtype=np.float32)
        weights[:-1] = face
        return site_from_joint, weights[self._morphs]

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
        if any(isinstance(cue.action, Locomotion) for cue in new):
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
        return posed, self._demeanour.pose_face(time, look, lowered, self._skeleton.offsets, posed)

    def _solve_bones(self, time: float, look: Look, *, pointing: bool) -> tuple[Floats, float]:
        """With the eyes straight, and the angle by which a bow lowers them."""
        skeleton, legs, bearing = self._skeleton, self._walker.legs, self._bearing
        carriage, stir, attitude = legs.carriage(time), self._idle.at(time), bearing.attitude(time)
        left_foot, right_foot, aside = bearing.feet(time, legs, attitude.frame.heels)
        trunk, chest = carried(skeleton, carriage, stir, look, attitude, aside)
        left, right = (arm.pose(carriage, *trunk.chest[1:], stir.breath) for arm in self._arms)
        if not bearing.plain:
            bearing.move_arms(time, attitude.frame, carriage.run, left, right)
        self._performance.move_arms(time, chest, left, right, pointing)

        posed, offsets = np.empty((len(bones.NAMES), 7)), skeleton.offsets
        solver.pose_trunk(offsets, posed, gestured(trunk, left, right, attitude.afoot), left_foot, right_foot)
        pose_arm_clear(offsets, posed, skeleton.bulk, 1.0, skeleton.resting_arms[0], left)
        pose_arm_clear(offsets, posed, skeleton.bulk, -1.0, skeleton.resting_arms[1], right)
        return posed, lowered_eyes(left, right)


def warm_up() -> None:
    """Compiles the solver or loads it from the cache, and reads the repertoire, so that no frame has to."""
    standard_motion()
    offsets, posed = np.ones((len(bones.NAMES), 3)), np.zeros((len(bones.NAMES), 7))
    foot = solver.Foot(ORIGIN, 0.0, 0.0, 0.0)
    solver.pose_trunk(offsets, posed, solver.Trunk(*[ORIGIN] * len(solver.Trunk._fields)), foot, foot)
    solver.pose_arm(offsets, posed, bones.LEFT, 1.0, offsets[0], np.ones(arm_pose.SIZE))
    pose_arm_clear(offsets, posed, NO_BULK, 1.0, offsets[0], np.ones(arm_pose.SIZE))
    solver.pose_eye(offsets, posed, bones.LEFT, ORIGIN, 0.0, 0.0)
    solver.fill_matrices(posed, np.zeros(1, np.int64), np.zeros((1, 4, 4)), np.zeros((1, 4, 4), np.float32))
