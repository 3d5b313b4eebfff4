"""A character's levels of detail, made when it is loaded."""

from dataclasses import dataclass

import numpy as np

from vrguide.space import Floats, Ints

_ERRORS = (0.0004, 0.0009, 0.002, 0.004, 0.009, 0.013, 0.02)  # metres. Beyond these, shins vanish
MOST_LEVELS = len(_ERRORS) + 1
WORTH_SIMPLIFYING = 6000  # triangles
_BENDING = 0.12  # an edge from one joint's flesh to another's strays by this share of its length as they bend
_TINTING = 0.3  # and one from black to white counts as this share
_FACE_IMPORTANCE = 2.5  # for whatever morphs move


@dataclass(frozen=True, slots=True, eq=False)
class Levels:
    errors: Floats  # (L,) metres by which each may differ from the first, ascending from 0
    order: Ints  # the vertices that are used, with those of the simplest levels first
    vertex_counts: Ints  # (L,) how many of them each level needs
    triangles: Ints  # (T, 3) places in `order`; level by level, and part by part within a level
    first_triangles: Ints  # (L, parts)
    triangle_counts: Ints  # (L, parts)


def make_levels(
    points: Floats, triangles: Ints, part_starts: Ints, influences: Floats, colours: Floats, morphed: Ints
) -> Levels:
    """`points` are in metres, and `influences` (V, K) differ by about 1 between two bones' vertices."""
    levels = [triangles]
    if len(triangles) >= WORTH_SIMPLIFYING:
        from vrguide.assets.simplify import simplified  # numba takes a while to load

        traits = np.hstack([_BENDING * influences, _TINTING * colours])
        levels += simplified(points, triangles, traits, np.where(morphed, _FACE_IMPORTANCE, 1), _ERRORS)
    last_level = np.full(len(points), -1)
    for number, level in enumerate(levels):
        last_level[level] = number
    order = np.argsort(-last_level, kind="stable")
    parts = [np.searchsorted(part_starts, level[:, 0], side="right") - 1 for level in levels]
    sizes = np.array([np.bincount(each, minlength=len(part_starts)) for each in parts])
    return Levels(
        errors=np.array([0, *_ERRORS][: len(levels)]),
        order=order[last_level[order] >= 0],
        vertex_counts=np.array([np.count_nonzero(last_level >= number) for number in range(len(levels))]),
        triangles=np.argsort(order)[np.concatenate(levels)],
        first_triangles=np.cumsum(sizes).reshape(sizes.shape) - sizes,
        triangle_counts=sizes,
    )
