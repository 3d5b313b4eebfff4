"""The measures of every character's model, as flat tables that compiled code can look up."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vrguide.render.levels import MOST_LEVELS
from vrguide.render.puppet import Puppet
from vrguide.space import Floats, Ints

_OUTFIT = np.dtype(
    [
        *((name, int) for name in ("first_joint", "joints", "first_bone", "bones", "first_part", "parts")),
        ("first_vertex", int),
        ("first_offset", int),  # among all morph offsets
        ("morphs", int),
        ("errors", float, MOST_LEVELS),  # as in `Levels`
        ("vertex_counts", int, MOST_LEVELS),
    ]
)


class Outfits(NamedTuple):
    """An outfit is a model in one set of materials. Its record points into the other tables."""

    records: NDArray[Any]
    reaches: Floats  # (J,); this and the next three are as in `Puppet`
    feet: Floats  # (J, 2)
    bone_joints: Ints  # (B,)
    joint_from_mesh: Floats  # (B, 4, 4)
    batches: Ints  # (P,) for each part
    first_triangles: Ints  # (P, MOST_LEVELS) among those of all models
    triangle_counts: Ints  # (P, MOST_LEVELS)


def tabulate(models: Sequence[tuple[Puppet, Sequence[Sequence[int]]]]) -> Outfits:
    """Each puppet comes with its parts' batches in each outfit. Their vertices are to follow one another."""
    records, firsts, counts = [], [], []
    joint = bone = part = vertex = offset = triangle = 0
    for puppet, outfits in models:
        levels = puppet.levels
        padded = np.minimum(np.arange(MOST_LEVELS), len(levels.errors) - 1)
        for batches in outfits:
            spans = joint, len(puppet.reaches), bone, len(puppet.joints), part, len(batches)
            morphs = len(puppet.morph_names)
            records.append(
                (*spans, vertex, offset, morphs, levels.errors[padded], levels.vertex_counts[padded])
            )
            firsts.append(levels.first_triangles[padded].T + triangle)
            counts.append(levels.triangle_counts[padded].T)
            part += len(batches)
        joint, bone = joint + len(puppet.reaches), bone + len(puppet.joints)
        vertex, offset = vertex + len(puppet.rows), offset + len(puppet.morph_offsets)
        triangle += len(levels.triangles)
    puppets = [puppet for puppet, _ in models]
    return Outfits(
        np.array(records, _OUTFIT),
        _joined([each.reaches for each in puppets], np.float32),
        _joined([each.feet.T for each in puppets], np.float32, 2),
        _joined([each.joints for each in puppets], np.int64),
        _joined([each.joint_from_mesh for each in puppets], np.float32, 4, 4),
        np.array([batch for _, outfits in models for batches in outfits for batch in batches], np.int64),
        _joined(firsts, np.int64, MOST_LEVELS),
        _joined(counts, np.int64, MOST_LEVELS),
    )


def _joined(tables: Sequence[NDArray[Any]], kind: type, *row: int) -> NDArray[Any]:
    """Always of one type and layout, even if empty, or the kernels would be compiled again."""
    return np.ascontiguousarray(np.concatenate([np.zeros((0, *row)), *tables]), kind)
