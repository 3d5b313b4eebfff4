"""What really stands on the site. It is never seen, but it hides virtual things and takes their shadows."""

from dataclasses import replace

import numpy as np
from OpenGL import GL

from vrguide.assets.model import Model
from vrguide.assets.standing import standing
from vrguide.render import vertices
from vrguide.render.camera import Camera
from vrguide.render.clusters import check_size, flatten
from vrguide.render.draws import as_commands, draws_of
from vrguide.render.gl import Defines, Objects, Programs, attach_rows, stream, switch
from vrguide.render.stage import stage_floor
from vrguide.space import Floats

RANGE = 200.0  # metres. Land further off is costly, and hides nothing of a site
_SEAM = 0.06  # metres
_ONE_BATCH = np.zeros(1, np.int64)


def without_landscape(model: Model) -> Model:
    nodes = (replace(node, visible=False) if node.landscape else node for node in model.nodes)
    return replace(model, nodes=tuple(nodes))


def _sealed(positions: Floats) -> Floats:
    """Paths are often lifted a little off the land, and buried things would glint through the seam.

    So a vertex that is just above the lowest one at its place on the map comes down onto it.
    """
    x, z = np.rint(positions[:, [0, 2]] * 1000).T
    order = np.lexsort((positions[:, 1], z, x))
    starts = np.append(True, (np.diff(x[order]) != 0) | (np.diff(z[order]) != 0))
    lowest = np.empty_like(positions)
    lowest[order] = positions[order[starts]][np.cumsum(starts) - 1]
    return np.where(positions[:, 1:2] - lowest[:, 1:2] < _SEAM, lowest, positions)


class Ground:
    """With no model of the present it is the plane y = 0: a guess, which is trusted to hide nothing."""

    def __init__(self, present: Model | None, objects: Objects, programs: Programs) -> None:
        self._programs = programs
        self._hides = present is not None
        model = standing(present or stage_floor())
        check_size(model, "the model of the present")
        pieces = list(flatten(model))
        self._empty = not pieces
        self._two_sided = any(piece.primitive.material.double_sided for piece in pieces)
        if self._empty:
            return
        bases = np.cumsum([0] + [len(piece.rows) for piece in pieces[:-1]])
        triangles = np.concatenate([each.triangles + base for each, base in zip(pieces, bases, strict=True)])
        self._commands, self._vertex_array = objects.buffer(), objects.vertex_array()
        positions = np.concatenate([piece.rows[:, vertices.POSITION] for piece in pieces])
        attach_rows(self._vertex_array, objects.buffer(_sealed(positions)), 1)
        GL.glVertexArrayElementBuffer(self._vertex_array, objects.buffer(triangles.astype(np.uint32)))
        counts = np.concatenate([piece.counts for piece in pieces])
        self._clusters = draws_of(0, np.cumsum(counts) - counts, counts)
        lows = np.concatenate([piece.lows for piece in pieces], dtype=float)
        highs = np.concatenate([piece.highs for piece in pieces], dtype=float)
        self._centres, self._extents = (highs + lows) / 2, (highs - lows) / 2

    def draw(self, camera: Camera, within: float, defines: Defines) -> None:
        """After solid virtual things and before blended ones. `within` is in metres."""
        if self._empty:
            return
        seen = np.flatnonzero(camera.sees(self._centres, self._extents))
        gaps = np.maximum(np.abs(self._centres[seen] - camera.origin) - self._extents[seen], 0)
        distances = np.linalg.norm(gaps, axis=1)
        nearest_first = seen[np.argsort(distances)[: np.count_nonzero(distances < within)]]
        if not len(nearest_first):
            return
        eyes = len(camera.eyes)
        commands, _, triangles = as_commands(self._clusters[nearest_first], _ONE_BATCH, _ONE_BATCH, eyes)
        self._programs.work.triangles += triangles * eyes
        stream(self._commands, commands)
        GL.glBindBuffer(GL.GL_DRAW_INDIRECT_BUFFER, self._commands)
        GL.glUseProgram(self._programs.get(("ground.vert", "ground.frag"), {**defines, "HIDES": self._hides}))
        GL.glBindVertexArray(self._vertex_array)
        switch(GL.GL_CULL_FACE, not self._two_sided)
        self._programs.draw_triangles(len(nearest_first))
        GL.glDisable(GL.GL_CULL_FACE)
