"""Flattens scenery into site space and cuts it into small clusters of triangles that can be culled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import scipy  # which loads its parts at their first use

from vrguide.assets.model import Model, Primitive
from vrguide.assets.placement import (
    check_triangles,
    drawn_triangles,
    model_from_nodes,
    normal_matrices,
    posed,
    rest_posture,
)
from vrguide.render import vertices
from vrguide.space import Floats, Ints, unit

_CLUSTER_TRIANGLES = 192  # fewer cull more tightly, but each cluster costs a little
_ALWAYS = (0.0, np.inf)


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """All the instances of one primitive. Its clusters' triangles follow one another."""

    primitive: Primitive
    rows: Floats  # (V, ROWS, 4) in the site
    triangles: Ints  # (T, 3)
    counts: Ints  # (C,) triangles in each cluster
    lows: Floats  # (C, 3) corners of the clusters' boxes
    highs: Floats
    origins: Floats  # (C, 3) of the clusters' nodes
    ranges: Floats  # (C, 2) draw ranges
    labels: int = 0  # as in `label_masks`


def check_size(model: Model, place: str) -> None:
    check_triangles(drawn_triangles(model), place)


def flatten(model: Model, labels: Mapping[int, tuple[int, ...]] | None = None) -> Iterator[Piece]:
    """Visible meshes at rest, with skins and default morph weights applied."""
    posture = rest_posture(model)
    matrices = model_from_nodes(model, posture)
    instances = defaultdict(list)
    for place, node in enumerate(model.nodes):
        if node.mesh is not None and node.visible:
            masks = (labels or {}).get(place, ())
            instances[node.mesh, masks, None if node.skin is None else place].append(place)
    for (mesh, masks, _), nodes in instances.items():
        origins = matrices[nodes, :3, 3]
        ranges = np.array([model.nodes[place].draw_range or _ALWAYS for place in nodes])
        for number, primitive in enumerate(model.meshes[mesh].primitives):
            if len(primitive.triangles):
                shaped, skinned = posed(model, nodes[0], primitive, posture, matrices)
                piece = _piece(shaped, np.eye(4)[None] if skinned else matrices[nodes], origins, ranges)
                yield replace(piece, labels=masks[number]) if masks else piece


def _piece(primitive: Primitive, matrices: Floats, origins: Floats, ranges: Floats) -> Piece:
    triangles, counts = _clustered(primitive)
    used, triangles = _in_order_of_use(triangles)
    local = vertices.pack(primitive)[used]
    linear = matrices[:, :3, :3]
    rows = np.repeat(local[None], len(matrices), axis=0)
    points = local[:, vertices.POSITION, :3] @ linear.swapaxes(1, 2) + matrices[:, None, :3, 3]
    rows[..., vertices.POSITION, :3] = points
    rows[..., vertices.NORMAL, :3] = unit(
        local[:, vertices.NORMAL, :3] @ normal_matrices(linear).swapaxes(1, 2)
    )
    mirrored = np.linalg.det(linear) < 0
    placed = np.where(mirrored[:, None, None], triangles[:, ::-1], triangles)
    placed = (placed + np.arange(len(matrices))[:, None, None] * len(local)).reshape(-1, 3)
    all_counts = np.tile(counts, len(matrices))
    corners = points.reshape(-1, 3).astype(np.float32)[placed.ravel()]
    starts = (np.cumsum(all_counts) - all_counts) * 3
    slack = abs(primitive.material.sway)
    return Piece(
        primitive,
        rows.reshape(-1, vertices.ROWS, 4),
        placed,
        all_counts,
        np.minimum.reduceat(corners, starts) - slack,
        np.maximum.reduceat(corners, starts) + slack,
        np.repeat(origins, len(counts), axis=0),
        np.repeat(ranges, len(counts), axis=0),
    )


def _clustered(primitive: Primitive) -> tuple[Ints, Ints]:
    """The triangles, cluster by cluster, and the size of each cluster."""
    triangles = np.asarray(primitive.triangles, np.int64)
    if len(triangles) <= _CLUSTER_TRIANGLES:
        return triangles, np.array([len(triangles)])
    tree = scipy.spatial.cKDTree(primitive.positions[triangles].mean(axis=1), leafsize=_CLUSTER_TRIANGLES)
    leaves, branches = [], [tree.tree]
    while branches:
        branch = branches.pop()
        if branch.lesser is None:
            leaves.append(np.sort(branch.indices))  # the modeller's order shares the most vertices
        else:
            branches += [branch.greater, branch.lesser]
    return triangles[np.concatenate(leaves)], np.array([len(leaf) for leaf in leaves])


def _in_order_of_use(triangles: Ints) -> tuple[Ints, Ints]:
    """Renumbers the vertices so that each is fetched near its neighbours. Returns the old numbers too."""
    used, first_uses, places = np.unique(triangles.ravel(), return_index=True, return_inverse=True)
    order = np.argsort(first_uses)
    return used[order], np.argsort(order)[places].reshape(-1, 3)
