"""Everything that stands still, on the graphics card."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vrguide.assets.model import Model
from vrguide.compiled import compiled
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.camera import Camera, box_within
from vrguide.render.draws import BATCH, COLUMNS, DISTANCE_MM, NO_DRAWS, TRIANGLES, Draws, draws_of
from vrguide.render.gl import Objects
from vrguide.render.labelling import region_uniforms
from vrguide.render.lamps import Lamps
from vrguide.render.layout import lay_out
from vrguide.render.skylight import Adaptation, LightMeter, Skylight
from vrguide.site.evidence import Part
from vrguide.space import Bools, Floats

_LONGEST_RUN = 8  # neighbouring clusters become one draw, but not so many that near cannot go before far


class Clusters(NamedTuple):
    draws: Draws
    apart: Bools  # from the one before
    centres: Floats
    extents: Floats
    origins: Floats  # this and the next are as in `Piece`
    ranges: Floats


class Scenery:
    def __init__(
        self, model: Model, objects: Objects, batches: Batches, evidence: Sequence[Part] = ()
    ) -> None:
        layout = lay_out(model, evidence)
        self.regions = objects.buffer(region_uniforms(evidence)) if evidence else 0
        self.skylight = (
            Skylight(*layout.shade) if layout else Skylight(np.zeros((0, 3)), np.zeros((0, 3), int))
        )
        self.adaptation, self.lamps = Adaptation(self.skylight), Lamps(model)
        self.meter = LightMeter(self.skylight)
        self._empty = layout is None
        if layout is None:
            return
        vertex_array = vertices.make_vertex_array(objects, objects.buffer(layout.rows), layout.triangles)
        numbers = [
            batches.add(look.material, vertex_array, flat=look.flat, labels=look.labels)
            for look in layout.looks
        ]
        lows, highs, origins, ranges = (
            np.array(each, float, order="C")
            for each in (layout.lows, layout.highs, layout.origins, layout.ranges)
        )
        draws = draws_of(
            np.array(numbers)[layout.worn], np.cumsum(layout.counts) - layout.counts, layout.counts
        )
        # Blended clusters stay apart, to be sorted one by one.
        blended = np.array([look.material.alpha_mode == "BLEND" for look in layout.looks])[layout.worn]
        apart = (
            blended
            | (np.arange(len(draws)) % _LONGEST_RUN == 0)
            | (np.diff(draws[:, BATCH], prepend=-1) != 0)
        )
        self._clusters = Clusters(draws, apart, (highs + lows) / 2, (highs - lows) / 2, origins, ranges)

    def draws(self, camera: Camera, visitor: Floats, reach: float) -> Draws:
        """What `camera` sees of the things that are in range of `visitor`."""
        if self._empty:
            return NO_DRAWS
        return runs(self._clusters, camera.planes, visitor, float(reach))


@compiled
def runs(clusters: Clusters, planes: Floats, visitor: Floats, reach: float) -> Draws:
    """The clusters that are in range and within a camera's `planes`, with neighbours joined."""
    centres, extents, origins, ranges = clusters.centres, clusters.extents, clusters.origins, clusters.ranges
    draws, last, previous = np.empty((len(centres), COLUMNS), np.int64), -1, -2
    for cluster in range(len(centres)):
        to_origin = to_centre = 0.0
        for axis in range(3):
            to_origin += (origins[cluster, axis] - visitor[axis]) ** 2
        if not ranges[cluster, 0] <= math.sqrt(to_origin) / reach < ranges[cluster, 1]:
            continue
        if not box_within(planes, centres, extents, cluster):
            continue
        for axis in range(3):
            to_centre += (centres[cluster, axis] - visitor[axis]) ** 2
        distance = int(math.sqrt(to_centre) * 1000)
        if cluster == previous + 1 and not clusters.apart[cluster]:
            draws[last, TRIANGLES] += clusters.draws[cluster, TRIANGLES]
            distance = min(distance, draws[last, DISTANCE_MM])
        else:
            last += 1
            for column in range(COLUMNS):
                draws[last, column] = clusters.draws[cluster, column]
        draws[last, DISTANCE_MM], previous = distance, cluster
    return draws[: last + 1]
