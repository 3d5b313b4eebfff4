"""A window with an OpenGL context."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, Self

import glfw

from vrguide.errors import DeviceError
from vrguide_devices import opengl
from vrguide_devices.window_input import Inputs, WindowInput

_SMALLEST = (160, 90)


class Window:
    """Inside `with`, an OpenGL 4.5 core context is current and framebuffer 0 is the window. One at a time."""

    def __init__(
        self,
        title: str,
        size: tuple[int, int],
        *,
        full_screen: bool = False,
        visible: bool = True,
        vsync: bool = True,
    ) -> None:
        self._title, self._starts_full, self._visible, self._vsync = title, full_screen, visible, vsync
        self._frame = (0, 0, *size)  # x, y, width and height when not in full screen
        self._handle: Any = None
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as resources:
            resources.enter_context(_window_system())
            self._handle = _create(self._title, self._frame[2:])
            self.make_current()
            glfw.swap_interval(int(self._vsync))
            self._inputs = Inputs(self._handle)
            if self._starts_full:
                self.toggle_full_screen()
            if self._visible:
                self.show()
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def handle(self) -> Any:
        """For another module of this package that takes the input itself."""
        return self._handle

    @property
    def size(self) -> tuple[int, int]:
        """In pixels, which on a dense screen outnumber screen units. (0, 0) while minimised."""
        width, height = glfw.get_framebuffer_size(self._handle)
        hidden = glfw.get_window_attrib(self._handle, glfw.ICONIFIED) or not (width and height)
        return (0, 0) if hidden else (width, height)

    @property
    def captured(self) -> bool:
        return bool(glfw.get_input_mode(self._handle, glfw.CURSOR) == glfw.CURSOR_DISABLED)

    def capture(self, captured: bool) -> None:
        """A captured pointer is hidden and moves without limit."""
        # Not glfw's raw motion: tablets, virtual machines and remote desktops report places through it.
        glfw.set_input_mode(
            self._handle, glfw.CURSOR, glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
        )
        self._inputs.forget_pointer()

    def show(self) -> None:
        from OpenGL import GL

        glfw.show_window(self._handle)
        GL.glClearNamedFramebufferfv(0, GL.GL_COLOR, 0, (0.0, 0.0, 0.0, 1.0))
        self.swap()

    def tuck_into_corner(self, share: float) -> None:
        """Takes `share` of the screen's width and height, at its bottom right."""
        if area := _work_area():
            left, top, full_width, full_height = area
            width, height = round(full_width * share), round(full_height * share)
            glfw.set_window_size(self._handle, width, height)
            glfw.set_window_pos(self._handle, left + full_width - width, top + full_height - height)

    @property
    def full_screen(self) -> bool:
        return bool(glfw.get_window_monitor(self._handle))

    def toggle_full_screen(self) -> None:
        if self.full_screen:
            glfw.set_window_monitor(self._handle, None, *self._frame, glfw.DONT_CARE)
        else:
            self._frame = (*glfw.get_window_pos(self._handle), *glfw.get_window_size(self._handle))
            if monitor := _monitor_showing(*self._frame):
                mode = glfw.get_video_mode(monitor)
                glfw.set_window_monitor(self._handle, monitor, 0, 0, *mode.size, mode.refresh_rate)
        glfw.focus_window(self._handle)
        glfw.swap_interval(int(self._vsync))  # some drivers forget it
        self._inputs.forget_pointer()

    def poll(self, wait: float = 0.0) -> WindowInput:
        """Waits up to `wait` seconds for something to happen."""
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        return self._inputs.take()

    def forget_presses(self) -> None:
        self._inputs.forget_presses()

    def swap(self) -> None:
        glfw.swap_buffers(self._handle)

    def make_current(self) -> None:
        glfw.make_context_current(self._handle)


def require_display() -> None:
    """Raises DeviceError at once if no window could be opened, so that nobody waits for a site to hear it."""
    with _window_system():
        pass


@contextmanager
def _window_system() -> Iterator[None]:
    remedy = "Start vrguide from a desktop session, or make a video with `vrguide record`."
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise DeviceError(
            "window", "there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set)", remedy
        )
    opengl.require("GL", "GLX" if os.environ.get("DISPLAY") else "EGL")
    # Failures that matter are read from results. The rest are things that Wayland does not let a window do.
    glfw.ERROR_REPORTING = "ignore"
    if not glfw.init():
        raise DeviceError("window", f"the display does not answer ({_last_error()})", remedy)
    try:
        yield
    finally:
        glfw.terminate()


def _create(title: str, size: tuple[int, int]) -> Any:
    for hint, value in {
        glfw.CONTEXT_VERSION_MAJOR: opengl.VERSION[0],
        glfw.CONTEXT_VERSION_MINOR: opengl.VERSION[1],
        glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
        glfw.SRGB_CAPABLE: True,
        glfw.ALPHA_BITS: 0,  # Wayland would show the desktop through it
        glfw.DEPTH_BITS: 0,  # the renderer has targets of its own
        glfw.STENCIL_BITS: 0,
        glfw.SCALE_TO_MONITOR: True,
        glfw.AUTO_ICONIFY: False,  # an exhibit stays up while staff use another screen
        glfw.VISIBLE: False,
    }.items():
        glfw.window_hint(hint, value)
    for hint in (glfw.X11_CLASS_NAME, glfw.X11_INSTANCE_NAME, glfw.WAYLAND_APP_ID):
        glfw.window_hint_string(hint, "vrguide")
    handle = glfw.create_window(*size, title, None, None)
    if not handle:
        raise opengl.missing(f"the display does not offer it ({_last_error()})")
    glfw.set_window_size_limits(handle, *_SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
    if area := _work_area():
        width, height = glfw.get_window_size(handle)
        glfw.set_window_size(handle, min(width, area[2]), min(height, area[3]))
    return handle


def _work_area() -> tuple[int, int, int, int] | None:
    """The main screen's x, y, width and height without its task bars; None if no screen is plugged in."""
    if not (monitor := glfw.get_primary_monitor()):
        return None
    x, y, width, height = glfw.get_monitor_workarea(monitor)
    return (x, y, width, height) if width > 0 and height > 0 else None


def _monitor_showing(x: int, y: int, width: int, height: int) -> Any:
    for monitor in glfw.get_monitors():
        left, top = glfw.get_monitor_pos(monitor)
        size = glfw.get_video_mode(monitor).size
        if 0 <= x + width // 2 - left < size.width and 0 <= y + height // 2 - top < size.height:
            return monitor
    return glfw.get_primary_monitor()


def _last_error() -> str:
    description = glfw.get_error()[1] or b"no reason given"
    return description.decode(errors="replace") if isinstance(description, bytes) else str(description)
