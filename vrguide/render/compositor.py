"""Lays the drawing over the camera's picture, bent as the lens bends the world."""

import numpy as np
from OpenGL import GL

from vrguide.frame import Backdrop, View
from vrguide.optics import Picture
from vrguide.render.gl import Objects, Programs, attach_rows, stream
from vrguide.render.warp import Warp, grid_triangles, warp_for

_NO_PICTURE = Picture(0.0, np.full((1, 1, 3), (52, 58, 66), np.uint8))
_MOST_SHRINK = 2.0  # that linear filtering does without sparkle


def warp_of(backdrop: Backdrop, view: View) -> Warp:
    lens = backdrop.lens.at(backdrop.picture.size) if backdrop.picture else backdrop.lens
    return warp_for(lens, view.viewport[2:])


class Compositor:
    def __init__(self, objects: Objects, programs: Programs) -> None:
        self._programs = programs
        self._places, self._grid = objects.buffer(), objects.vertex_array()
        triangles = grid_triangles()
        self._corners = triangles.size
        attach_rows(self._grid, self._places, 1)
        GL.glVertexArrayElementBuffer(self._grid, objects.buffer(triangles))
        self._picture_objects = objects.enter_context(Objects())
        self._texture, self._texture_size = 0, (0, 0)
        self._picture: Picture | None = None
        self._warp: Warp | None = None

    def draw(self, backdrop: Backdrop, view: View, layers: list[int], fade: float) -> None:
        """`layers` are premultiplied textures: the only one, or today's and then the past's."""
        warp = warp_of(backdrop, view)
        picture = backdrop.picture or _NO_PICTURE
        if warp is not self._warp:
            stream(self._places, warp.places)
        if warp is not self._warp or picture is not self._picture:
            self._upload(picture, view.viewport[2] * warp.picture_size[0])
        self._warp, self._picture = warp, picture
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, view.framebuffer)
        GL.glViewport(*view.viewport)
        if min(warp.picture_size) < 1:
            GL.glEnable(GL.GL_SCISSOR_TEST)
            GL.glScissor(*view.viewport)
            GL.glClearBufferfv(GL.GL_COLOR, 0, (0.0, 0.0, 0.0, 1.0))
            GL.glDisable(GL.GL_SCISSOR_TEST)
        for unit, texture in enumerate([self._texture, *reversed(layers)]):
            GL.glBindTextureUnit(unit, texture)
            GL.glBindSampler(unit, 0)
        fading = len(layers) > 1
        GL.glUseProgram(
            self._programs.get(
                ("composite.vert", "composite.frag"), {"LINEAR": view.linear, "FADING": fading}
            )
        )
        GL.glUniform2f(0, *warp.picture_size)
        if fading:
            GL.glUniform1f(1, backdrop.then)
        GL.glUniform1f(2, 1 - min(max(fade, 0.0), 1.0))
        GL.glBindVertexArray(self._grid)
        GL.glDrawElements(GL.GL_TRIANGLES, self._corners, GL.GL_UNSIGNED_INT, None)

    def _upload(self, picture: Picture, shown_width: float) -> None:
        import cv2  # late: it is large, and only a visit on site needs it, which has loaded it by now

        pixels = cv2.cvtColor(picture.pixels, cv2.COLOR_RGB2RGBA)
        while pixels.shape[1] > _MOST_SHRINK * shown_width and min(pixels.shape[:2]) > 1:
            half = pixels.shape[1] // 2, pixels.shape[0] // 2
            pixels = cv2.resize(pixels, half, interpolation=cv2.INTER_AREA)
        size = pixels.shape[1], pixels.shape[0]
        if size != self._texture_size:
            self._picture_objects.close()
            self._texture, self._texture_size = self._picture_objects.plain_texture(*size), size
        GL.glTextureSubImage2D(self._texture, 0, 0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
