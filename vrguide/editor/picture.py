"""The scene as a visit draws it, and shapes laid into that. Each is kept until it changes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from OpenGL import GL

from vrguide.editor.camera import Sight
from vrguide.evidence import Chip
from vrguide.frame import Frame, FrameInput, Snapshot, View
from vrguide.render.camera import camera_of
from vrguide.render.gl import Objects, Programs, attach_rows, require_complete, reset_state, stream
from vrguide.render.renderer import Renderer
from vrguide.space import Floats, Pose

_LAYERS = 2


class Picture:
    def __init__(self, objects: Objects) -> None:
        self._program = Programs(objects).get(("marks.vert", "marks.frag"))
        self._targets = objects.enter_context(Objects())
        self._layers = [(objects.vertex_array(), objects.buffer()) for _ in range(_LAYERS)]
        for vertex_array, buffer in self._layers:
            attach_rows(vertex_array, buffer, 2)
        self._uploaded: list[Floats | None] = [None] * _LAYERS
        self._size, self._fresh = (0, 0), False
        self.texture = 0  # its rows run upwards

    def draw_scene(
        self, renderer: Renderer, snapshot: Snapshot, sight: Sight, density: float, legend: tuple[Chip, ...]
    ) -> None:
        """`density` is the screen's pixels for each of the sight's."""
        size = max(round(sight.size[0] * density), 1), max(round(sight.size[1] * density), 1)
        if size != self._size:
            self._resize(size)
        stage_from_eye = snapshot.site_from_stage.inverse() @ sight.pose
        view = View(stage_from_eye, sight.field, self._scene, (0, 0, *size), depth=True)
        renderer.draw(snapshot, Frame(FrameInput(snapshot.time, stage_from_eye), (view,), legend=legend))
        self._camera, self._fresh = camera_of(Pose(), [replace(view, stage_from_eye=sight.pose)]), True

    def draw_shapes(self, layers: Sequence[Floats]) -> None:
        """Keep each layer's array, and never change it: it is uploaded once."""
        changed = [at for at, rows in enumerate(layers) if rows is not self._uploaded[at]]
        if not (changed or self._fresh):
            return
        for at in changed:
            self._uploaded[at] = layers[at]
            stream(self._layers[at][1], layers[at])
        self._fresh, whole = False, (0, 0, *self._size)
        reset_state()
        GL.glBlitNamedFramebuffer(
            self._scene, self._marked, *whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST
        )
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._marked)
        GL.glViewport(*whole)
        GL.glEnable(GL.GL_BLEND)
        GL.glDepthMask(False)
        GL.glUseProgram(self._program)
        GL.glUniformMatrix4fv(0, 1, True, self._camera.clip_from_local[0].astype(np.float32))
        GL.glUniform3f(1, *self._camera.origin)
        for (vertex_array, _), rows in zip(self._layers, layers, strict=True):
            GL.glBindVertexArray(vertex_array)
            GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(rows))
        GL.glDepthMask(True)

    def _resize(self, size: tuple[int, int]) -> None:
        targets, self._size = self._targets, size
        targets.close()
        depth = targets.plain_texture(*size, GL.GL_DEPTH_COMPONENT32F)
        self._scene, self._marked = targets.framebuffer(), targets.framebuffer()
        for framebuffer in (self._scene, self._marked):
            self.texture = targets.plain_texture(*size)
            GL.glTextureParameteri(self.texture, GL.GL_TEXTURE_SWIZZLE_A, GL.GL_ONE)
            GL.glNamedFramebufferTexture(framebuffer, GL.GL_COLOR_ATTACHMENT0, self.texture, 0)
            GL.glNamedFramebufferTexture(framebuffer, GL.GL_DEPTH_ATTACHMENT, depth, 0)
            require_complete(framebuffer, f"a view of {size[0]}x{size[1]} pixels")
