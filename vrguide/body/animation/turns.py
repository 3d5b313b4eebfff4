"""Rotations of many frames at once, as (..., 4) quaternions."""

import numpy as np
from numpy.typing import ArrayLike

from vrguide.space import Floats, unit


def inverted(turns: Floats) -> Floats:
    result: Floats = turns * np.array([-1.0, -1.0, -1.0, 1.0])
    return result


def turned(turns: Floats, vectors: ArrayLike) -> Floats:
    twice = 2 * np.cross(turns[..., :3], np.asarray(vectors))
    result: Floats = vectors + turns[..., 3:] * twice + np.cross(turns[..., :3], twice)
    return result


def about(axis: int, angles: ArrayLike) -> Floats:
    half = np.asarray(angles, float) / 2
    turns = np.zeros((*half.shape, 4))
    turns[..., axis], turns[..., 3] = np.sin(half), np.cos(half)
    return turns


def arcs(starts: Floats, ends: Floats) -> Floats:
    """The shortest turns between unit vectors."""
    cosines = np.sum(starts * ends, axis=-1, keepdims=True)
    return unit(np.concatenate([np.cross(starts, ends), 1 + 1e-9 + cosines], axis=-1))


def from_matrices(matrices: Floats) -> Floats:
    """(..., 3, 3), which may hold a scale."""
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = np.moveaxis(unit(matrices.swapaxes(-1, -2)), (-2, -1), (0, 1))
    # Each row is the quaternion times four of one of its own parts; the largest part is the most exact.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    table = np.moveaxis(np.array(rows), (0, 1), (-2, -1))
    best = np.argmax(np.diagonal(table, axis1=-2, axis2=-1), axis=-1)
    return unit(np.take_along_axis(table, best[..., None, None], axis=-2)[..., 0, :])


def continuous(turns: Floats) -> Floats:
    """With signs chosen so that each frame, along the first axis, is near to the one before."""
    flips = np.where(np.sum(turns[1:] * turns[:-1], axis=-1, keepdims=True) < 0, -1.0, 1.0)
    return np.concatenate([turns[:1], turns[1:] * np.cumprod(flips, axis=0)])
