"""Characters: all are skinned and morphed by one call a frame, into a buffer that every pass draws from."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from vrguide.assets.model import Model, Swaps
from vrguide.frame import ActorPose
from vrguide.render import vertices
from vrguide.render.batches import Batches
from vrguide.render.gl import Objects, Programs, attach_rows, fill, stream
from vrguide.render.outfits import tabulate
from vrguide.render.puppet import SKIN_ROWS, Puppet, make_puppet
from vrguide.render.skinning import ORDER_BYTES
from vrguide.space import Floats, Ints

_VERTEX_BYTES = vertices.ROWS * 16
_SPANS = SKIN_ROWS  # the attribute of skin.vert that is the same for a whole actor


class Figures:
    """Every model on the graphics card, each for any number of actors."""

    def __init__(self, objects: Objects, programs: Programs, batches: Batches) -> None:
        self._programs, self._batches = programs, batches
        self._program = programs.get(("skin.vert",))
        self._models: dict[str, Model] = {}
        self._swaps: dict[str, dict[str, list[int]]] = {}  # each model's batches in each swap
        self._added: dict[str, Puppet] = {}  # kept only until they are loaded, since they are large
        self._rows, self._offsets, self._triangles, self._poses, self._posed, self._orders = (
            objects.buffer(np.zeros(8, np.float32)) for _ in range(6)
        )
        self._offset_texture, self._pose_texture = map(objects.buffer_texture, (self._offsets, self._poses))
        self._source = source = objects.vertex_array()
        attach_rows(source, self._rows, SKIN_ROWS)
        GL.glVertexArrayVertexBuffer(source, 1, self._orders, ORDER_BYTES // 2, ORDER_BYTES)
        GL.glVertexArrayBindingDivisor(source, 1, 1)
        GL.glEnableVertexArrayAttrib(source, _SPANS)
        GL.glVertexArrayAttribIFormat(source, _SPANS, 4, GL.GL_INT, 0)
        GL.glVertexArrayAttribBinding(source, _SPANS, 1)
        self._vertex_array = objects.vertex_array()
        attach_rows(self._vertex_array, self._posed, vertices.ROWS)
        GL.glVertexArrayElementBuffer(self._vertex_array, self._triangles)
        self._room = 0  # vertices that `_posed` can hold
        self._numbers: dict[tuple[str, str], int] = {}  # of the outfits, by model and swap
        self.outfits = tabulate([])

    def add(self, name: str, model: Model, swaps: Swaps) -> None:
        puppet = self._added[name] = make_puppet(model, name)
        batches = {
            texture: [
                self._batches.add(
                    swap.get(p.material, p.material),
                    self._vertex_array,
                    flat=p.flat,
                    actor=True,
                    extent=p.extent,
                )
                for p in puppet.parts
            ]
            for texture, swap in {"": {}, **swaps}.items()
        }
        self._models[name], self._swaps[name] = model, batches

    def load(self) -> None:
        """After the last `add`."""
        if not self._added:
            return
        swaps = self._swaps
        puppets = [self._added.get(name) or make_puppet(self._models[name], name) for name in swaps]
        self._added.clear()
        worn = [(name, texture) for name, batches in swaps.items() for texture in batches]
        self._numbers = {outfit: number for number, outfit in enumerate(worn)}
        batches = (list(each.values()) for each in swaps.values())
        self.outfits = tabulate(list(zip(puppets, batches, strict=True)))
        fill(self._rows, [each.rows for each in puppets])
        fill(self._offsets, [each.morph_offsets for each in puppets])
        fill(self._triangles, [each.levels.triangles.astype(np.uint32) for each in puppets])
        self._make_room(sum(len(each.rows) for each in puppets))

    def let_go(self) -> None:
        self._models.clear()

    def worn_by(self, actors: Sequence[ActorPose]) -> Ints:
        """The number of each one's outfit."""
        numbers = self._numbers
        worn = [numbers.get((each.model, each.texture)) or numbers[each.model, ""] for each in actors]
        return np.array(worn, np.int64)

    def skin(self, poses: Floats, orders: NDArray[Any], vertex_count: int) -> None:
        """Takes what `skinning.pack` gives."""
        if not vertex_count:
            return
        self._make_room(vertex_count)
        stream(self._poses, poses)
        stream(self._orders, orders)
        GL.glUseProgram(self._program)
        GL.glBindTextureUnit(0, self._pose_texture)
        GL.glBindTextureUnit(1, self._offset_texture)
        GL.glBindVertexArray(self._source)
        GL.glBindBuffer(GL.GL_DRAW_INDIRECT_BUFFER, self._orders)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, self._posed)
        GL.glEnable(GL.GL_RASTERIZER_DISCARD)
        GL.glBeginTransformFeedback(GL.GL_POINTS)
        self._programs.draw_points(len(orders), ORDER_BYTES)
        GL.glEndTransformFeedback()
        GL.glDisable(GL.GL_RASTERIZER_DISCARD)
        GL.glBindBufferBase(GL.GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0)

    def _make_room(self, vertex_count: int) -> None:
        if vertex_count > self._room:
            self._room = max(vertex_count, 2 * self._room)  # seldom, as a crowd gathers
            GL.glNamedBufferData(self._posed, self._room * _VERTEX_BYTES, None, GL.GL_DYNAMIC_COPY)
