"""The simulated visitor's true body, and the tablet in her hands."""

import math
from collections import deque

import numpy as np

from vrguide.nav.ground import Ground
from vrguide.site.site import Site
from vrguide.space import Point, Pose, as_point, compose, flat_distance, unit, yaw_pitch_rotation
from vrguide.visit.ego import Ego
from vrguide.visit.visit import TICKS_PER_SECOND, Visit
from vrguide.visit.visitors import Visitor

_BELOW_THE_EYES = 0.2  # metres
_REMEMBERED = 600 * TICKS_PER_SECOND
_STRIDE, _BRISK = 1.4, 1.4  # metres for two steps; m/s
# Yaw, pitch and roll in radians, then metres along x, y and z.
_SWAY = np.array([0.006, 0.006, 0.012, 0.012, 0.008, 0.012])  # RMS, of slow waves
_TREMOR = np.array([0.001, 0.001, 0.001, 0.0005, 0.0005, 0.0005])
_GAIT = np.array([0.008, 0.006, 0.008, 0.012, 0.016, 0.012])  # amplitudes at a brisk walk
_BEATS_PER_STRIDE = np.array([1, 2, 1, 1, 2, 1])
_SWAY_HZ, _TREMOR_HZ, _WAVES = (0.05, 0.7), (2.0, 8.0), 5


class Bearer:
    """She follows the guide as she truly sees him, wherever the visit believes her to be."""

    def __init__(
        self, site: Site, visit: Visit, ground: Ground, seed: int, *, step_free: bool = False
    ) -> None:
        self._visit, self._ego = visit, Ego(site.visitor, ground)
        self._visitor = Visitor("follows", visit, seed, step_free=step_free, ego=self._ego)
        random = np.random.default_rng(seed)
        bands = [random.uniform(*band, (_WAVES, 6)) for band in (_SWAY_HZ, _TREMOR_HZ)]
        self._frequencies = np.concatenate(bands) * math.tau
        self._phases = random.uniform(0, math.tau, self._frequencies.shape)
        self._amplitudes = np.repeat([_SWAY, _TREMOR], _WAVES, axis=0) * math.sqrt(2 / _WAVES)
        self.tick, self.speed, self._walked = 0, 0.0, 0.0
        self._poses = deque([self._held()], maxlen=_REMEMBERED)

    @property
    def time(self) -> float:
        return self.tick / TICKS_PER_SECOND

    @property
    def site_from_camera(self) -> Pose:
        return self._poses[-1]

    @property
    def feet(self) -> Point:
        return self._ego.feet

    def step(self) -> None:
        seconds, before = 1 / TICKS_PER_SECOND, self._ego.feet
        head, intents = self._visitor.move(seconds)
        self._ego.track(head, intents)
        self._ego.walk(intents.walk, seconds, [body.position for body in self._visit.troupe.bodies.values()])
        self.tick, self.speed = self.tick + 1, flat_distance(before, self._ego.feet) / seconds
        self._walked += self.speed * seconds
        self._poses.append(self._held())

    def truth(self, time: float) -> Pose:
        """site_from_camera at a time in the last ten minutes."""
        back = min(max(self.tick - time * TICKS_PER_SECOND, 0.0), len(self._poses) - 1)
        later, earlier = self._poses[-1 - math.floor(back)], self._poses[-1 - math.ceil(back)]
        shares = np.array([1 - back % 1, back % 1])
        alike = math.copysign(1, np.dot(later.orientation, earlier.orientation))
        x, y, z, w = unit(shares * (1, alike) @ [later.orientation, earlier.orientation]).tolist()
        return Pose(as_point(shares @ [later.position, earlier.position]), (x, y, z, w))

    def _held(self) -> Pose:
        shake = (self._amplitudes * np.sin(self._frequencies * self.time + self._phases)).sum(axis=0)
        shake += _GAIT * self.speed / _BRISK * np.sin(_BEATS_PER_STRIDE * self._walked / _STRIDE * math.tau)
        yaw, pitch, roll = shake[:3].tolist()
        turn = compose(yaw_pitch_rotation(yaw, pitch), (0.0, 0.0, math.sin(roll / 2), math.cos(roll / 2)))
        head = self._ego.head
        position = shake[3:] + head.position - (0, _BELOW_THE_EYES, 0)
        return Pose(as_point(position), compose(head.orientation, turn))
