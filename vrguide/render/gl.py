"""OpenGL objects with an owner, and shader programs built from the files in `shaders`."""

import ctypes
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.platform import PLATFORM
from OpenGL.raw.GL.VERSION import GL_4_3, GL_4_5

from vrguide.errors import DeviceError
from vrguide.render.work import Work

Defines = Mapping[str, int | str]

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "basic render", "software")
_CHANNELS = ("RED", "GREEN", "BLUE", "ALPHA", "DEPTH")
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

    def __init__(self) -> None:
        super().__init__()
        self._unweighed: list[int] = []  # textures, which get their storage after they are made
        self._image_bytes = 0

    def close(self) -> None:
        super().close()
        self._unweighed, self._image_bytes = [], 0

    @property
    def image_bytes(self) -> int:
        """Of its textures and renderbuffers."""
        while self._unweighed:
            self._image_bytes += _texture_bytes(self._unweighed.pop())
        return self._image_bytes

    def buffer(self, data: NDArray[Any] | None = None) -> int:
        """Filled for good with `data`, or left for `stream`."""
        name = self._make(GL.glCreateBuffers, GL.glDeleteBuffers)
        if data is not None:
            GL.glNamedBufferData(name, data.nbytes, _as_bytes(data), GL.GL_STATIC_DRAW)
        return name

    def texture(self, target: int = GL.GL_TEXTURE_2D) -> int:
        name = self._make(GL.glCreateTextures, GL.glDeleteTextures, target)
        if target != GL.GL_TEXTURE_BUFFER:
            self._unweighed.append(name)
        return name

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
        self._image_bytes += 4 * width * height * max(samples, 1)  # every layout in use has four bytes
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


@cache
def direct(function: Any) -> Callable[..., None]:
    """A raw OpenGL function that takes bytes or an address for an array, at a tenth of PyOpenGL's cost.

    With error checks on, the next ordinary call reports its errors.
    """
    plain = [
        kind if isinstance(getattr(kind, "_type_", None), str) else ctypes.c_void_p
        for kind in function.argtypes
    ]
    found: Callable[..., None] = PLATFORM.functionTypeFor(PLATFORM.GL)(None, *plain)(address_of(function))
    return found


def address_of(function: Any) -> int:
    """Of a raw OpenGL function, in the current context's driver."""
    return ctypes.cast(function.load(), ctypes.c_void_p).value or 0


def stream(buffer: int, data: NDArray[Any] | bytes) -> None:
    """Replaces a buffer's store, so that the driver need not wait for draws that still read the old one."""
    packed = data if isinstance(data, bytes) else data.tobytes()
    direct(GL_4_5.glNamedBufferData)(buffer, len(packed), packed, GL.GL_STREAM_DRAW)


def fill(buffer: int, arrays: Sequence[NDArray[Any]]) -> None:
    """For good, with one array after another."""
    GL.glNamedBufferData(buffer, sum(each.nbytes for each in arrays), None, GL.GL_STATIC_DRAW)
    offset = 0
    for each in arrays:
        GL.glNamedBufferSubData(buffer, offset, each.nbytes, _as_bytes(each))
        offset += each.nbytes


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
    """Links each combination of shader files and `#define`s once, and counts the calls that draw."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._linked: dict[tuple[object, ...], int] = {}
        self._no_vertices = objects.vertex_array()
        self.work = Work()

    def get(self, files: tuple[str, ...], defines: Defines | None = None) -> int:
        key = files, *(defines or {}).items()
        if (program := self._linked.get(key)) is None:
            head = "".join(
                f"#define {name} {int(value) if isinstance(value, bool) else value}\n"
                for name, value in (defines or {}).items()
            )
            program = self._linked[key] = _link(files, head)
            self._objects.callback(GL.glDeleteProgram, program)
        return program

    def draw_quad(self, instances: int = 1) -> None:
        """For vertex shaders that make four corners from `gl_VertexID`."""
        self.work.draw_calls += 1
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, instances)

    def draw_triangles(self, count: int) -> None:
        """By the first commands of the bound buffer."""
        self.work.draw_calls += 1
        direct(GL_4_3.glMultiDrawElementsIndirect)(GL.GL_TRIANGLES, GL.GL_UNSIGNED_INT, None, count, 0)

    def draw_points(self, count: int, stride: int) -> None:
        """By the first commands of the bound buffer, which lie `stride` bytes apart."""
        self.work.draw_calls += 1
        direct(GL_4_3.glMultiDrawArraysIndirect)(GL.GL_POINTS, None, count, stride)


def _texture_bytes(texture: int) -> int:
    answer = ctypes.c_int()

    def ask(question: str) -> int:
        about = getattr(GL, f"GL_TEXTURE_{question}")
        direct(GL_4_5.glGetTextureLevelParameteriv)(texture, 0, about, ctypes.byref(answer))
        return answer.value

    texels = ask("WIDTH") * ask("HEIGHT") * ask("DEPTH") * max(ask("SAMPLES"), 1)
    size = texels * sum(ask(f"{channel}_SIZE") for channel in _CHANNELS) // 8
    direct(GL_4_5.glGetTextureParameteriv)(texture, GL.GL_TEXTURE_IMMUTABLE_LEVELS, ctypes.byref(answer))
    return sum(size >> 2 * level for level in range(answer.value))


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
