"""Scenery as it goes to the graphics card: a few large arrays, worked out once and then cached."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vrguide.assets.model import Material, Model
from vrguide.assets.placement import drawn_triangles
from vrguide.prepared import Prepared
from vrguide.render import vertices
from vrguide.render.clusters import Piece, check_size, flatten
from vrguide.render.labelling import label_masks
from vrguide.site.evidence import Part
from vrguide.space import Floats, Ints

_WORTH_KEEPING = 50_000  # triangles
_LAYOUTS = Prepared(
    "scenery",
    __name__,
    "vrguide.assets",
    "vrguide.render.clusters",
    "vrguide.render.labelling",
    "vrguide.render.vertices",
    "vrguide.site.evidence",
)


@dataclass(frozen=True, slots=True)
class Look:
    """What clusters must share to be drawn together."""

    material: Material
    flat: bool
    labels: int  # as in `label_masks`


@dataclass(frozen=True, slots=True, eq=False)
class Layout:
    """The pieces of `flatten` end to end, with C clusters in all."""

    rows: Floats  # (V, ROWS, 4)
    triangles: Ints  # (T, 3)
    looks: tuple[Look, ...]
    worn: Ints  # (C,) places in `looks`
    counts: Ints  # (C,) triangles
    lows: Floats  # (C, 3)
    highs: Floats
    origins: Floats
    ranges: Floats  # (C, 2)
    shade: tuple[Floats, Ints]  # the points and triangles that shut out light, at their finest


def lay_out(model: Model, evidence: Sequence[Part]) -> Layout | None:
    """None if there is nothing to see."""
    if drawn_triangles(model) < _WORTH_KEEPING:
        return _lay_out(model, evidence)
    check_size(model, "the scenery")
    return _LAYOUTS.get(_lay_out, model, evidence)


def _lay_out(model: Model, evidence: Sequence[Part]) -> Layout | None:
    if not (pieces := list(flatten(model, label_masks(model, evidence)))):
        return None
    bases = np.cumsum([0] + [len(piece.rows) for piece in pieces[:-1]])
    triangles = [
        (piece.triangles + base).astype(np.uint32) for piece, base in zip(pieces, bases, strict=True)
    ]
    looks: dict[Look, int] = {}
    worn = [
        looks.setdefault(
            Look(each.primitive.material, each.primitive.normals is None, each.labels), len(looks)
        )
        for each in pieces
    ]
    return Layout(
        rows=np.concatenate([piece.rows for piece in pieces]),
        triangles=np.concatenate(triangles),
        looks=tuple(looks),
        worn=np.repeat(worn, [len(piece.counts) for piece in pieces]),
        counts=np.concatenate([piece.counts for piece in pieces]),
        lows=np.concatenate([piece.lows for piece in pieces]),
        highs=np.concatenate([piece.highs for piece in pieces]),
        origins=np.concatenate([piece.origins for piece in pieces]),
        ranges=np.concatenate([piece.ranges for piece in pieces]),
        shade=_shade(pieces),
    )


def _shade(pieces: Sequence[Piece]) -> tuple[Floats, Ints]:
    """Welded, since the ray tracer takes long over each point that it is given."""
    corners = [np.zeros((0, 3, 3), np.float32)]
    for piece in pieces:
        material = piece.primitive.material
        if material.alpha_mode == "OPAQUE" and material.casts_shadow:
            finest = piece.triangles[np.repeat(piece.ranges[:, 0] == 0, piece.counts)]
            corners.append(piece.rows[:, vertices.POSITION, :3][finest])
    points, places = np.unique(np.concatenate(corners).reshape(-1, 3).view("V12"), return_inverse=True)
    return points.view(np.float32).reshape(-1, 3), places.reshape(-1, 3).astype(np.int32)
