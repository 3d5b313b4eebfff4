"""Everything that stands still, on the graphics card."""

from collections.abc import Sequence

import numpy as np

from vrguide.assets.model import Model
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.camera import Camera
from vrguide.render.draws import NO_DRAWS, Draws
from vrguide.render.gl import Objects
from vrguide.render.labelling import region_uniforms
from vrguide.render.lamps import Lamps
from vrguide.render.layout import lay_out
from vrguide.render.skylight import Adaptation, Skylight
from vrguide.site.evidence import Part
from vrguide.space import Floats

_LONGEST_RUN = 8  # neighbouring clusters become one draw, but not so many that near cannot go before far


class Scenery:
    def __init__(
        self, model: Model, objects: Objects, batches: Batches, evidence: Sequence[Part] = ()
    ) -> None:
        layout = lay_out(model, evidence)
        self.regions = objects.buffer(region_uniforms(evidence)) if evidence else 0
        self.skylight = (
            Skylight(*layout.shade()) if layout else Skylight(np.zeros((0, 3)), np.zeros((0, 3), int))
        )
        self.adaptation, self.lamps = Adaptation(self.skylight), Lamps(model)
        self._empty = layout is None
        if layout is None:
            return
        vertex_array = vertices.make_vertex_array(objects, objects.buffer(layout.rows), layout.triangles)
        numbers = [
            batches.add(look.material, vertex_array, flat=look.flat, labels=look.labels)
            for look in layout.looks
        ]
        self._batches, self._counts = np.array(numbers)[layout.worn], layout.counts
        self._firsts = np.cumsum(self._counts) - self._counts
        self._centres, self._extents = (layout.highs + layout.lows) / 2, (layout.highs - layout.lows) / 2
        self._origins, self._ranges = layout.origins, layout.ranges
        # Blended clusters stay apart, to be sorted one by one.
        blended = np.array([look.material.alpha_mode == "BLEND" for look in layout.looks])[layout.worn]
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
