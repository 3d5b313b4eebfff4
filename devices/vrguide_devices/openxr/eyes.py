"""The layer that holds the scene: colour and depth for each eye."""

import ctypes
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import xr
from OpenGL import GL

from vrguide.frame import NEAR, FieldOfView, View
from vrguide.settings import Side
from vrguide_devices.openxr.runtime import Runtime
from vrguide_devices.openxr.session import Session, as_pose
from vrguide_devices.openxr.swapchain import Swapchain, choose_depth_format, choose_format

# Metres at depth 0. It is really infinity, which OpenXR allows but which becomes NaN in a careless formula.
_FAR = 100_000.0


class Eyes:
    """`reclaim` makes our OpenGL context current again. With `alpha`, what lies behind shows through."""

    def __init__(
        self,
        runtime: Runtime,
        session: Session,
        reclaim: Callable[[], None],
        resources: ExitStack,
        *,
        alpha: bool,
    ) -> None:
        self._session, self._reclaim = session, reclaim
        self._size = size = runtime.abilities.eye_size
        colour_format, self._linear = choose_format(session.formats, alpha=alpha)
        self._colours = [Swapchain(session, colour_format, size) for _ in Side]
        self._depths: list[Swapchain] = []
        if runtime.abilities.depth and (depth_format := choose_depth_format(session.formats)):
            with suppress(xr.SwapchainFormatUnsupportedError, xr.FeatureUnsupportedError):
                self._depths = [Swapchain(session, depth_format, size) for _ in Side]
        # Kept, since `next` does not keep them alive. Depth is reversed, so the least is the farthest.
        self._depth_infos = [
            xr.CompositionLayerDepthInfoKHR(chain.whole, min_depth=0, max_depth=1, near_z=_FAR, far_z=NEAR)
            for chain in self._depths
        ]
        self._flags = xr.CompositionLayerFlags(
            xr.CompositionLayerFlags.BLEND_TEXTURE_SOURCE_ALPHA_BIT if alpha else 0
        )
        self._framebuffers: dict[tuple[int, ...], int] = {}  # by their textures
        self._located: Sequence[Any] = ()
        resources.callback(self._delete_framebuffers)

    def borrow(self, located: Sequence[Any]) -> tuple[View, ...]:
        """Takes a picture for each located eye."""
        if not located:
            return ()
        textures = [chain.borrow() for chain in (*self._colours, *self._depths)]
        self._located = located
        self._reclaim()
        return tuple(
            View(
                as_pose(eye.pose),
                FieldOfView(eye.fov.angle_left, eye.fov.angle_right, eye.fov.angle_up, eye.fov.angle_down),
                self._framebuffer(tuple(textures[index :: len(self._colours)])),
                (0, 0, *self._size),
                self._linear,
                depth=bool(self._depths),
            )
            for index, eye in enumerate(located)
        )

    def give_back(self) -> Any | None:
        """The layer that shows what was drawn, from the poses that it was drawn from; None if nothing was."""
        located, self._located = self._located, ()
        if not located:
            return None
        for chain in (*self._colours, *self._depths):
            chain.give_back()
        depths = self._depth_infos or [None] * len(located)
        views = [
            xr.CompositionLayerProjectionView(eye.pose, eye.fov, chain.whole, next=depth)
            for eye, chain, depth in zip(located, self._colours, depths, strict=True)
        ]
        return xr.CompositionLayerProjection(self._flags, self._session.stage, views=views)

    def _framebuffer(self, textures: tuple[int, ...]) -> int:
        if textures not in self._framebuffers:
            name = ctypes.c_uint()
            GL.glCreateFramebuffers(1, name)
            attachments = (GL.GL_COLOR_ATTACHMENT0, GL.GL_DEPTH_ATTACHMENT)
            for attachment, texture in zip(attachments, textures, strict=False):
                GL.glNamedFramebufferTexture(name.value, attachment, texture, 0)
            self._framebuffers[textures] = name.value
        return self._framebuffers[textures]

    def _delete_framebuffers(self) -> None:
        """The context outlives the session, and would otherwise hold on to its pictures."""
        self._reclaim()
        for name in self._framebuffers.values():
            GL.glDeleteFramebuffers(1, [name])
