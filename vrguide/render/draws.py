"""Lists of things to draw, as arrays, so that Python's work does not grow with their number."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from vrguide.compiled import compiled
from vrguide.space import Ints

Draws: TypeAlias = Ints  # (N, COLUMNS) int64. A row is a run of triangles of one batch
COLUMNS = 5
BATCH, FIRST_TRIANGLE, TRIANGLES, BASE_VERTEX, DISTANCE_MM = range(COLUMNS)
NO_DRAWS: Draws = np.zeros((0, COLUMNS), np.int64)

# The order of drawing. Cut-outs follow opaque things, which hide most of their costly overlap.
STAGES = 5
MATTE, MATTE_CUT, OPAQUE, CUT, BLENDED = range(STAGES)
LEFT_OUT = -1

_FARTHEST_MM = (1 << 24) - 1  # 17 km: things beyond are in no order


def draws_of(batches: ArrayLike, first_triangles: ArrayLike, triangles: ArrayLike) -> Draws:
    columns = np.broadcast_arrays(np.atleast_1d(batches), first_triangles, triangles, 0, 0)
    return np.stack(columns, axis=1).astype(np.int64)


def as_commands(draws: Draws, batches: Ints, stages: Ints, instances: int) -> tuple[Ints, Ints, int]:
    """Puts solid things in order from near to far, and blended ones from far to near.

    Batch b is drawn as `batches[b]`, in `stages[b]`. Returns the commands of glMultiDrawElementsIndirect;
    the stage, batch, start and length of each stretch of them that shares a batch; and their triangles.
    """
    order = _keys(draws, batches, stages).argsort(kind="stable")
    return _commands(draws, order, batches, stages, instances)


@compiled
def _keys(draws: Draws, batches: Ints, stages: Ints) -> Ints:
    """From the highest bits: the stage, the batch's nearest draw, the batch, and the draw's own distance."""
    nearest = np.empty(len(batches), np.int64)
    for batch in range(len(batches)):
        nearest[batch] = _FARTHEST_MM
    for row in range(len(draws)):
        batch = batches[draws[row, BATCH]]
        nearest[batch] = min(nearest[batch], draws[row, DISTANCE_MM])
    keys = np.empty(len(draws), np.int64)
    for row in range(len(draws)):
        batch, stage = batches[draws[row, BATCH]], stages[draws[row, BATCH]]
        distance = min(draws[row, DISTANCE_MM], _FARTHEST_MM)
        rank = _FARTHEST_MM - distance if stage == BLENDED else nearest[batch]
        keys[row] = stage << 60 | rank << 36 | batch << 16 | distance >> 8
    return keys


@compiled
def _commands(
    draws: Draws, order: Ints, batches: Ints, stages: Ints, instances: int
) -> tuple[Ints, Ints, int]:
    commands, stretches = np.empty((len(draws), 5), np.int32), np.empty((len(draws), 4), np.int64)
    count, last, triangles = 0, -1, 0
    for row in order:
        batch, stage = batches[draws[row, BATCH]], stages[draws[row, BATCH]]
        if stage == LEFT_OUT:
            continue
        if last < 0 or stretches[last, 1] != batch:
            last += 1
            stretches[last, 0], stretches[last, 1], stretches[last, 2] = stage, batch, count
        commands[count, 0], commands[count, 1] = 3 * draws[row, TRIANGLES], instances
        commands[count, 2], commands[count, 3] = 3 * draws[row, FIRST_TRIANGLE], draws[row, BASE_VERTEX]
        commands[count, 4] = 0
        count += 1
        stretches[last, 3] = count - stretches[last, 2]
        triangles += draws[row, TRIANGLES]
    return commands[:count], stretches[: last + 1], triangles
