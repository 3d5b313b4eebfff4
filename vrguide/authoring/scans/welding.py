"""Joins what is equal or adjacent: vertices, parts and pieces of surface."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_matrix, csgraph

from vrguide.assets.model import Primitive
from vrguide.authoring.scans.source import Part, with_triangles
from vrguide.space import Floats, Ints

_MIXER = np.uint64(0x9E3779B97F4A7C15)


def equal_rows(*tables: NDArray[Any]) -> tuple[Ints, Ints]:
    """One row of each kind, and the kind of each row. A 64-bit hash of their float32 tells them apart."""
    mixed = np.zeros(len(tables[0]), np.uint64)
    for column in (column for table in tables for column in table.T):
        mixed ^= (column.astype(np.float32) + np.float32(0)).view(np.uint32)  # adding makes -0 into 0
        mixed *= _MIXER
        mixed ^= mixed >> np.uint64(29)
    _, firsts, kinds = np.unique(mixed, return_index=True, return_inverse=True)
    order = np.argsort(firsts)  # the file's order keeps neighbours near in memory
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return firsts[order], ranks[kinds]


def welded(primitive: Primitive) -> Primitive:
    """Vertices that are alike in everything become one."""
    traits = [each for each in (primitive.normals, primitive.colours, *primitive.uvs) if each is not None]
    firsts, kinds = equal_rows(primitive.positions, *traits)
    return with_triangles(primitive, firsts[kinds[primitive.triangles]])


def joined(primitives: Sequence[Primitive]) -> Primitive:
    """Only their shape, as one. Vertices and triangles keep their order."""
    starts = np.cumsum([0, *(len(each.positions) for each in primitives)])
    return Primitive(
        np.concatenate([each.positions for each in primitives]),
        np.concatenate([each.triangles + start for each, start in zip(primitives, starts, strict=False)]),
    )


def clustered(shape: Primitive, size: float) -> Primitive:
    """All vertices in a cube of this size become their mean. Triangles are kept, even those with no area."""
    firsts, cubes = equal_rows(np.floor(shape.positions / size + 0.37))  # floors lie at round heights
    sums = np.stack([np.bincount(cubes, column, len(firsts)) for column in shape.positions.T], axis=1)
    return replace(shape, positions=sums / np.bincount(cubes)[:, None], triangles=cubes[shape.triangles])


def components(edges: Ints, count: int) -> Ints:
    """A label for each of `count` vertices, shared by those that `edges` (E, 2) join."""
    graph = coo_matrix((np.ones(len(edges), bool), (edges[:, 0], edges[:, 1])), (count, count))
    labels: Ints = csgraph.connected_components(graph, directed=False)[1]
    return labels


def crossed(shape: Primitive) -> Floats:
    """(T, 3) normals, each as long as twice its triangle's area."""
    first, second, third = (shape.positions[corner] for corner in shape.triangles.T)
    return np.cross(second - first, third - first)


def shape_of(parts: Sequence[Part]) -> Primitive:
    return joined([part.primitive for part in parts])
