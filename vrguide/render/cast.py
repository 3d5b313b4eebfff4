"""The actors of one frame: who matters to the picture, and what to draw for each."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from vrguide.frame import ActorPose
from vrguide.render.camera import Camera
from vrguide.render.draws import Draws, joined
from vrguide.render.figures import Figure
from vrguide.space import Floats, Point

_SHADOW_LENGTH = 8.0  # metres behind an actor in which his shadow may fall
_SHADOW_RANGE = 45.0  # metres from the visitor beyond which nobody casts one
_HEAD_HEIGHT = 0.6  # of the way from an actor's middle to his top: where the sky's light is measured


class Cast:
    """Poses everyone whom `camera` sees, or whose shadow it may see. Arrays have a row for each of them.

    `coarseness` is the angle, in radians, by which a simplified actor may differ from the true one.
    `skylight` is as `Skylight.at`.
    """

    def __init__(
        self,
        figures: Mapping[str, Figure],
        actors: Sequence[ActorPose],
        camera: Camera,
        sun: Floats,
        skylight: Callable[[Floats], Floats],
        coarseness: float,
    ) -> None:
        by_model = defaultdict(list)
        for actor in actors:
            by_model[actor.model].append(actor)
        self._groups: list[tuple[Figure, slice]] = []
        self.centres, self.extents = np.zeros((2, 0, 3))
        self._distances, self._tolerances = np.zeros((2, 0))
        feet: Floats = np.zeros((0, 2, 4))
        for model, group in by_model.items():
            figure = figures[model]
            joints = np.array([actor.site_from_joint for actor in group])
            centres, extents = figure.puppet.boxes(joints)
            distances = np.linalg.norm(centres - camera.origin, axis=1)
            trail = np.outer(distances < _SHADOW_RANGE, sun * _SHADOW_LENGTH / 2)
            kept = np.flatnonzero(camera.sees(centres - trail, extents + np.abs(trail)))
            if not len(kept):
                continue
            centres, extents = centres[kept], extents[kept]
            heads = centres + extents * (0, _HEAD_HEIGHT, 0)
            tolerances = np.linalg.norm(heads - camera.origin, axis=1) * coarseness
            figure.pose([group[place] for place in kept], skylight(heads), tolerances.min())
            self._groups.append((figure, slice(len(feet), len(feet) + len(kept))))
            self.centres, self.extents = (
                np.vstack([self.centres, centres]),
                np.vstack([self.extents, extents]),
            )
            self._distances = np.append(self._distances, distances[kept])
            self._tolerances = np.append(self._tolerances, tolerances)
            feet = np.concatenate([feet, figure.puppet.feet @ joints[kept, :, :, 3]])
        nearest_first = np.argsort(self._distances, kind="stable")
        self.casters = nearest_first[self._distances[nearest_first] < _SHADOW_RANGE]
        feet = feet[nearest_first].reshape(-1, 4)
        self.feet = feet[feet[:, 3] > 0, :3]  # (F, 3), nearest first

    @property
    def reach(self) -> float:
        """Metres from the camera within which all the actors and their shadows lie."""
        return float(np.max(self._distances + _SHADOW_LENGTH, initial=0.0))

    def ranges(self, origin: Point, directions: Floats) -> Floats:
        """As `Skylight.ranges`, to the actors' boxes."""
        steps = 1 / np.where(np.abs(directions) < 1e-9, 1e-9, directions)[:, None]
        middles, halves = (self.centres - origin) * steps, self.extents * np.abs(steps)
        entries, exits = (middles - halves).max(axis=2).clip(0), (middles + halves).min(axis=2)
        found: Floats = np.where(entries <= exits, entries, np.inf).min(axis=1, initial=np.inf)
        return found

    def draws(self, camera: Camera, tolerance: float = 0.0) -> Draws:
        """Those whom `camera` sees, simplified by at least `tolerance` metres."""
        seen, lists = camera.sees(self.centres, self.extents), []
        for figure, rows in self._groups:
            slots = np.flatnonzero(seen[rows])
            tolerances = np.maximum(self._tolerances[rows][slots], tolerance)
            lists.append(figure.draws(slots, self._distances[rows][slots], tolerances))
        return joined(lists)
