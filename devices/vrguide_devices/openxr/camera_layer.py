"""The layer behind the scene that stands in for see-through: a camera's picture, hung where it was taken.

The runtime holds it still in the world as the head turns, so the camera's delay shows only at its edges.
"""

import ctypes
import math
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

import numpy as np
import xr
from OpenGL import GL

from vrguide.optics import Lens, Picture
from vrguide.space import Pose
from vrguide_devices.openxr.session import Session
from vrguide_devices.openxr.shot import Shot
from vrguide_devices.openxr.swapchain import Swapchain, choose_format

DISTANCE = 10.0  # metres: behind the guide, so that the eyes agree with what hides what


def frame_of(lens: Lens) -> tuple[Pose, float, float]:
    """camera_from_picture at `DISTANCE`, and the width and height that the picture has there."""
    (width, height), across, up = lens.size, DISTANCE / lens.fx, DISTANCE / lens.fy
    middle = ((width - 1) / 2 - lens.cx) * across, (lens.cy - (height - 1) / 2) * up, -DISTANCE
    return Pose(middle), width * across, height * up


def straightened(picture: Picture, lens: Lens) -> Any:
    """(H, W, 3), as a pinhole would have taken it."""
    if not any(lens.distortion):
        return np.ascontiguousarray(picture.pixels)
    import cv2  # late: only a visit on site needs it

    return cv2.remap(picture.pixels, *_straightening(lens), cv2.INTER_LINEAR)


@lru_cache(maxsize=1)
def _straightening(lens: Lens) -> tuple[Any, Any]:
    import cv2

    distortion = np.array(lens.distortion)
    return cv2.initUndistortRectifyMap(
        lens.matrix, distortion, np.eye(3), lens.matrix, lens.size, cv2.CV_16SC2
    )


class CameraLayer:
    def __init__(self, session: Session, reclaim: Callable[[], None], resources: ExitStack) -> None:
        self._session, self._reclaim = session, reclaim
        self._chain: Swapchain | None = None
        self._picture: Picture | None = None
        self._texture = 0
        self._framebuffers = (ctypes.c_uint * 2)()
        GL.glCreateFramebuffers(2, self._framebuffers)
        resources.callback(self._delete)

    def showing(self, shot: Shot) -> Any:
        """The quad layer. A picture is uploaded once, however many frames show it."""
        lens = shot.lens.at(shot.picture.size)
        if self._chain is None or self._chain.size != lens.size:
            self._chain = self._resized(lens.size)
        if shot.picture is not self._picture:
            self._picture = shot.picture
            self._upload(straightened(shot.picture, lens), self._chain)
        camera_from_picture, width, height = frame_of(lens)
        pose = shot.stage_from_camera @ camera_from_picture
        length = math.hypot(*pose.orientation)
        return xr.CompositionLayerQuad(
            space=self._session.stage,
            eye_visibility=xr.EyeVisibility.BOTH,
            sub_image=self._chain.whole,
            pose=xr.Posef(
                xr.Quaternionf(*(part / length for part in pose.orientation)), xr.Vector3f(*pose.position)
            ),
            size=xr.Extent2Df(width, height),
        )

    def _resized(self, size: tuple[int, int]) -> Swapchain:
        if self._chain:
            self._chain.close()
        chain = Swapchain(self._session, choose_format(self._session.formats)[0], size)
        self._reclaim()
        GL.glDeleteTextures([self._texture])
        name = ctypes.c_uint()
        GL.glCreateTextures(GL.GL_TEXTURE_2D, 1, name)
        self._texture, self._picture = name.value, None
        GL.glTextureStorage2D(self._texture, 1, GL.GL_SRGB8_ALPHA8, *size)
        GL.glNamedFramebufferTexture(self._framebuffers[0], GL.GL_COLOR_ATTACHMENT0, self._texture, 0)
        return chain

    def _upload(self, pixels: Any, chain: Swapchain) -> None:
        """The blit turns the rows the right way up, and converts to whatever format the runtime has."""
        (source, target), (width, height) = self._framebuffers, chain.size
        lent = chain.borrow()
        self._reclaim()
        alignment = GL.glGetIntegerv(GL.GL_UNPACK_ALIGNMENT)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        GL.glTextureSubImage2D(self._texture, 0, 0, 0, width, height, GL.GL_RGB, GL.GL_UNSIGNED_BYTE, pixels)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, alignment)
        GL.glNamedFramebufferTexture(target, GL.GL_COLOR_ATTACHMENT0, lent, 0)
        GL.glDisable(GL.GL_SCISSOR_TEST)
        GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glBlitNamedFramebuffer(
            source, target, 0, height, width, 0, 0, 0, width, height, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST
        )
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
        chain.give_back()

    def _delete(self) -> None:
        self._reclaim()
        GL.glDeleteFramebuffers(2, self._framebuffers)
        GL.glDeleteTextures([self._texture])
