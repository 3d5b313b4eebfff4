"""Watches the guide's feet through a visit."""

import numpy as np
from scipy.spatial.transform import Rotation

from vrguide.app.minutes import Minutes
from vrguide.site.site import GUIDE
from vrguide.visit.visit import TICKS_PER_SECOND

JOINTS = ("leftFoot", "leftToes", "rightFoot", "rightToes")


class Footwork(Minutes):
    """Keeps his feet's joints for each tick in which he moves or turns."""

    def __init__(self, programme, *onlookers):
        """`onlookers` are given each tick too, so that one tour serves them all."""
        super().__init__(programme)
        self._onlookers = onlookers
        self.ticks, self.feet, self._count, self._before = [], [], 0, None

    def tick(self, visit):
        super().tick(visit)
        for onlooker in self._onlookers:
            onlooker.tick(visit)
        body, self._count = visit.troupe.bodies[GUIDE], self._count + 1
        if (body.position, body.yaw) != self._before:
            joints = body.humanoid()[0]
            self.ticks.append(self._count)
            self.feet.append([joints[name] for name in JOINTS])
        self._before = body.position, body.yaw

    def support(self, shape, ground):
        """For each tick, the support foot's speed, and how far its sole is off the ground or in it.

        That foot is the one with the slowest joint. The sole is its heel, ball and tip, of which the lowest
        counts.
        """
        feet = np.array(self.feet)
        speeds = np.linalg.norm(np.diff(feet[..., :3], axis=0), axis=2) * TICKS_PER_SECOND
        following = np.diff(self.ticks) == 1
        speeds, feet = speeds[following], feet[1:][following]
        ankle, toes = (feet[np.arange(len(feet)), speeds.argmin(axis=1) // 2 * 2 + part] for part in (0, 1))
        sole = [
            joint[:, :3] + Rotation.from_quat(joint[:, 3:]).apply(offset)
            for joint, offset in (
                (ankle, (0, -shape.ankle, -shape.heel)),
                (toes, (0, -shape.ball_height, 0)),
                (toes, (0, -shape.ball_height, shape.tip - shape.ball)),
            )
        ]
        gaps = [[_above(ground, tuple(point)) for point in part.tolist()] for part in sole]
        return speeds.min(axis=1), np.abs(np.min(gaps, axis=0))


def _above(ground, point):
    floor = ground.height(point)
    return 1.0 if floor is None else point[1] - floor
