"""Point lights: fires and torches."""

import copy
import math

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.render.camera import Camera
from vrguide.space import Floats

MOST_LAMPS = 8  # as in scene.glsl
_FLICKER = ((7.3, 0.25), (12.9, 0.18), (23.1, 0.1))  # radians a second, with no common beat, and depths
_HANDOVER = 2.0  # metres over which a lamp fades as another takes its place


class Lamps:
    def __init__(self, model: Model) -> None:
        lights = {place: node.light for place, node in enumerate(model.nodes) if node.light and node.visible}
        self._positions = np.ascontiguousarray(model_from_nodes(model)[list(lights), :3, 3], float)
        self._colours = np.reshape(
            [np.multiply(each.colour, each.intensity) for each in lights.values()], (-1, 3)
        )
        self._reaches = np.array([light.reach for light in lights.values()], float)
        self._flickers = np.array([light.flicker for light in lights.values()])

    def beside(self, other: "Lamps") -> "Lamps":
        both = copy.copy(self)
        both._positions = np.concatenate([self._positions, other._positions])
        both._colours = np.concatenate([self._colours, other._colours])
        both._reaches = np.concatenate([self._reaches, other._reaches])
        both._flickers = np.concatenate([self._flickers, other._flickers])
        return both

    def shining(self, camera: Camera, time: float, most: int) -> Floats:
        """(N, 2, 4): place from the camera's origin and 1 / reach², then colour; for the nearest in view."""
        seen = camera.sees(self._positions, self._reaches[:, None].repeat(3, axis=1)).nonzero()[0]
        offsets = (self._positions.take(seen, axis=0) - camera.origin).tolist()
        nearest = sorted(
            (math.hypot(*away), lamp, away) for lamp, away in zip(seen.tolist(), offsets, strict=True)
        )
        rows = []
        for place, (distance, lamp, away) in enumerate(nearest[:most], 1):
            waves = sum([depth * math.sin(time * rate + lamp) for rate, depth in _FLICKER])
            strength = 1 + self._flickers.item(lamp) * waves
            if place == most < len(nearest):
                strength *= min(1.0, (nearest[most][0] - distance) / _HANDOVER)
            red, green, blue = self._colours[lamp].tolist()
            rows += [
                *away,
                self._reaches.item(lamp) ** -2.0,
                red * strength,
                green * strength,
                blue * strength,
                0.0,
            ]
        return np.array(rows).reshape(-1, 2, 4)
