"""The studio: a tiled floor, with a bench and a double flight of stairs out of sight of the origin."""

import itertools
from dataclasses import replace

import numpy as np

from vrguide.assets.model import Material, Mesh, Model, Node, Primitive
from vrguide.nav.baked import bake_ground
from vrguide.nav.ground import Ground
from vrguide.render.stage import stage_floor
from vrguide.space import Point, as_point

_RISER, _TREAD, _STEPS, _WIDTH, _LANDING = 0.18, 0.3, 8, 1.4, 2.0
_X, _Z = 60.0, 60.0  # of the first riser, which rises towards +Z
STAIRS_FOOT = (_X, 0.0, _Z - 1.0)
_BACK = _Z + 2 * _TREAD * (_STEPS - 1) + _LANDING
STAIRS_TOP = (_X, _RISER * _STEPS, (_Z + _BACK) / 2)
STAIRS_END = (_X, 0.0, _BACK + 1.0)
AT_THE_BENCH = (_X + 6.0, 0.0, _Z - 6.0)
_BENCH = ((-0.5, 0.0, -0.62), (0.5, 0.44, -0.26))  # its corners, from there

_STONE = Material("stairs", (0.2, 0.17, 0.13, 1.0), metallic=0.0)
_QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])


def studio() -> Model:
    floor = stage_floor()
    steps = tuple(
        _box(
            (_X - _WIDTH / 2, _RISER * n, _Z + _TREAD * n),
            (_X + _WIDTH / 2, _RISER * (n + 1), _BACK - _TREAD * n),
        )
        for n in range(_STEPS)
    )
    low, high = (as_point(np.add(AT_THE_BENCH, corner)) for corner in _BENCH)
    steps += (_box(low, high),)
    return replace(
        floor, nodes=(*floor.nodes, Node("stairs", mesh=1)), meshes=(*floor.meshes, Mesh("stairs", steps))
    )


def studio_ground() -> Ground:
    outline = ((_X - 3, _Z - 9), (_X + 9, _Z - 9), (_X + 9, _BACK + 3), (_X - 3, _BACK + 3))
    return bake_ground(studio(), outline, STAIRS_FOOT, "the catalogue's stairs")


def _box(low: Point, high: Point) -> Primitive:
    corners = np.array(list(itertools.product(*zip(low, high, strict=True))), np.float32)
    return Primitive(corners, _QUADS[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), _STONE)
