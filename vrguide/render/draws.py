"""Lists of things to draw, as arrays, so that Python's work does not grow with their number."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vrguide.space import Bools, Floats, Ints


@dataclass(frozen=True, slots=True, eq=False)
class Draws:
    """Runs of triangles; every array is (N,)."""

    batches: Ints
    first_triangles: Ints
    triangle_counts: Ints
    base_vertices: Ints
    distances: Floats  # from the camera

    def __len__(self) -> int:
        return len(self.batches)

    def __getitem__(self, which: Ints | Bools) -> "Draws":
        return Draws(*(column[which] for column in self._columns()))

    def _columns(self) -> tuple[NDArray[Any], ...]:
        return self.batches, self.first_triangles, self.triangle_counts, self.base_vertices, self.distances

    def commands(self, instances: int) -> Ints:
        """(N, 5), as glMultiDrawElementsIndirect reads them."""
        commands = np.zeros((len(self), 5), np.uint32)
        commands[:, 0] = self.triangle_counts * 3
        commands[:, 1] = instances
        commands[:, 2] = self.first_triangles * 3
        commands[:, 3] = self.base_vertices
        return commands

    def stretches(self) -> Iterator[tuple[int, int, int]]:
        """The batch, start and length of each stretch of draws that share a batch. There must be some."""
        changes: list[int] = ((self.batches[1:] != self.batches[:-1]).nonzero()[0] + 1).tolist()
        starts, ends = [0, *changes], [*changes, len(self)]
        for batch, start, end in zip(self.batches[starts].tolist(), starts, ends, strict=True):
            yield batch, start, end - start


_NONE = np.zeros(0, np.int64)
NO_DRAWS = Draws(_NONE, _NONE, _NONE, _NONE, np.zeros(0))


def joined(lists: Iterable[Draws]) -> Draws:
    columns = zip(*(draws._columns() for draws in (NO_DRAWS, *lists)), strict=True)
    return Draws(*(np.concatenate(column) for column in columns))
