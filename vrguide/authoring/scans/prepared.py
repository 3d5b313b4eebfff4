"""A copy of a model that Assimp can read without loss.

Assimp works in float32, whose steps are half a metre at a UTM northing. So the copy's vertices are moved near
to zero, and the exact translations of its nodes are kept aside.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from vrguide.space import Floats

_FAR = 2000.0  # units: from here on, float32 is worse than a ten-thousandth of one


@dataclass(slots=True)
class Prepared:
    data: bytes
    shift: Floats = field(default_factory=lambda: np.zeros(3))  # taken off every vertex
    exact: list[float] = field(default_factory=list)  # the numbers in its nodes' transforms
    embedded: dict[str, bytes] = field(default_factory=dict)  # textures by name
    metres: float | None = None
    up: str | None = None  # "x" too


def common_shift(meshes: Sequence[Floats]) -> Floats:
    """The middle of vertices (N, 3) along the axes where it is far from zero."""
    points = np.concatenate([np.empty((0, 3)), *meshes])
    points = points[np.isfinite(points).all(axis=1)]
    middle = np.round(np.median(points, axis=0)) if len(points) else np.zeros(3)
    return np.where(np.abs(middle) > _FAR, middle, 0.0)


def numbers_in(text: bytes | str) -> Floats:
    """Parted by white space. Raises ValueError for anything else."""
    try:
        return np.fromstring(text, sep=" ") if text.strip() else np.zeros(0)
    except ValueError:
        raise ValueError("a coordinate is not a number") from None


def as_text(values: Floats, between: str = " ") -> str:
    return (f"%.9g{between}" * values.size % tuple(values.ravel().tolist()))[: -len(between)]
