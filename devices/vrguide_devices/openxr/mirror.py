"""The staff's window: what the visitor sees, above a strip of controls. It also holds the OpenGL context."""

import math
import time
from contextlib import ExitStack

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL

from vrguide.frame import View
from vrguide_devices.window import Window
from vrguide_devices.window_input import WindowInput

SCREEN_SHARE = 0.25  # small and in a corner, clear of the runtime's own windows; F fills the screen
INTERVAL = 1 / 30  # seconds between its pictures: the headset needs the time more
STALE = 0.5  # seconds without an eye's picture, after which the last one is taken down
_LOWERED = 0.07  # of an eye's height, so that those who watch can read the captions
_BACKGROUND = (0.03, 0.03, 0.04, 1.0)


class Mirror:
    def __init__(self, title: str, resources: ExitStack) -> None:
        # The runtime paces the frames, so this window must never wait for its screen.
        self.window = resources.enter_context(Window(title, (480, 270), visible=False, vsync=False))
        self.window.tuck_into_corner(SCREEN_SHARE)
        self.controls = WindowInput()  # as last polled
        self.strip: NDArray[np.uint8] | None = None  # (H, W, 4) sRGB, along the bottom. Replace, never change
        self.closing_keys = {"escape", "q"}
        self.closed = False  # by staff
        self._loaded: NDArray[np.uint8] | None = None
        self._texture = self._framebuffer = 0  # they go with the context
        self._drawn_at = self._offered_at = -math.inf
        self._drawn = False

    def wants_to_close(self) -> bool:
        self.controls = controls = self.window.poll()
        # Whoever presses Escape at a full screen wants her desktop back, and not the end of a visit.
        shrinks = "escape" in controls.pressed and self.window.full_screen
        if shrinks or controls.pressed & {"f", "f11"}:
            self.window.toggle_full_screen()
        self.closed |= controls.closing or (not shrinks and bool(controls.pressed & self.closing_keys))
        return self.closed

    def copy(self, view: View) -> None:
        """Takes the middle of an eye's picture, which must still be borrowed from the runtime."""
        self._offered_at = time.monotonic()
        if not self._clear():
            return
        width, top = self.window.size
        bottom = 0 if self.strip is None else len(self.strip)
        if (height := top - bottom) <= 0:
            return
        x, y, eye_width, eye_height = view.viewport
        scale = min(eye_width / width, eye_height / height)
        across, up = round((eye_width - width * scale) / 2), round((eye_height - height * scale) / 2)
        y -= min(up, round(_LOWERED * eye_height))
        source = (x + across, y + up, x + eye_width - across, y + eye_height - up)
        if view.linear:
            GL.glEnable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glBlitNamedFramebuffer(
            view.framebuffer, 0, *source, 0, bottom, width, top, GL.GL_COLOR_BUFFER_BIT, GL.GL_LINEAR
        )
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)

    def show(self) -> None:
        """Call it in every frame: the controls must work while the headset shows nothing."""
        if not self._drawn and time.monotonic() > self._offered_at + STALE:
            self._clear()
        if self._drawn:
            self._drawn = False
            if self.strip is not None:
                self._draw_strip(self.strip)
            self.window.swap()

    def _clear(self) -> bool:
        """Begins a new picture, if one is due."""
        width, height = self.window.size
        if not width or time.monotonic() < self._drawn_at + INTERVAL:
            return False
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glViewport(0, 0, width, height)  # no blit uses it, but this is when Mesa notices a new size
        GL.glDisable(GL.GL_SCISSOR_TEST)
        GL.glDisable(GL.GL_FRAMEBUFFER_SRGB)
        GL.glClearNamedFramebufferfv(0, GL.GL_COLOR, 0, _BACKGROUND)
        self._drawn_at, self._drawn = time.monotonic(), True
        return True

    def _draw_strip(self, strip: NDArray[np.uint8]) -> None:
        height, width = strip.shape[:2]
        if strip is not self._loaded:
            self._loaded = strip
            if not self._texture:
                self._texture, self._framebuffer = int(GL.glGenTextures(1)), int(GL.glGenFramebuffers(1))
            bound = GL.glGetIntegerv(GL.GL_TEXTURE_BINDING_2D)
            GL.glBindTexture(GL.GL_TEXTURE_2D, self._texture)
            GL.glTexImage2D(
                GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, width, height, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, strip
            )
            GL.glBindTexture(GL.GL_TEXTURE_2D, bound)
            GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, self._framebuffer)
            GL.glNamedFramebufferTexture(self._framebuffer, GL.GL_COLOR_ATTACHMENT0, self._texture, 0)
        GL.glBlitNamedFramebuffer(
            self._framebuffer,
            0,
            0,
            0,
            width,
            height,
            0,
            height,
            width,
            0,
            GL.GL_COLOR_BUFFER_BIT,
            GL.GL_NEAREST,
        )
