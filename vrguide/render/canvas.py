"""The picture that the scene is drawn into, with the eyes side by side, and its way to the rig's views."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from OpenGL import GL

from vrguide.frame import View
from vrguide.render.gl import Objects, Programs, require_complete, switch

_COLOUR = int(GL.GL_COLOR_ATTACHMENT0)
_TUNNEL, _TUNNEL_EDGE = (
    0.36,
    0.24,
)  # of the angle to the view's corner: what a full vignette leaves clear, and its blur


class Canvas:
    """It holds sRGB-encoded colour, so that multisampling averages what the visitor will see."""

    def __init__(
        self, objects: Objects, programs: Programs, size: tuple[int, int], eyes: int, samples: int
    ) -> None:
        self._objects, self._programs = objects, programs
        self._size = width, height = size[0] * eyes, size[1]
        self._multisampled = samples > 1
        self._scene = objects.framebuffer()
        if self._multisampled:
            store = objects.renderbuffer(width, height, GL.GL_RGBA8, samples)
            GL.glNamedFramebufferRenderbuffer(self._scene, _COLOUR, GL.GL_RENDERBUFFER, store)
            self._depths = objects.texture(GL.GL_TEXTURE_2D_MULTISAMPLE)
            GL.glTextureStorage2DMultisample(
                self._depths, samples, GL.GL_DEPTH_COMPONENT32F, width, height, True
            )
            GL.glNamedFramebufferTexture(self._scene, GL.GL_DEPTH_ATTACHMENT, self._depths, 0)
        else:
            self._jagged, colours, facings = (objects.plain_texture(width, height) for _ in range(3))
            self._depths = depths = objects.plain_texture(width, height, GL.GL_DEPTH_COMPONENT32F)
            self._unlit, self._unlit_textures = (
                objects.framebuffer(),
                np.array([colours, facings, depths], np.uint32),
            )
            for framebuffer, textures in ((self._scene, [self._jagged]), (self._unlit, [colours, facings])):
                GL.glNamedFramebufferTexture(framebuffer, GL.GL_DEPTH_ATTACHMENT, depths, 0)
                for place, texture in enumerate(textures):
                    GL.glNamedFramebufferTexture(framebuffer, _COLOUR + place, texture, 0)
            GL.glNamedFramebufferDrawBuffers(self._unlit, 2, np.array([_COLOUR, _COLOUR + 1], np.uint32))
        require_complete(self._scene, f"a picture of {width}x{height} pixels")
        self._layers: list[tuple[int, int]] = []
        self._finished, self._picture = self._layer(0)

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._scene)
        GL.glViewport(0, 0, *self._size)

    @contextmanager
    def unlit(self) -> Iterator[None]:
        """Without multisampling: catches surfaces' colours and normals, then offers them as textures."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._unlit)
        yield
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._scene)
        GL.glTextureBarrier()  # depth will be both tested and read, which is allowed while nothing writes it
        GL.glBindTextures(0, len(self._unlit_textures), self._unlit_textures)
        GL.glBindSamplers(0, len(self._unlit_textures), None)

    def keep(self, layer: int) -> int:
        """A texture of what has been drawn, alpha and all. It lasts until that layer is kept again."""
        framebuffer, texture = self._layer(layer)
        self._smooth_edges(framebuffer, see_through=True)
        return texture

    def present(
        self, views: Sequence[View], fade: float, vignette: float = 0.0, *, see_through: bool = False
    ) -> None:
        """A `see_through` picture fades to the real world, which must never be blacked out."""
        self._smooth_edges(self._finished, see_through=see_through)
        GL.glBindTextureUnit(0, self._picture)
        if any(view.depth for view in views):
            GL.glBindTextureUnit(1, self._depths)
            GL.glBindSampler(1, 0)
            GL.glDepthFunc(GL.GL_ALWAYS)
        width, height = self._size[0] // len(views), self._size[1]
        for eye, view in enumerate(views):
            x, y, across, up = view.viewport
            stretched = (across, up) != (width, height)
            altered = fade > 0 or vignette > 0 or view.linear or view.depth or see_through
            # A plain copy is quicker, but stretching one would bleed one eye's edge into the other's.
            if not altered and not (stretched and len(views) > 1):
                corners = (eye * width, 0, (eye + 1) * width, height, x, y, x + across, y + up)
                filtering = GL.GL_LINEAR if stretched else GL.GL_NEAREST
                GL.glBlitNamedFramebuffer(
                    self._finished, view.framebuffer, *corners, GL.GL_COLOR_BUFFER_BIT, filtering
                )
                continue
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, view.framebuffer)
            GL.glViewport(*view.viewport)
            switch(GL.GL_DEPTH_TEST, view.depth)
            GL.glUseProgram(self.program(view, see_through=see_through))
            GL.glUniform3f(0, eye / len(views), 1 / len(views), 0.5 / self._size[0])
            GL.glUniform1f(1, 1 - min(max(fade, 0.0), 1.0))
            field = view.field
            GL.glUniform4f(2, *(math.tan(angle) for angle in (field.left, field.down, field.right, field.up)))
            GL.glUniform2f(3, *_vignette_edges(vignette, view))
            self._programs.draw_quad()
        GL.glDisable(GL.GL_DEPTH_TEST)

    def program(self, view: View, *, see_through: bool) -> int:
        defines = {"LINEAR": view.linear, "DEPTH": view.depth, "SEE_THROUGH": see_through}
        return self._programs.get(
            ("picture.vert", "picture.frag"), {**defines, "MULTISAMPLED": self._multisampled}
        )

    def _layer(self, number: int) -> tuple[int, int]:
        """A framebuffer and its texture."""
        while len(self._layers) <= number:
            framebuffer, texture = self._objects.framebuffer(), self._objects.plain_texture(*self._size)
            GL.glNamedFramebufferTexture(framebuffer, _COLOUR, texture, 0)
            require_complete(framebuffer, f"a picture of {self._size[0]}x{self._size[1]} pixels")
            self._layers.append((framebuffer, texture))
        return self._layers[number]

    def _smooth_edges(self, target: int, *, see_through: bool) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CLIP_DISTANCE0)
        GL.glBindSampler(0, 0)
        if self._multisampled:
            whole = (0, 0, *self._size)
            GL.glBlitNamedFramebuffer(
                self._scene, target, *whole, *whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST
            )
            return
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        GL.glBindTextureUnit(0, self._jagged)
        GL.glUseProgram(self._programs.get(("picture.vert", "smooth.frag"), {"SEE_THROUGH": see_through}))
        GL.glUniform2f(0, 1 / self._size[0], 1 / self._size[1])
        self._programs.draw_quad()


def _vignette_edges(vignette: float, view: View) -> tuple[float, float]:
    """The tangents from straight ahead at which the dark begins and is complete."""
    if vignette <= 0:
        return 1e3, 2e3
    field = view.field
    corner = math.atan(
        math.hypot(math.tan(max(-field.left, field.right)), math.tan(max(field.up, -field.down)))
    )
    clear = corner * (1 - (1 - _TUNNEL) * math.sqrt(min(vignette, 1.0)))
    return math.tan(clear), math.tan(min(clear + _TUNNEL_EDGE * corner, math.pi / 2 - 1e-3))
