"""OpenGL objects with an owner, and shader programs built from the files in `shaders`."""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_4_3, GL_4_5  # PyOpenGL's conversions cost more than the calls

from vrguide.errors import DeviceError

Defines = Mapping[str, int | str]

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render", "software")
_COMMAND_BYTES = 20
_INCLUDE = re.compile(r'^#include "(.+)"$', re.MULTILINE)


def is_software() -> bool:
    """Whether the current context draws with the processor."""
    name = GL.glGetString(GL.GL_RENDERER).decode(errors="replace").lower()
    return any(word in name for word in _SOFTWARE_RENDERERS)


def switch(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


def reset_state() -> None:
    """A headset's runtime shares the context, so nothing is taken to be as it was left."""
    for capability in (
        GL.GL_BLEND,
        GL.GL_CULL_FACE,
        GL.GL_SCISSOR_TEST,
        GL.GL_FRAMEBUFFER_SRGB,
        GL.GL_DITHER,
    ):
        GL.glDisable(capability)
    GL.glClipControl(GL.GL_LOWER_LEFT, GL.GL_ZERO_TO_ONE)
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glDepthFunc(GL.GL_GEQUAL)
    GL.glDepthMask(True)
    GL.glClearDepth(0)
    GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)


class Objects(ExitStack):
    """Makes OpenGL objects, and deletes them all when closed."""

    def buffer(self, data: NDArray[Any] | None = None) -> int:
        """Filled for good with `data`, or left for `stream`."""
        name = self._make(GL.glCreateBuffers, GL.glDeleteBuffers)
        if data is not None:
            GL.glNamedBufferData(name, data.nbytes, _as_bytes(data), GL.GL_STATIC_DRAW)
        return name

    def texture(self, target: int = GL.GL_TEXTURE_2D) -> int:
        return self._make(GL.glCreateTextures, GL.glDeleteTextures, target)

    def plain_texture(self, width: int, height: int, layout: int = GL.GL_RGBA8) -> int:
        """One level, filtered linearly and clamped."""
        name = self.texture()
        GL.glTextureStorage2D(name, 1, layout, width, height)
        smooth_and_clamp(name)
        return name

    def buffer_texture(self, buffer: int) -> int:
        """Rows of four floats. Software drivers fetch these three times as fast as from a storage buffer."""
        name = self.texture(GL.GL_TEXTURE_BUFFER)
        GL.glTextureBuffer(name, GL.GL_RGBA32F, buffer)
        return name

    def renderbuffer(self, width: int, height: int, layout: int, samples: int) -> int:
        name = self._make(GL.glCreateRenderbuffers, GL.glDeleteRenderbuffers)
        GL.glNamedRenderbufferStorageMultisample(name, samples if samples > 1 else 0, layout, width, height)
        return name

    def framebuffer(self) -> int:
        return self._make(GL.glCreateFramebuffers, GL.glDeleteFramebuffers)

    def vertex_array(self) -> int:
        return self._make(GL.glCreateVertexArrays, GL.glDeleteVertexArrays)

    def sampler(self) -> int:
        return self._make(GL.glCreateSamplers, GL.glDeleteSamplers)

    def timer(self) -> int:
        return self._make(GL.glCreateQueries, GL.glDeleteQueries, GL.GL_TIME_ELAPSED)

    def _make(self, create: Callable[..., None], delete: Callable[..., None], *target: int) -> int:
        names = np.zeros(1, np.uint32)
        create(*target, 1, names)
        self.callback(delete, 1, names)
        return int(names[0])


def stream(buffer: int, data: NDArray[Any]) -> None:
    """Replaces a buffer's store, so that the driver need not wait for draws that still read the old one."""
    GL_4_5.glNamedBufferData(buffer, data.nbytes, data.tobytes(), GL.GL_STREAM_DRAW)


def draw_indirect(first: int, count: int) -> None:
    """Triangles, by that many commands of the bound buffer."""
    offset = ctypes.c_void_p(first * _COMMAND_BYTES)
    GL_4_3.glMultiDrawElementsIndirect(GL.GL_TRIANGLES, GL.GL_UNSIGNED_INT, offset, count, 0)


def smooth_and_clamp(texture: int) -> None:
    GL.glTextureParameteri(texture, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
    GL.glTextureParameteri(texture, GL.GL_TEXTURE_WRAP_S, GL.GL_CLAMP_TO_EDGE)
    GL.glTextureParameteri(texture, GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE)


def attach_rows(vertex_array: int, buffer: int, rows: int) -> None:
    """Feeds attributes 0 to `rows` - 1, each of four floats, from an interleaved buffer."""
    GL.glVertexArrayVertexBuffer(vertex_array, 0, buffer, 0, rows * 16)
    for row in range(rows):
        GL.glEnableVertexArrayAttrib(vertex_array, row)
        GL.glVertexArrayAttribFormat(vertex_array, row, 4, GL.GL_FLOAT, False, row * 16)
        GL.glVertexArrayAttribBinding(vertex_array, row, 0)


def require_complete(framebuffer: int, what: str) -> None:
    if GL.glCheckNamedFramebufferStatus(framebuffer, GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
        raise DeviceError(
            "OpenGL", f"the driver has no room for {what}", "Choose a smaller size or less detail."
        )


class Programs:
    """Links each combination of shader files and `#define`s once."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._linked: dict[tuple[tuple[str, ...], str], int] = {}
        self._no_vertices = objects.vertex_array()

    def get(self, files: tuple[str, ...], defines: Defines | None = None) -> int:
        head = "".join(
            f"#define {name} {int(value) if isinstance(value, bool) else value}\n"
            for name, value in (defines or {}).items()
        )
        if (files, head) not in self._linked:
            self._linked[files, head] = _link(files, head)
            self._objects.callback(GL.glDeleteProgram, self._linked[files, head])
        return self._linked[files, head]

    def draw_quad(self, instances: int = 1) -> None:
        """For vertex shaders that make four corners from `gl_VertexID`."""
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, instances)


def _as_bytes(data: NDArray[Any]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(data).reshape(-1).view(np.uint8)


@cache
def _source(file: str) -> str:
    text = resources.files(__package__).joinpath("shaders", file).read_text(encoding="utf-8")
    return _INCLUDE.sub(lambda match: _source(match[1]), text)


def _link(files: Iterable[str], head: str) -> int:
    program = int(GL.glCreateProgram())
    log = b""
    for file in files:
        shader = GL.glCreateShader(GL.GL_VERTEX_SHADER if file.endswith(".vert") else GL.GL_FRAGMENT_SHADER)
        GL.glShaderSource(shader, f"#version 450 core\n{head}{_source(file)}")
        GL.glCompileShader(shader)
        if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
            log += GL.glGetShaderInfoLog(shader)
        GL.glAttachShader(program, shader)
        GL.glDeleteShader(shader)
    GL.glLinkProgram(program)
    if not GL.glGetProgramiv(program, GL.GL_LINK_STATUS):
        cause = (log or GL.glGetProgramInfoLog(program)).decode(errors="replace").strip()
        GL.glDeleteProgram(program)
        raise DeviceError(
            " + ".join(files), f"the driver refuses the shader: {cause}", "Update the graphics driver."
        )
    return program
