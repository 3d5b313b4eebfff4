"""Brings a model within its budget of triangles."""

from collections.abc import Callable, Sequence

import numpy as np

from vrguide.assets.model import Primitive
from vrguide.assets.simplify import reduced
from vrguide.authoring.scans.source import with_triangles
from vrguide.authoring.scans.welding import joined

_STRETCH = 0.01  # per metre: makes a long edge cost a little even on a plane, where it would warp the texture
_COLOUR = 0.7  # the weight of vertex colours against shape


def within_budget(
    primitives: Sequence[Primitive], most: int, report: Callable[[float], None]
) -> list[Primitive]:
    """One for each given, perhaps empty. They are reduced together, so that no crack opens between them.

    The vertices that remain are the scan's own, with their places in the textures.
    """
    shape = joined(primitives)
    traits = shape.positions * _STRETCH
    if any(each.colours is not None for each in primitives):
        colours = [
            np.ones((len(p.positions), 3)) if p.colours is None else p.colours[:, :3] for p in primitives
        ]
        traits = np.c_[traits, np.sqrt(np.concatenate(colours).clip(0)) * _COLOUR]
    triangles = shape.triangles
    for triangles in reduced(shape.positions, shape.triangles, traits, most):
        report(min(1.0, (len(shape.triangles) - len(triangles)) / max(1, len(shape.triangles) - most)))
    starts = np.cumsum([0, *(len(each.positions) for each in primitives)])
    owners = np.searchsorted(starts, triangles[:, 0], "right") - 1
    groups = np.split(triangles, np.searchsorted(owners, np.arange(1, len(primitives))))
    return [
        with_triangles(each, group - start)
        for each, group, start in zip(primitives, groups, starts, strict=False)
    ]
