"""A body's bones and face at any moment, put together from what its parts are doing. It only reads them."""

import numpy as np

from vrguide.body import arkit, arm_pose, blending, bones, dodging, grips, solver, stride, turning
from vrguide.body.animation.player import Player
from vrguide.body.arm_solver import pose_arm_clear
from vrguide.body.arm_swing import free_arms
from vrguide.body.arms import Chest, move_towards
from vrguide.body.articulation import Articulation
from vrguide.body.bearing import UPRIGHT, Bearing
from vrguide.body.bulk import NO_BULK
from vrguide.body.carriage import STILL, pelvis_motion
from vrguide.body.cycle import UPPER_BODY
from vrguide.body.demeanour import Demeanour
from vrguide.body.face import Expressions
from vrguide.body.gaze import Look
from vrguide.body.hands import Hands
from vrguide.body.idle import Idle
from vrguide.body.lids import shape_lids
from vrguide.body.locomotion import Walker
from vrguide.body.motion import standard_motion
from vrguide.body.performance import Performance
from vrguide.body.repertoire import Repertoire
from vrguide.body.rigs.face_map import FaceMap
from vrguide.body.skeleton import Skeleton
from vrguide.body.trunk import Build, carried, lowered_eyes, pose_gestured
from vrguide.compiled import settle
from vrguide.space import ORIGIN, Floats, Point, as_point

LEAST_WEIGHT = 1e-3  # of a face shape that is reported


class Posing:
    def __init__(
        self,
        skeleton: Skeleton,
        repertoire: Repertoire,
        walker: Walker,
        bearing: Bearing,
        idle: Idle,
        demeanour: Demeanour,
        performance: Performance,
        hands: Hands,
        player: Player,
    ) -> None:
        self._skeleton, self._walker, self._bearing, self._idle = skeleton, walker, bearing, idle
        self._demeanour, self._performance, self._hands, self._player = demeanour, performance, hands, player
        self._build, self._free_arms = Build.of(skeleton)[:], free_arms(skeleton, repertoire.hands)
        self._resting_arms, self._bulk = tuple(skeleton.resting_arms), skeleton.bulk[:]
        self._plain_face = skeleton.face.weights(np.zeros(len(arkit.NAMES)))
        self._joints: Floats | None = None  # at the last step, once asked for
        self._posed: tuple[float, Floats] | None = None  # the bones last solved since that step, and when

    def forget(self) -> None:
        """Call it when the parts have changed."""
        self._joints = self._posed = None

    def joint(self, time: float, name: str) -> Point | None:
        """`time` is the last step's."""
        if name not in bones.NAMES:
            return None
        if self._joints is None:
            self._joints = self._solve_bones(time, self._demeanour.look(time), pointing=False)[0]
        return as_point(self._joints[bones.NAMES.index(name), :3])

    def drawn(self, time: float, ground: float, *, face: bool) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`."""
        skeleton = self._skeleton
        if face:
            posed, shapes = self.solve(time)
            morphs = skeleton.face.weights(shapes)
        elif self._hands.empty:
            rough = self._demeanour.look(time, fine=False)
            posed, morphs = self._solve_bones(time, rough, pointing=True)[0], self._plain_face
        else:  # what he holds is posed by the same bones
            posed, morphs = self.bones_at(time), self._plain_face
        site_from_joint = np.empty((len(skeleton.drivers), 4, 4), dtype=np.float32)
        solver.fill_matrices(posed, skeleton.drivers, skeleton.bone_from_joint, site_from_joint)
        if skeleton.scabbard:
            skeleton.scabbard.keep_above(ground, site_from_joint)
        return site_from_joint, morphs

    def humanoid(self, time: float) -> tuple[dict[str, list[float]], dict[str, float]]:
        posed, face = self.solve(time)
        rows, weights = posed.tolist(), zip(arkit.NAMES, face.tolist(), strict=True)
        joints = {name: rows[bone] for name, bone in self._skeleton.humanoid}
        return joints, {name: weight for name, weight in weights if weight >= LEAST_WEIGHT}

    def solve(self, time: float) -> tuple[Floats, Floats]:
        look = self._demeanour.look(time)
        posed, lowered = self._solve_bones(time, look, pointing=True)
        if self._player.playing:
            look = look._replace(point=self._player.sight(time, posed, look.point))
        self._posed = time, posed
        return posed, self._demeanour.pose_face(time, look, lowered, self._skeleton.offsets, posed)

    def bones_at(self, time: float) -> Floats:
        if self._posed is None or self._posed[0] != time:
            self._posed = time, self._solve_bones(time, self._demeanour.look(time), pointing=True)[0]
        return self._posed[1]

    def _solve_bones(self, time: float, look: Look, *, pointing: bool) -> tuple[Floats, float]:
        """With the eyes straight, and the angle by which a bow lowers them."""
        skeleton, legs, bearing, hands = self._skeleton, self._walker.legs, self._bearing, self._hands
        carriage, attitude, empty_handed = legs.carriage(time), bearing.attitude(time), hands.empty
        if not empty_handed:
            attitude = hands.stooped(time, attitude)
        left_foot, right_foot, aside = bearing.feet(time, legs, attitude.frame.heels)
        rocking, stir, arms = pelvis_motion(skeleton, carriage), self._idle.at(time), self._free_arms.copy()
        posture = attitude.frame[:], attitude.head, attitude.afoot, aside
        trunk, chest = carried(
            self._build, UPPER_BODY, carriage[:], rocking, stir[:], look[:4], posture, arms
        )

        left, right = arms[0], arms[1]
        carrying = () if empty_handed else hands.carrying(left, right)
        if not bearing.plain:
            bearing.move_arms(time, attitude.frame, carriage.run, left, right)
        for arm, pose, upright in carrying:  # it takes no part in a posture, unless he is down
            arm += (pose - arm) * max(attitude.afoot, upright)
        self._performance.move_arms(time, Chest(*chest), left, right, pointing)

        posed, offsets = np.empty((len(bones.NAMES), 7)), skeleton.offsets
        pose_gestured(offsets, posed, trunk, arms, attitude.afoot, left_foot[:], right_foot[:])
        if not empty_handed:
            hands.move_arms(time, posed, left, right)
        pose_arm_clear(offsets, posed, self._bulk, 1.0, self._resting_arms[0], left)
        pose_arm_clear(offsets, posed, self._bulk, -1.0, self._resting_arms[1], right)
        if self._player.playing:
            self._player.lay_over(time, posed, self._demeanour.direction)
        return posed, lowered_eyes(left, right)


def warm_up() -> None:
    """Compiles the solver or loads it from the cache, and reads the repertoire, so that no frame has to."""
    motion, face = standard_motion(), np.zeros(len(arkit.NAMES))
    offsets, posed = np.ones((len(bones.NAMES), 3)), np.zeros((len(bones.NAMES), 7))
    arms, foot = np.full((3, arm_pose.SIZE), 0.5), (ORIGIN, 0.0, 0.0, 0.0, 0.0)
    still, ahead = (0.0, 0.0, 0.0, 0.0), (ORIGIN, ORIGIN, ORIGIN, ORIGIN)
    upright = UPRIGHT.frame[:], ORIGIN, 1.0, 0.0
    trunk, _ = carried((1.0, 1.0, 1.0), UPPER_BODY, STILL[:], still, still, ahead, upright, arms)
    move_towards(arms[0], arms[1], 0.5)
    pose_gestured(offsets, posed, trunk, arms, 1.0, foot, foot)
    settle(carried, pose_gestured)
    pose_arm_clear(offsets, posed, NO_BULK[:], 1.0, offsets[0], arms[0])
    blending.warm_up()
    grips.warm_up()
    dodging.warm_up()
    stride.warm_up()
    turning.warm_up()
    Expressions(motion.faces)
    shape_lids(0.0, solver.pose_eyes(offsets, posed, ORIGIN, 0.0, 0.0), face)
    Articulation((), motion.faces).shape(0.0, 0.0, face)
    FaceMap(np.zeros((1, len(face))), np.zeros(1)).weights(face)
    solver.fill_matrices(posed, np.zeros(1, np.int64), np.zeros((1, 4, 4)), np.zeros((1, 4, 4), np.float32))
