"""Point lights: fires and torches."""

import copy
import math

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.compiled import compiled
from vrguide.render.camera import Camera, box_within
from vrguide.space import Floats

MOST_LAMPS = 8  # as in scene.glsl
_FLICKER = ((7.3, 0.25), (12.9, 0.18), (23.1, 0.1))  # radians a second, with no common beat, and depths
_HANDOVER = 2.0  # metres over which a lamp fades as another takes its place


class Lamps:
    def __init__(self, model: Model) -> None:
        lights = {place: node.light for place, node in enumerate(model.nodes) if node.light and node.visible}
        self._positions = np.ascontiguousarray(model_from_nodes(model)[list(lights), :3, 3], float)
        glows = [(*np.multiply(each.colour, each.intensity), each.flicker) for each in lights.values()]
        self._glows = np.array(glows, float).reshape(-1, 4)  # colour and flicker
        self._reaches = np.array([[each.reach] * 3 for each in lights.values()], float).reshape(-1, 3)

    def beside(self, other: "Lamps") -> "Lamps":
        both = copy.copy(self)
        both._positions = np.concatenate([self._positions, other._positions])
        both._glows = np.concatenate([self._glows, other._glows])
        both._reaches = np.concatenate([self._reaches, other._reaches])
        return both

    def shining(self, camera: Camera, time: float, most: int) -> Floats:
        """(N, 2, 4): place from the camera's origin and 1 / reach², then colour; for the nearest in view."""
        return nearest_lamps(
            camera.planes, camera.origin, self._positions, self._reaches, self._glows, float(time), most
        )


@compiled
def nearest_lamps(
    planes: Floats, origin: Floats, positions: Floats, reaches: Floats, glows: Floats, time: float, most: int
) -> Floats:
    distances = np.empty(len(positions))
    for lamp in range(len(positions)):
        squared = 0.0
        for axis in range(3):
            squared += (positions[lamp, axis] - origin[axis]) ** 2
        distances[lamp] = math.sqrt(squared) if box_within(planes, positions, reaches, lamp) else math.inf
    rows, count, last = np.empty((most, 2, 4)), 0, 0.0
    while True:
        lamp, distance = -1, math.inf
        for other in range(len(distances)):
            if distances[other] < distance:
                lamp, distance = other, distances[other]
        if lamp < 0 or count == most:
            break
        strength = 1.0
        for rate, depth in _FLICKER:
            strength += glows[lamp, 3] * depth * math.sin(time * rate + lamp)
        for axis in range(3):
            rows[count, 0, axis] = positions[lamp, axis] - origin[axis]
            rows[count, 1, axis] = glows[lamp, axis] * strength
        rows[count, 0, 3], rows[count, 1, 3] = 1 / max(reaches[lamp, 0] ** 2, 1e-12), 0.0
        distances[lamp], last, count = math.inf, distance, count + 1
    for axis in range(3 if count else 0):
        rows[count - 1, 1, axis] *= min(1.0, (distance - last) / _HANDOVER)
    return rows[:count]
