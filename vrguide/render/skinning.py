"""The loops over actors and their joints. `worn` is each actor's outfit, and `joints` all their matrices."""

import math

import numpy as np

from vrguide.compiled import compiled
from vrguide.render.draws import BASE_VERTEX, BATCH, COLUMNS, DISTANCE_MM, FIRST_TRIANGLE, TRIANGLES, Draws
from vrguide.render.levels import MOST_LEVELS
from vrguide.render.outfits import Outfits
from vrguide.space import Bools, Floats, Ints

ORDER_BYTES = 32  # for an actor: a command of glMultiDrawArraysIndirect, then `spans` of skin.vert


@compiled
def measure(
    outfits: Outfits, worn: Ints, joints: Floats, morphs: Floats
) -> tuple[Ints, Floats, Floats, Floats]:
    """Where each actor begins in `joints` and `morphs`; his box's centre and half size; and his two feet.

    A foot is a place and 1, or all zeros for a figure that has none.
    """
    count, joint, morph = len(worn), 0, 0
    starts = np.empty((count, 2), np.int64)
    for actor in range(count):
        starts[actor, 0], starts[actor, 1] = joint, morph
        joint += outfits.records[worn[actor]].joints
        morph += outfits.records[worn[actor]].morphs
    if joint != len(joints) or morph != len(morphs):
        raise ValueError("an actor's joints or morphs are not those of his model")
    centres, extents, feet = np.empty((count, 3)), np.empty((count, 3)), np.zeros((count, 2, 4))
    for actor in range(count):
        outfit = outfits.records[worn[actor]]
        west, low, north, east, high, south = math.inf, math.inf, math.inf, -math.inf, -math.inf, -math.inf
        for place in range(outfit.joints):
            joint, own = starts[actor, 0] + place, outfit.first_joint + place
            scale = 0.0
            for axis in range(3):
                x, y, z = joints[joint, 0, axis], joints[joint, 1, axis], joints[joint, 2, axis]
                scale = max(scale, x * x + y * y + z * z)
            if outfits.reaches[own] >= 0:
                reach = math.sqrt(scale) * outfits.reaches[own]
                x, y, z = joints[joint, 0, 3], joints[joint, 1, 3], joints[joint, 2, 3]
                west, low, north = min(west, x - reach), min(low, y - reach), min(north, z - reach)
                east, high, south = max(east, x + reach), max(high, y + reach), max(south, z + reach)
            for side in range(2):
                if outfits.feet[own, side]:
                    for axis in range(4):
                        feet[actor, side, axis] += outfits.feet[own, side] * joints[joint, axis, 3]
        for axis, least, most in ((0, west, east), (1, low, high), (2, north, south)):
            centres[actor, axis], extents[actor, axis] = (most + least) / 2, (most - least) / 2
    return starts, centres, extents, feet


@compiled
def _level(errors: Floats, tolerance: float) -> int:
    """The simplest that stays within it."""
    level = 0
    while level + 1 < MOST_LEVELS and errors[level + 1] <= tolerance:
        level += 1
    return level


@compiled
def pack(
    outfits: Outfits,
    worn: Ints,
    joints: Floats,
    morphs: Floats,
    starts: Ints,
    light: Floats,
    tolerances: Floats,
) -> tuple[Floats, Ints, Ints]:
    """The `poses` of skin.vert, an order for each actor, and where each one's vertices will begin and end."""
    count, size = len(worn), 0
    for actor in range(count):
        outfit = outfits.records[worn[actor]]
        size += 1 + 3 * outfit.bones + outfit.morphs
    poses, orders = np.empty((size, 4), np.float32), np.empty((count, ORDER_BYTES // 4), np.int32)
    bases = np.empty(count + 1, np.int64)
    row = bases[0] = 0
    for actor in range(count):
        outfit, first_row = outfits.records[worn[actor]], row
        for column in range(4):
            poses[row, column] = light[actor, column]
        row += 1
        for bone in range(outfit.first_bone, outfit.first_bone + outfit.bones):
            joint = starts[actor, 0] + outfits.bone_joints[bone]
            for axis in range(3):
                for column in range(4):
                    entry = np.float32(0)
                    for k in range(4):
                        entry += joints[joint, axis, k] * outfits.joint_from_mesh[bone, k, column]
                    poses[row, column] = entry
                row += 1
        morphing = False
        for morph in range(outfit.morphs):
            poses[row + morph, 0] = morphs[starts[actor, 1] + morph]
            morphing |= poses[row + morph, 0] != 0
        vertices = outfit.vertex_counts[_level(outfit.errors, tolerances[actor])]
        order = (vertices, 1, outfit.first_vertex, actor, first_row, row, outfit.first_offset, int(morphing))
        for column in range(len(order)):
            orders[actor, column] = order[column]
        bases[actor + 1] = bases[actor] + vertices
        row += outfit.morphs
    return poses, orders, bases


@compiled
def draws_for(
    outfits: Outfits,
    worn: Ints,
    seen: Bools,
    bases: Ints,
    distances: Floats,
    tolerances: Floats,
    least: float,
) -> Draws:
    """Each part of each seen actor, in the simplest triangles that stay within his tolerance or `least`."""
    count = 0
    for actor in range(len(worn)):
        count += outfits.records[worn[actor]].parts * seen[actor]
    draws, row = np.empty((count, COLUMNS), np.int64), 0
    for actor in range(len(worn)):
        outfit = outfits.records[worn[actor]]
        level = _level(outfit.errors, max(tolerances[actor], least))
        for part in range(outfit.first_part, outfit.first_part + outfit.parts * seen[actor]):
            draws[row, BATCH] = outfits.batches[part]
            draws[row, FIRST_TRIANGLE] = outfits.first_triangles[part, level]
            draws[row, TRIANGLES] = outfits.triangle_counts[part, level]
            draws[row, BASE_VERTEX] = bases[actor]
            draws[row, DISTANCE_MM] = distances[actor] * 1000
            row += 1
    return draws
