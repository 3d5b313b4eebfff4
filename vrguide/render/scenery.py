"""Everything that stands still, on the graphics card."""

from collections.abc import Sequence

import numpy as np

from vrguide.assets.model import Model
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.camera import Camera
from vrguide.render.clusters import check_size, flatten
from vrguide.render.draws import NO_DRAWS, Draws
from vrguide.render.gl import Objects
from vrguide.render.labelling import label_masks, region_uniforms
from vrguide.render.lamps import Lamps
from vrguide.render.skylight import Adaptation, Skylight
from vrguide.site.evidence import Part
from vrguide.space import Floats

_LONGEST_RUN = 8  # neighbouring clusters become one draw, but not so many that near cannot go before far


class Scenery:
    def __init__(
        self, model: Model, objects: Objects, batches: Batches, evidence: Sequence[Part] = ()
    ) -> None:
        check_size(model, "the scenery")
        pieces = list(flatten(model, label_masks(model, evidence)))
        self.regions = objects.buffer(region_uniforms(evidence)) if evidence else 0
        self.skylight = Skylight(pieces)
        self.adaptation, self.lamps = Adaptation(self.skylight), Lamps(model)
        self._empty = not pieces
        if self._empty:
            return
        bases = np.cumsum([0] + [len(piece.rows) for piece in pieces[:-1]])
        triangles = np.concatenate(
            [piece.triangles + base for piece, base in zip(pieces, bases, strict=True)]
        )
        rows = objects.buffer(np.concatenate([piece.rows for piece in pieces]))
        vertex_array = vertices.make_vertex_array(objects, rows, triangles)
        numbers = [
            batches.add(
                piece.primitive.material,
                vertex_array,
                flat=piece.primitive.normals is None,
                labels=piece.labels,
            )
            for piece in pieces
        ]
        sizes = [len(piece.counts) for piece in pieces]
        self._batches = np.repeat(numbers, sizes)
        self._counts = np.concatenate([piece.counts for piece in pieces])
        self._firsts = np.cumsum(self._counts) - self._counts
        lows, highs = (
            np.concatenate([each.lows for each in pieces]),
            np.concatenate([each.highs for each in pieces]),
        )
        self._centres, self._extents = (highs + lows) / 2, (highs - lows) / 2
        self._origins = np.concatenate([piece.origins for piece in pieces])
        self._ranges = np.concatenate([piece.ranges for piece in pieces])
        # Blended clusters stay apart, to be sorted one by one.
        blended = np.repeat([piece.primitive.material.alpha_mode == "BLEND" for piece in pieces], sizes)
        places = np.arange(len(blended))
        self._runs = np.cumsum(
            blended | (places % _LONGEST_RUN == 0) | (np.diff(self._batches, prepend=-1) != 0)
        )

    def draws(self, camera: Camera, visitor: Floats, reach: float) -> Draws:
        """What `camera` sees of the things that are in range of `visitor`."""
        if self._empty:
            return NO_DRAWS
        seen = np.flatnonzero(camera.sees(self._centres, self._extents))
        away = _lengths(self._origins[seen] - visitor) / reach
        seen = seen[(self._ranges[seen, 0] <= away) & (away < self._ranges[seen, 1])]
        if not len(seen):
            return NO_DRAWS
        starts = np.flatnonzero(np.diff(seen + self._runs[seen], prepend=-2) != 1)
        return Draws(
            self._batches[seen[starts]],
            self._firsts[seen[starts]],
            np.add.reduceat(self._counts[seen], starts),
            np.zeros(len(starts), int),
            np.minimum.reduceat(_lengths(self._centres[seen] - visitor), starts),
        )


def _lengths(vectors: Floats) -> Floats:
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return lengths
