"""Brings a model within its budget of triangles."""

from collections.abc import Callable, Sequence

import numpy as np

from vrguide.assets.model import Node, Primitive
from vrguide.assets.simplify import reduced
from vrguide.authoring.scans.job import Options
from vrguide.authoring.scans.repainting import repainted
from vrguide.authoring.scans.source import Part, count_triangles, with_triangles
from vrguide.authoring.scans.welding import components, joined, shape_of, welded

_STRETCH = 0.01  # per metre: makes a long edge cost a little even on a plane, where it would warp the texture
_COLOUR = 0.7  # the weight of vertex colours against shape
_LEAST_IN_A_CHART = 5  # triangles: with a budget of fewer, seams and not the shape decide which remain


def within_budget(
    parts: list[Part], options: Options, report: Callable[[float], None], *, scanned: bool
) -> list[Part]:
    """A scan always comes within it, unless it is in countless pieces. A modeller's seams are kept."""
    most = options.most_triangles
    paintable = scanned and any(part.primitive.material.colour_map for part in parts)
    paintable &= all(part.primitive.material.alpha_mode == "OPAQUE" for part in parts)
    fewer = parts
    if not paintable or count_triangles(parts) < 1.5 * most or _charts(parts) * _LEAST_IN_A_CHART <= most:
        primitives = _keeping_seams([part.primitive for part in parts], most, report)
        fewer = [Part(p.node, each) for p, each in zip(parts, primitives, strict=True) if len(each.triangles)]
    if not paintable or count_triangles(fewer) <= most:
        return fewer
    [light] = _keeping_seams([welded(shape_of(parts))], most, report)
    pages = repainted(light, [part.primitive for part in parts], options.most_pixels)
    node = Node(parts[0].node.name)
    return [Part(node, page) for page in pages]


def _charts(parts: list[Part]) -> int:
    shape = shape_of(parts)
    edges = np.concatenate([shape.triangles[:, :2], shape.triangles[:, 1:]])
    return int(components(edges, len(shape.positions)).max()) + 1


def _keeping_seams(
    primitives: Sequence[Primitive], most: int, report: Callable[[float], None]
) -> list[Primitive]:
    """One for each given, perhaps empty. They are reduced together, so that no crack opens between them.

    The vertices that remain are the model's own, with their places in the textures.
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
