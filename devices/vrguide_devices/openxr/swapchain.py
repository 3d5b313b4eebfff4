"""The pictures that the runtime lends, and the choice of their format."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import xr
from OpenGL import GL

from vrguide.errors import DeviceError
from vrguide_devices.openxr.presence import PLACE
from vrguide_devices.openxr.session import Session

# Best first. A runtime reads every format but the sRGB ones as linear light, where 8 bits show bands.
_SRGB_FORMATS = (GL.GL_SRGB8_ALPHA8, GL.GL_SRGB8)
_LINEAR_FORMATS = (
    GL.GL_RGBA16F,
    GL.GL_RGB16F,
    GL.GL_RGBA16,
    GL.GL_R11F_G11F_B10F,
    GL.GL_RGB10_A2,
    GL.GL_RGBA8,
)
_WITH_ALPHA = (GL.GL_SRGB8_ALPHA8, GL.GL_RGBA16F, GL.GL_RGBA16, GL.GL_RGBA8)
_DEPTH_FORMATS = (  # floats first, which reversed depth needs to be exact far away
    GL.GL_DEPTH_COMPONENT32F,
    GL.GL_DEPTH32F_STENCIL8,
    GL.GL_DEPTH_COMPONENT24,
    GL.GL_DEPTH24_STENCIL8,
    GL.GL_DEPTH_COMPONENT16,
)
_WAIT_SLICE = 100_000_000  # nanoseconds; waiting in slices lets Ctrl+C through
_LONGEST_WAIT = 10.0  # seconds, after which the runtime counts as lost

_Usage = xr.SwapchainUsageFlags
_COLOUR = _Usage.COLOR_ATTACHMENT_BIT | _Usage.TRANSFER_SRC_BIT | _Usage.TRANSFER_DST_BIT
_DEPTH = _Usage.DEPTH_STENCIL_ATTACHMENT_BIT


def choose_format(offered: Collection[int], *, alpha: bool = False) -> tuple[int, bool]:
    """The OpenGL colour format to ask for, and whether it holds linear light."""
    for candidate in _WITH_ALPHA if alpha else (*_SRGB_FORMATS, *_LINEAR_FORMATS):
        if candidate in offered:
            return int(candidate), candidate in _LINEAR_FORMATS
    raise DeviceError(PLACE, "the runtime offers no colour format that vrguide draws", "Update its software.")


def choose_depth_format(offered: Collection[int]) -> int | None:
    return next((int(candidate) for candidate in _DEPTH_FORMATS if candidate in offered), None)


class Swapchain:
    """It goes with the session. After any method the runtime may have left its own context current."""

    def __init__(self, session: Session, image_format: int, size: tuple[int, int]) -> None:
        request = xr.SwapchainCreateInfo(
            usage_flags=_Usage.SAMPLED_BIT | (_DEPTH if image_format in _DEPTH_FORMATS else _COLOUR),
            format=image_format,
            sample_count=1,
            width=size[0],
            height=size[1],
            face_count=1,
            array_size=1,
            mip_count=1,
        )
        self._handle = xr.create_swapchain(session.handle, request)
        images = xr.enumerate_swapchain_images(self._handle, xr.SwapchainImageOpenGLKHR)
        self._textures = [int(image.image) for image in images]
        self.size = size
        self.whole: Any = xr.SwapchainSubImage(self._handle, xr.Rect2Di(xr.Offset2Di(), xr.Extent2Di(*size)))

    def borrow(self) -> int:
        """The texture to draw into."""
        texture: int = self._textures[xr.acquire_swapchain_image(self._handle)]
        deadline = time.monotonic() + _LONGEST_WAIT
        while time.monotonic() < deadline:
            with suppress(xr.TimeoutExpired):  # a success code, which pyopenxr raises
                xr.wait_swapchain_image(self._handle, xr.SwapchainImageWaitInfo(_WAIT_SLICE))
                return texture
        raise xr.TimeoutExpired

    def give_back(self) -> None:
        xr.release_swapchain_image(self._handle)

    def close(self) -> None:
        xr.destroy_swapchain(self._handle)
