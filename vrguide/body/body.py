"""A character's body: it plans BML behaviours, performs them tick by tick, and gives a pose for any frame.

`step` makes every decision and draws every random number. `pose` only reads, so it may be left out.
"""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.bml.actions import (
    BodyAction,
    Face,
    Gaze,
    Gesture,
    Hand,
    Head,
    HeadDirection,
    Locomotion,
    Pointing,
    Saccade,
)
from vrguide.bml.timing import Cue, Refusal, Timing
from vrguide.body import arkit, arm_pose, bones, planning, solver
from vrguide.body.arms import HangingArm
from vrguide.body.attention import OVERHEAD
from vrguide.body.demeanour import Demeanour
from vrguide.body.faces import standard_faces
from vrguide.body.footing import moved
from vrguide.body.idle import Idle
from vrguide.body.locomotion import Walker
from vrguide.body.performance import Performance
from vrguide.body.pointing import pointing_turn
from vrguide.body.refusals import unknown_target, unknown_word
from vrguide.body.repertoire import standard_repertoire
from vrguide.body.skeleton import Skeleton
from vrguide.body.surroundings import Surroundings
from vrguide.body.trunk import carried, gestured, lowered_eyes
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
    ) -> None:
        """`idle`, from 0 to 1, scales every movement that no behaviour asks for."""
        self._idle_amount = idle
        self.name, self._skeleton, self._surroundings, self._random = name, skeleton, surroundings, random
        self.position, self.yaw = as_point(position), float(yaw)
        self._repertoire = standard_repertoire()
        self._walker = Walker(name, skeleton, self.position, self.yaw, surroundings)
        self._demeanour = Demeanour(name, self.position, self.yaw, surroundings, random)
        self._performance = Performance(skeleton, self._repertoire, surroundings, random)
        self._idle = Idle(random)
        self._arms = [HangingArm(skeleton, side, self._repertoire.hands["relaxed"]) for side in (1.0, -1.0)]
        # The place after the last ARKit shape holds a zero, for the model's other morphs.
        self._morphs = np.array(
            [arkit.PLACES.get(n, len(arkit.NAMES)) for n in skeleton.morph_names], dtype=int
        )
        self._time = 0.0
        self._cues: list[Cue] = []
        self._planned_pointing: set[Hand] = set()  # since the last tick
        self.step(0.0, ())

    @property
    def eyes(self) -> Point:
        """Between the eyes, within a few centimetres."""
        (x, y, z), (_, height, ahead) = self.position, self._skeleton.eyes
        return moved((x, y + height, z), self._demeanour.direction[0], ahead)

    @property
    def facing(self) -> Point:
        """The head's direction, without its nods and shakes."""
        yaw, elevation = self._demeanour.direction
        return math.sin(yaw) * math.cos(elevation), math.sin(elevation), math.cos(yaw) * math.cos(elevation)

    def plan(self, action: BodyAction) -> Timing | Refusal:
        """How the action would be performed if it began now."""
        match action:
            case Locomotion():
                return self._walker.plan(action)
            case Pointing():
                return self._plan_pointing(action)
            case Gesture():
                return self._plan_gesture(action)
            case Gaze() | HeadDirection() | Saccade() | Head() | Face():
                return self._demeanour.plan(action, self.eyes, self.yaw)

    def step(self, time: float, cues: Sequence[Cue]) -> None:
        """Advances to `time`. `cues` have begun and not ended; one that goes early was interrupted."""
        elapsed, self._time = min(time - self._time, LONGEST_TICK), time
        self._planned_pointing.clear()
        if cues or self._cues:
            self._follow(list(cues))
        walker = self._walker
        self._performance.step(time, elapsed, walker.walk is not None, self._demeanour.speaking)
        self.position, yaw = walker.legs.root(time)
        self.yaw, eyes = wrap_angle(yaw), self.eyes
        stepping = walker.legs.stride is not None
        self._demeanour.step(time, elapsed, eyes, yaw, walker.walk, stepping, self._idle_amount)
        if not walker.walk:
            self._turn_feet()
        walker.step(time)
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
        timing = planning.pointing_timing(
            action, wrap_angle(direction - self.yaw), wrap_angle(direction - ahead)
        )
        if isinstance(timing.action, Pointing) and timing.action.hand:
            self._planned_pointing.add(timing.action.hand)
        return timing

    def _plan_gesture(self, action: Gesture) -> Timing | Refusal:
        entry = self._repertoire.gestures.get(action.lexeme)
        if entry is None:
            return unknown_word("gesture", action.lexeme, self._repertoire.gestures)
        hand = action.hand or entry.hands[self._random.integers(len(entry.hands))]
        busy = self._planned_pointing | {c.action.hand for c in self._cues if isinstance(c.action, Pointing)}
        if not action.hand and len(busy) == 1:
            hand = "LEFT_HAND" if "RIGHT_HAND" in busy else "RIGHT_HAND"
        return planning.gesture_timing(action, hand, entry.seconds)

    def _follow(self, cues: list[Cue]) -> None:
        if cues == self._cues:
            return
        before, self._cues = self._cues, cues
        for cue in cues:
            if cue in before:
                continue
            if isinstance(cue.action, Locomotion):
                self._walker.begin(self._time, cue, cue.action)
            else:
                self._demeanour.begin(self._time, cue)
                self._performance.begin(self._time, cue)
        for cue in before:
            if cue not in cues:
                self._walker.end(cue)
                self._demeanour.end(self._time, cue)
                self._performance.end(self._time, cue)

    def _turn_feet(self) -> None:
        """A pointing arm has the last word."""
        walker, pointing = self._walker, self._performance.pointing(self._time)
        walker.facing += self._demeanour.turn(self.position, walker.facing, bool(pointing))
        for arm in pointing[-1:]:
            if flat_distance(self.position, arm.target) > OVERHEAD:
                azimuth = wrap_angle(yaw_towards(self.position, arm.target) - walker.facing)
                walker.facing += pointing_turn(azimuth, arm.side)

    def _solve(self, time: float) -> tuple[Floats, Floats]:
        skeleton, legs, performance = self._skeleton, self._walker.legs, self._performance
        carriage, stir = legs.carriage(time), self._idle.at(time)
        look = self._demeanour.look(time)
        trunk, chest = carried(skeleton, carriage, stir, look)
        left, right = (arm.pose(carriage, chest.pitch, trunk.chest[2], stir.breath) for arm in self._arms)
        performance.move_arms(time, chest, left, right)
        trunk = gestured(trunk, left, right)

        posed, offsets = np.empty((len(bones.NAMES), 7)), skeleton.offsets
        solver.pose_trunk(offsets, posed, trunk, *legs.feet(time))
        solver.pose_arm(offsets, posed, bones.LEFT, 1.0, skeleton.resting_arms[0], left)
        solver.pose_arm(offsets, posed, bones.RIGHT, -1.0, skeleton.resting_arms[1], right)
        return posed, self._demeanour.pose_face(time, look, lowered_eyes(left, right), offsets, posed)


def warm_up() -> None:
    """Compiles the solver or loads it from the cache, and reads the repertoire, so that no frame has to."""
    standard_repertoire()
    standard_faces()
    offsets, posed = np.ones((len(bones.NAMES), 3)), np.zeros((len(bones.NAMES), 7))
    foot = solver.Foot(ORIGIN, 0.0, 0.0, 0.0)
    solver.pose_trunk(offsets, posed, solver.Trunk(*[ORIGIN] * len(solver.Trunk._fields)), foot, foot)
    solver.pose_arm(offsets, posed, bones.LEFT, 1.0, offsets[0], np.ones(arm_pose.SIZE))
    solver.pose_eye(offsets, posed, bones.LEFT, ORIGIN, 0.0, 0.0)
    solver.fill_matrices(posed, np.zeros(1, np.int64), np.zeros((1, 4, 4)), np.zeros((1, 4, 4), np.float32))
