"""The teleport pointer: an arc, and a ring where it lands.

Shape tells what colour tells, for those who cannot tell red from green: a refused arc is broken, and its ring
is smaller and crossed out.
"""

import numpy as np

from vrguide.assets.model import Material
from vrguide.frame import TeleportAim
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.draws import NO_DRAWS, Draws, draws_of
from vrguide.render.gl import Objects, stream
from vrguide.render.skylight import Ranges
from vrguide.space import Floats, Ints, Point, as_point, unit

_STEPS, _SIDES = 48, 7  # of each part, which is a sheet of vertices
_PARTS = _SHADE, _FIRST_MARK, _SECOND_MARK, _RING, _ARC = range(5)  # in the order of drawing
_ALLOWED, _REFUSED, _DARK = (0.1, 1.0, 0.25), (0.95, 0.06, 0.03), (0.004, 0.006, 0.008)
_ARC_RADII = (0.003, 0.02)  # metres, at the hand and at the end
_RING_RADIUS, _RING_THICKNESS, _LIFT = 0.38, 0.02, 0.05
_REFUSED_RING = 0.65
_GLOW_HEIGHT = 0.22  # the glow shows over grass and on rough ground, where the ring may not
_ALONG, _ACROSS = np.linspace(0, 1, _STEPS), np.linspace(0, 1, _SIDES)
_CIRCLE = np.stack([np.cos(_ALONG * 2 * np.pi), np.zeros(_STEPS), np.sin(_ALONG * 2 * np.pi)], axis=1)
_FROM_THE_HAND = np.minimum(_ALONG * 12, 1)[:, None]
_FEELERS, _FEELER_HEIGHT = _CIRCLE[:-1:6] * _RING_RADIUS, 1.0
_MOST_RISE = 0.35  # metres within the ring; what is higher or lower is a wall or a drop
_DASHES = (np.arange(_STEPS) % 4 < 2)[:, None]


def _triangles() -> Ints:
    grid = np.arange(len(_PARTS) * _STEPS * _SIDES).reshape(-1, _STEPS, _SIDES)
    corners = np.stack([grid[:, :-1, :-1], grid[:, :-1, 1:], grid[:, 1:, 1:], grid[:, 1:, :-1]], axis=-1)
    return corners[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _tube(path: Floats, radii: Floats | float) -> Floats:
    """(steps, sides, 3) round a path that lies in a vertical or a level plane."""
    ahead = unit(np.gradient(path, axis=0))
    side = unit(np.cross(ahead, (1e-4, 1, 0)))
    turns = _ACROSS[:, None] * 2 * np.pi
    around = side[:, None] * np.cos(turns) + np.cross(ahead, side)[:, None] * np.sin(turns)
    points: Floats = path[:, None] + around * np.reshape(radii, (-1, 1, 1))
    return points


def _mark(*, allowed: bool) -> Floats:
    """Vertices of all the parts, round the origin. The arc has only its colour."""
    rows = np.zeros((len(_PARTS), _STEPS, _SIDES, vertices.ROWS, 4), np.float32)
    places, colours = rows[..., vertices.POSITION, :3], rows[..., vertices.COLOUR, :]
    ring = _CIRCLE * _RING_RADIUS * (1 if allowed else _REFUSED_RING)
    colours[:] = (*(_ALLOWED if allowed else _REFUSED), 1.0)
    places[_RING] = _tube(ring, _RING_THICKNESS)
    places[_SHADE] = ring[:, None] * _ACROSS[:, None] * 1.35 - (0, _RING_THICKNESS, 0)
    colours[_SHADE] = (*_DARK, 0.55)  # green must show on grass
    colours[_SHADE, :, -1, 3] = 0
    colours[_ARC, ..., 3] = 0.8 * _FROM_THE_HAND * (1 if allowed else _DASHES)
    if allowed:
        places[_FIRST_MARK] = ring[:, None] + np.outer(_ACROSS, (0, _GLOW_HEIGHT, 0))
        colours[_FIRST_MARK, ..., 3] = 0.5 * (1 - _ACROSS) ** 2
        places[_SECOND_MARK] = _tube(ring * 0.15, _RING_THICKNESS)
    else:
        for part, end in ((_FIRST_MARK, (1, 0, 1)), (_SECOND_MARK, (1, 0, -1))):
            stroke = np.outer(2 * _ALONG - 1, unit(end)) * _RING_RADIUS * _REFUSED_RING
            places[part] = _tube(stroke, _RING_THICKNESS)
    return rows


def _lie_of_the_land(landing: Point, ranges: Ranges) -> tuple[Floats, float]:
    """The ground's rise along x and z, and how far steps stand above that plane. Else it buries the ring."""
    rays = _FEELERS - (0, _FEELER_HEIGHT, 0)
    lengths = ranges((landing[0], landing[1] + _FEELER_HEIGHT, landing[2]), rays)
    near = np.abs(lengths - 1) * _FEELER_HEIGHT < _MOST_RISE
    if np.count_nonzero(near) < 3:
        return np.zeros(2), 0.0
    hits = rays[near] * lengths[near, None] + (0, _FEELER_HEIGHT, 0)
    slope = np.linalg.lstsq(hits[:, ::2], hits[:, 1])[0]
    return slope, float(np.max(hits[:, 1] - hits[:, ::2] @ slope, initial=0.0))


class Pointer:
    def __init__(self, objects: Objects, batches: Batches) -> None:
        self._marks = {allowed: _mark(allowed=allowed) for allowed in (False, True)}
        self._buffer = objects.buffer(self._marks[True])
        triangles = _triangles()
        material = Material("teleport pointer", alpha_mode="BLEND", unlit=True, double_sided=True)
        batch = batches.add(
            material, vertices.make_vertex_array(objects, self._buffer, triangles), flat=False
        )
        self._draws = draws_of(batch, 0, len(triangles))

    def draws(self, aim: TeleportAim | None, ranges: Ranges) -> Draws:
        if aim is None or len(aim.arc) < 2:
            return NO_DRAWS
        given = np.linspace(0, 1, len(aim.arc))
        arc = np.stack([np.interp(_ALONG, given, axis) for axis in aim.arc.T], axis=1)
        rows = self._marks[aim.allowed].copy()
        places = rows[..., vertices.POSITION, :3]
        slope, bumps = _lie_of_the_land(as_point(arc[-1]), ranges)
        places[..., 1] += places[..., ::2] @ slope + bumps + _LIFT
        places += arc[-1]
        places[_ARC] = _tube(arc, np.linspace(*_ARC_RADII, _STEPS))
        stream(self._buffer, rows)
        return self._draws
