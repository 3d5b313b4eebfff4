"""The real ground under a visitor on site, who is not held to the walkable grid."""

import math

import numpy as np
import scipy  # which loads its parts at their first use

from vrguide.nav.baked import BakedGround
from vrguide.nav.solids import Solids
from vrguide.nav.spans import CELL, CLIMB
from vrguide.space import Point


class Relief:
    def __init__(self, ground: BakedGround, real: Solids | None) -> None:
        """With nothing known to be `real`, only the ground is taken to be as the model has it."""
        self._ground, self._real = ground, real
        grid = ground.grid
        self._west, self._north = grid.origin.tolist()
        heights = np.full(grid.size[::-1], math.inf)
        np.minimum.at(heights.reshape(-1), grid.cells, grid.points[:, 1])
        self._heights = heights[
            tuple(
                scipy.ndimage.distance_transform_edt(
                    np.isinf(heights), return_distances=False, return_indices=True
                )
            )
        ]

    def floor(self, x: float, z: float) -> float:
        """Of the nearest walkable ground, so that a GPS error never drops her down a cliff or onto a roof."""
        rows, columns = self._heights.shape
        row = min(max(math.floor((z - self._north) / CELL), 0), rows - 1)
        column = min(max(math.floor((x - self._west) / CELL), 0), columns - 1)
        rough = float(self._heights[row, column])
        exact = (self._real or self._ground).ray((x, rough + CLIMB, z), (x, rough - CLIMB, z))
        return exact[1] if exact else rough

    def ray(self, start: Point, end: Point) -> Point | None:
        """Where the straight line first meets something real."""
        if self._real:
            return self._real.ray(start, end)
        hit = self._ground.ray(start, end)
        return hit if hit and abs(hit[1] - self.floor(hit[0], hit[2])) < 0.01 else None
