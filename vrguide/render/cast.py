"""The actors of one frame: who matters to the picture, and what to draw for each."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from vrguide.compiled import compiled
from vrguide.frame import ActorPose
from vrguide.render import skinning
from vrguide.render.camera import Camera, box_within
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
        heads, distances, kept = survey(centres, extents, camera.origin, camera.planes, np.array(sun, float))
        self._worn, self._distances = worn[kept], distances[kept]
        self.centres, self.extents = centres.take(kept, axis=0), extents.take(kept, axis=0)
        self.casters = int(self._distances.searchsorted(_SHADOW_RANGE))  # how many of the nearest
        self.feet = grounded(feet, kept, camera.origin)  # (F, 3) from the camera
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
    centres: Floats, extents: Floats, eye: Floats, planes: Floats, sun: Floats
) -> tuple[Floats, Floats, Ints]:
    """Each actor's head and its distance; and who is in view, or may have his shadow there, nearest first."""
    heads, distances = np.empty((len(centres), 3)), np.empty(len(centres))
    middle, half = np.empty((1, 3)), np.empty((1, 3))  # of a box round him and his shadow
    kept, count = np.empty(len(centres), np.int64), 0
    for actor in range(len(centres)):
        squared = 0.0
        for axis in range(3):
            heads[actor, axis] = centres[actor, axis] + (axis == 1) * _HEAD_HEIGHT * extents[actor, axis]
            squared += (heads[actor, axis] - eye[axis]) ** 2
        distances[actor] = math.sqrt(squared)
        for axis in range(3):
            trail = sun[axis] * _SHADOW_LENGTH / 2 if distances[actor] < _SHADOW_RANGE else 0.0
            middle[0, axis], half[0, axis] = centres[actor, axis] - trail, extents[actor, axis] + abs(trail)
        if box_within(planes, middle, half, 0):
            place = count
            while place and distances[kept[place - 1]] > distances[actor]:
                kept[place], place = kept[place - 1], place - 1
            kept[place], count = actor, count + 1
    return heads, distances, kept[:count]


@compiled
def grounded(feet: Floats, nearest_first: Ints, origin: Floats) -> Floats:
    """Of the nearest actors that have any. `feet` are as `skinning.measure` gives them."""
    found, count = np.empty((2 * _FOOTED, 3)), 0
    for actor in nearest_first[:_FOOTED]:
        for side in range(2):
            for axis in range(3):
                found[count, axis] = feet[actor, side, axis] - origin[axis]
            count += feet[actor, side, 3] > 0
    return found[:count]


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
