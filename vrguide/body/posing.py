"""A body's bones and face at any moment, put together from what its parts are doing. It only reads them."""

import numpy as np

from vrguide.body import arkit, arm_pose, bones, dodging, grips, solver, stride
from vrguide.body.animation.player import Player
from vrguide.body.arm_solver import pose_arm_clear
from vrguide.body.arms import HangingArm
from vrguide.body.bearing import Bearing
from vrguide.body.bulk import NO_BULK
from vrguide.body.demeanour import Demeanour
from vrguide.body.gaze import Look
from vrguide.body.hands import Hands
from vrguide.body.idle import Idle
from vrguide.body.locomotion import Walker
from vrguide.body.motion import standard_motion
from vrguide.body.performance import Performance
from vrguide.body.repertoire import Repertoire
from vrguide.body.skeleton import Skeleton
from vrguide.body.trunk import carried, gestured, lowered_eyes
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
        self._arms = [HangingArm(skeleton, side, repertoire.hands) for side in (1.0, -1.0)]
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

    def drawn(self, time: float, ground: float) -> tuple[Floats, Floats]:
        """`site_from_joint` and `morph_weights`."""
        skeleton = self._skeleton
        posed, face = self.solve(time)
        site_from_joint = np.empty((len(skeleton.drivers), 4, 4), dtype=np.float32)
        solver.fill_matrices(posed, skeleton.drivers, skeleton.bone_from_joint, site_from_joint)
        if skeleton.scabbard:
            skeleton.scabbard.keep_above(ground, site_from_joint)
        return site_from_joint, skeleton.face.weights(face)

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
        skeleton, legs, bearing = self._skeleton, self._walker.legs, self._bearing
        carriage, stir, attitude = legs.carriage(time), self._idle.at(time), bearing.attitude(time)
        attitude = self._hands.stooped(time, attitude)
        left_foot, right_foot, aside = bearing.feet(time, legs, attitude.frame.heels)
        trunk, chest = carried(skeleton, carriage, stir, look, attitude, aside)
        left, right = (arm.pose(carriage, *trunk.chest[1:], stir.breath) for arm in self._arms)
        carrying = self._hands.carrying(left, right)
        if not bearing.plain:
            bearing.move_arms(time, attitude.frame, carriage.run, left, right)
        for arm, pose, upright in carrying:  # it takes no part in a posture, unless he is down
            arm += (pose - arm) * max(attitude.afoot, upright)
        self._performance.move_arms(time, chest, left, right, pointing)

        posed, offsets = np.empty((len(bones.NAMES), 7)), skeleton.offsets
        solver.pose_trunk(offsets, posed, gestured(trunk, left, right, attitude.afoot), left_foot, right_foot)
        self._hands.move_arms(time, posed, left, right)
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
    dodging.warm_up()
    stride.warm_up()
    solver.pose_eye(offsets, posed, bones.LEFT, ORIGIN, 0.0, 0.0)
    solver.fill_matrices(posed, np.zeros(1, np.int64), np.zeros((1, 4, 4)), np.zeros((1, 4, 4), np.float32))
