"""Point lights: fires and torches."""

import copy

import numpy as np

from vrguide.assets.model import Model
from vrguide.assets.placement import model_from_nodes
from vrguide.render.camera import Camera
from vrguide.space import Floats

MOST_LAMPS = 8  # as in scene.glsl
_FLICKER_RATES = np.array([7.3, 12.9, 23.1])  # radians a second, with no common beat
_FLICKER_DEPTHS = np.array([0.25, 0.18, 0.1])
_HANDOVER = 2.0  # metres over which a lamp fades as another takes its place


class Lamps:
    def __init__(self, model: Model) -> None:
        lights = {place: node.light for place, node in enumerate(model.nodes) if node.light and node.visible}
        self._positions = model_from_nodes(model)[list(lights), :3, 3]
        self._colours = np.reshape(
            [np.multiply(each.colour, each.intensity) for each in lights.values()], (-1, 3)
        )
        self._reaches = np.array([light.reach for light in lights.values()])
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
        offsets = self._positions - camera.origin
        distances = np.linalg.norm(offsets, axis=1)
        seen = np.flatnonzero(camera.sees(self._positions, np.repeat(self._reaches[:, None], 3, axis=1)))
        seen = seen[np.argsort(distances[seen], kind="stable")]
        chosen = seen[:most]
        strengths = 1 + self._flickers[chosen] * (
            np.sin(time * _FLICKER_RATES + chosen[:, None]) @ _FLICKER_DEPTHS
        )
        if len(seen) > most:
            strengths[-1] *= min(1.0, (distances[seen[most]] - distances[chosen[-1]]) / _HANDOVER)
        rows = np.zeros((len(chosen), 2, 4))
        rows[:, 0, :3], rows[:, 0, 3] = offsets[chosen], self._reaches[chosen] ** -2.0
        rows[:, 1, :3] = self._colours[chosen] * strengths[:, None]
        return rows
