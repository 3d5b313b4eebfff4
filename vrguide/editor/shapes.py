"""See-through shapes laid into the scene, as (N, 8) rows: a corner's place, 1, and its colour."""

import math
from collections.abc import Sequence

import numpy as np

from vrguide.nav.grid import RADIUS, Grid
from vrguide.nav.spans import CELL
from vrguide.space import Floats, Point, unit

NOTHING = np.empty((0, 8), np.float32)
_SIDES = 64
_LIFT = 0.04  # metres, so that what lies on the ground is not lost in it
_QUAD = [0, 1, 2, 2, 1, 3]


def _rows(points: Floats, colour: Sequence[float], alpha: Floats | float) -> Floats:
    rows = np.ones((*points.shape[:-1], 8), np.float32)
    rows[..., :3], rows[..., 4:7], rows[..., 7] = points, colour[:3], alpha
    return rows


def _strip(one: Floats, other: Floats) -> Floats:
    """Triangles between two lines of rows."""
    return np.stack([one[:-1], other[:-1], one[1:], other[1:]], axis=1)[:, _QUAD].reshape(-1, 8)


def circle(middle: Point, radius: float) -> Floats:
    """(N, 3), with the first point again at the end."""
    turns = np.linspace(0, math.tau, _SIDES + 1)
    points: Floats = middle + radius * np.c_[np.cos(turns), np.zeros_like(turns), np.sin(turns)]
    return points


def divided(line: Floats, step: float = 0.5, most: int = 4000) -> Floats:
    """The same line with points about every `step` metres, so that it can follow the ground."""
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(line, axis=0), axis=1))]
    stations = np.union1d(along, np.linspace(0, along[-1], min(int(along[-1] / step) + 2, most)).round(3))
    return np.stack([np.interp(stations, along, axis) for axis in line.T], axis=1)


def wall(foot: Floats, height: float, colour: Sequence[float], alpha: float) -> Floats:
    """It stands on a line, and thins out towards a clear upper rim."""

    def level(up: float, strength: float) -> Floats:
        return _rows(foot + np.array([0, up, 0]), colour, min(strength, 1.0))

    rim = height - 0.025
    return np.concatenate(
        [
            _strip(level(-0.4, alpha), level(rim, alpha * 0.25)),
            _strip(level(rim, alpha * 2), level(height, alpha * 2)),
        ]
    )


def ribbon(line: Floats, width: float, colour: Sequence[float], alpha: float) -> Floats:
    aside = unit(np.cross(np.gradient(line, axis=0), (0, 1, 0))) * width / 2
    lifted = line + np.array([0, _LIFT * 1.5, 0])
    return _strip(_rows(lifted - aside, colour, alpha), _rows(lifted + aside, colour, alpha))


def arrowheads(line: Floats, every: int, size: float, colour: Sequence[float]) -> Floats:
    at = slice(every // 2, None, every)
    ahead = unit(np.gradient(line, axis=0))[at] * size
    aside, middles = np.cross(ahead, (0, 0.6, 0)), line[at] + np.array([0, _LIFT * 2, 0])
    corners = np.stack([middles + ahead, middles - aside, middles + aside], axis=1)
    return _rows(corners, colour, 0.95).reshape(-1, 8)


def walkable(grid: Grid, colour: Sequence[float]) -> Floats:
    """One tile for each run of level cells, eastwards, in which there is room to stand."""
    nodes = np.flatnonzero(grid.clearance >= RADIUS)
    if not len(nodes):
        return NOTHING
    cells, points = grid.cells[nodes], grid.points[nodes].astype(float)
    levels = np.round(points[:, 1] / _LIFT)
    order = np.lexsort((cells, levels))
    cells, points, levels = cells[order], points[order], levels[order]
    breaks = (np.diff(cells) != 1) | (np.diff(levels) != 0) | (cells[1:] % grid.size[0] == 0)
    west, east = points[np.r_[True, breaks]], points[np.r_[breaks, True]]
    half, up = CELL / 2, _LIFT * 1.2
    offsets = np.array([(-half, up, -half), (-half, up, half), (half, up, -half), (half, up, half)])
    corners = np.stack([west, west, east, east], axis=1) + offsets
    return _rows(corners[:, _QUAD], colour, 0.33).reshape(-1, 8)
