"""The actors of one frame: who matters to the picture, and what to draw for each."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from vrguide.compiled import compiled
from vrguide.frame import ActorPose
from vrguide.render import skinning
from vrguide.render.camera import Camera
from vrguide.render.draws import Draws
from vrguide.render.figures import Figures
from vrguide.space import Floats, Ints, Point

_SHADOW_LENGTH = 8.0  # metres behind an actor in which his shadow may fall
_SHADOW_RANGE = 45.0  # metres from the visitor beyond which nobody casts one
_HEAD_HEIGHT = 0.6  # of the way from an actor's middle to his top: where the sky's light is measured
_FOOTED = 8  # the nearest, of whom some have feet that darken the ground
NO_JOINTS, NO_MORPHS = np.zeros((0, 4, 4), np.float32), np.zeros(0, np.float32)


class Cast:
    """Poses everyone whom `camera` sees, or whose shadow it may see. Arrays list them, the nearest first.

    `coarseness` is the angle, in radians, by which a simplified actor may differ from the true one.
    `skylight` is as `LightMeter.read`.
    """

    def __init__(
        self,
        figures: Figures,
        actors: Sequence[ActorPose],
        camera: Camera,
        sun: Point,
        skylight: Callable[[Sequence[str], Floats, Floats, Ints], Floats],
        coarseness: float,
    ) -> None:
        self._outfits, worn = figures.outfits, figures.worn_by(actors)
        joints = np.concatenate([NO_JOINTS, *[each.site_from_joint for each in actors]], dtype=np.float32)
        morphs = np.concatenate([NO_MORPHS, *[each.morph_weights for each in actors]], dtype=np.float32)
        starts, centres, extents, feet = skinning.measure(self._outfits, worn, joints, morphs)
        heads, distances, shaded_centres, shaded_extents = survey(
            centres, extents, camera.origin, np.array(sun, float)
        )
        nearest_first = distances.argsort(kind="stable")
        kept = nearest_first[camera.sees(shaded_centres, shaded_extents)[nearest_first]]
        self._worn, self._distances = worn[kept], distances[kept]
        self.centres, self.extents = centres.take(kept, axis=0), extents.take(kept, axis=0)
        self.casters = int(self._distances.searchsorted(_SHADOW_RANGE))  # how many of the nearest
        feet = feet.take(kept[:_FOOTED], axis=0).reshape(-1, 4)
        self.feet = feet[feet[:, 3] > 0, :3]  # (F, 3)
        self._tolerances = self._distances * coarseness
        light = skylight([each.actor for each in actors], heads, distances, kept)
        poses, orders, self._bases = skinning.pack(
            self._outfits, self._worn, joints, morphs, starts.take(kept, axis=0), light, self._tolerances
        )
        figures.skin(poses, orders, int(self._bases[-1]))

    @property
    def reach(self) -> float:
        """Metres from the camera within which all the actors and their shadows lie."""
        return float(np.max(self._distances + _SHADOW_LENGTH, initial=0.0))

    def ranges(self, origin: Point, directions: Floats) -> Floats:
        """As `Skylight.ranges`, to the actors' boxes."""
        return ranges_to_boxes(self.centres - origin, self.extents, directions)

    def draws(self, camera: Camera, tolerance: float = 0.0) -> Draws:
        """Those whom `camera` sees, simplified by at least `tolerance` metres."""
        seen = camera.sees(self.centres, self.extents)
        return skinning.draws_for(
            self._outfits, self._worn, seen, self._bases, self._distances, self._tolerances, tolerance
        )


@compiled
def survey(
    centres: Floats, extents: Floats, eye: Floats, sun: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each actor's head, its distance, and the centre and half size of a box round him and his shadow."""
    count = len(centres)
    heads, distances = np.empty((count, 3)), np.empty(count)
    shaded_centres, shaded_extents = np.empty((count, 3)), np.empty((count, 3))
    for actor in range(count):
        squared = 0.0
        for axis in range(3):
            heads[actor, axis] = centres[actor, axis] + (axis == 1) * _HEAD_HEIGHT * extents[actor, axis]
            squared += (heads[actor, axis] - eye[axis]) ** 2
        distances[actor] = math.sqrt(squared)
        for axis in range(3):
            trail = sun[axis] * _SHADOW_LENGTH / 2 if distances[actor] < _SHADOW_RANGE else 0.0
            shaded_centres[actor, axis] = centres[actor, axis] - trail
            shaded_extents[actor, axis] = extents[actor, axis] + abs(trail)
    return heads, distances, shaded_centres, shaded_extents


@compiled
def ranges_to_boxes(centres: Floats, extents: Floats, directions: Floats) -> Floats:
    """For rays from the origin."""
    found = np.empty(len(directions))
    for ray in range(len(directions)):
        found[ray] = math.inf
        for box in range(len(centres)):
            entry, leaving = 0.0, math.inf
            for axis in range(3):
                step = 1 / directions[ray, axis] if abs(directions[ray, axis]) > 1e-9 else 1e9
                middle, half = centres[box, axis] * step, extents[box, axis] * abs(step)
                entry, leaving = max(entry, middle - half), min(leaving, middle + half)
            if entry <= leaving:
                found[ray] = min(found[ray], entry)
    return found
