"""Which evidence labels may fall on which surfaces. Names are settled here, and regions for each pixel."""

from collections.abc import Sequence

import numpy as np

from vrguide.assets.model import Model
from vrguide.evidence import COLOURS, STRIPE, UNLABELLED, Kind
from vrguide.render.gl import Defines
from vrguide.site.evidence import MOST_CORNERS, MOST_PARTS, Part
from vrguide.space import Floats

_EVERYWHERE = 1e9  # metres

PALETTE: Defines = {
    **{kind.name: f"(vec3{colour} / 255.0)" for kind, colour in COLOURS.items()},
    "UNLABELLED": f"(vec3{UNLABELLED} / 255.0)",
    "STRIPE": str(STRIPE),
}


def label_masks(model: Model, parts: Sequence[Part]) -> dict[int, tuple[int, ...]]:
    """By node, a number for each of its primitives, with a bit for each part whose names it fits."""
    lineages: list[tuple[str, ...]] = []
    masks = {}
    for place, node in enumerate(model.nodes if parts else ()):
        lineages.append((node.name, *(() if node.parent is None else lineages[node.parent])))
        if node.mesh is not None:
            masks[place] = tuple(
                sum(part.names(lineages[-1], each.material.name) << bit for bit, part in enumerate(parts))
                for each in model.meshes[node.mesh].primitives
            )
    return masks


def region_uniforms(parts: Sequence[Part]) -> Floats:
    """The `Regions` block of evidence.frag."""
    boxes, spans = np.zeros((2, MOST_PARTS, 4))
    edges, used = np.zeros((MOST_CORNERS, 4)), 0
    for number, part in enumerate(parts):
        corners = np.reshape(part.outline, (-1, 2))
        edges[used : used + len(corners)] = np.hstack([corners, np.roll(corners, 1, axis=0)])
        extent = corners if len(corners) else np.array([[-_EVERYWHERE] * 2, [_EVERYWHERE] * 2])
        boxes[number] = *extent.min(axis=0), *extent.max(axis=0)
        low, high = np.clip(part.heights, -_EVERYWHERE, _EVERYWHERE)
        spans[number] = low, high, used, len(corners) * 4 + list(Kind).index(part.claim.kind)
        used += len(corners)
    return np.concatenate([boxes, spans, edges], dtype=np.float32)
