"""A window with an OpenGL context, and its keyboard and mouse."""

import os
import string
import sys
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Self

import glfw

from vrguide.errors import DeviceError
from vrguide.frame import Pointer
from vrguide_devices import opengl

# Letters are named for their place on a US keyboard, so W, A, S and D lie together on every layout.
_KEYS = {getattr(glfw, f"KEY_{sign.upper()}"): sign for sign in string.ascii_lowercase + string.digits} | {
    glfw.KEY_TAB: "tab",
    glfw.KEY_ENTER: "enter",
    glfw.KEY_KP_ENTER: "enter",
    glfw.KEY_PAGE_UP: "page_up",
    glfw.KEY_PAGE_DOWN: "page_down",
    glfw.KEY_UP: "up",
    glfw.KEY_DOWN: "down",
    glfw.KEY_LEFT: "left",
    glfw.KEY_RIGHT: "right",
    glfw.KEY_ESCAPE: "escape",
    glfw.KEY_SPACE: "space",
    glfw.KEY_F1: "f1",
    glfw.KEY_F11: "f11",
    glfw.KEY_LEFT_SHIFT: "shift",
    glfw.KEY_RIGHT_SHIFT: "shift",
}
_BUTTONS = {
    glfw.MOUSE_BUTTON_LEFT: "mouse_left",
    glfw.MOUSE_BUTTON_RIGHT: "mouse_right",
    glfw.MOUSE_BUTTON_MIDDLE: "mouse_middle",
}
_TYPED = {glfw.KEY_BACKSPACE: "\b", glfw.KEY_ENTER: "\n", glfw.KEY_KP_ENTER: "\n"}
_IDLE = Pointer()
_SMALLEST = (160, 90)
_MOST_PRESSES = 3  # of one key that wait for later polls
_MOST_TOUCHES = 16  # downs and ups that do
_MOST_TYPED = 500  # characters between two polls


@dataclass(frozen=True, slots=True)
class WindowInput:
    """Keys and buttons by name, and what happened since the last poll."""

    held: frozenset[str] = frozenset()
    pressed: frozenset[str] = frozenset()  # went down, even if up again; a second press comes next poll
    motion: tuple[float, float] = (0.0, 0.0)  # of the pointer, right and down, in screen units
    scroll: float = 0.0  # notches away from the user
    closing: bool = False
    pointer: Pointer = _IDLE  # in pixels. Each down and each up gets a poll, with the place where it happened
    typed: str = ""  # in the keyboard's own layout, with \b for Backspace and \n for Enter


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
        self._held: set[str] = set()
        self._presses: Counter[str] = Counter()
        self._scroll, self._typed = 0.0, ""
        self._pointer: tuple[float, float] | None = None
        self._touches: deque[Pointer] = deque(maxlen=_MOST_TOUCHES)
        self._last_move: tuple[float, float] | None = None

    def __enter__(self) -> Self:
        with ExitStack() as resources:
            resources.enter_context(_window_system())
            self._handle = _create(self._title, self._frame[2:])
            self.make_current()
            glfw.swap_interval(int(self._vsync))
            glfw.set_key_callback(self._handle, self._on_key)
            glfw.set_char_callback(self._handle, lambda _window, code: self._type(chr(code)))
            glfw.set_mouse_button_callback(self._handle, self._on_button)
            glfw.set_cursor_pos_callback(self._handle, self._on_move)
            glfw.set_scroll_callback(self._handle, self._on_scroll)
            glfw.set_window_pos_callback(self._handle, self._forget_pointer)
            glfw.set_window_size_callback(self._handle, self._forget_pointer)
            glfw.set_window_focus_callback(self._handle, self._forget_pointer)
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
        self._forget_pointer()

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
        self._forget_pointer()

    def poll(self, wait: float = 0.0) -> WindowInput:
        """Waits up to `wait` seconds for something to happen."""
        if wait > 0:
            glfw.wait_events_timeout(wait)
        else:
            glfw.poll_events()
        before, (x, y) = self._pointer, glfw.get_cursor_pos(self._handle)
        result = WindowInput(
            held=frozenset(self._held),
            pressed=frozenset(self._presses),
            motion=(x - before[0], y - before[1]) if before else (0.0, 0.0),
            scroll=self._scroll,
            closing=bool(glfw.window_should_close(self._handle)),
            pointer=self._touches.popleft()
            if self._touches
            else Pointer(self._in_pixels(x, y), "mouse_left" in self._held),
            typed=self._typed,
        )
        self._presses -= Counter(result.pressed)
        self._scroll, self._typed, self._pointer = 0.0, "", (x, y)
        return result

    def swap(self) -> None:
        glfw.swap_buffers(self._handle)

    def make_current(self) -> None:
        glfw.make_context_current(self._handle)

    def _forget_pointer(self, *_: object) -> None:
        """Capturing the pointer or moving the window shifts one against the other, which is not motion."""
        self._pointer = None

    def _in_pixels(self, x: float, y: float) -> tuple[float, float]:
        pixels, units = glfw.get_framebuffer_size(self._handle), glfw.get_window_size(self._handle)
        return x * pixels[0] / max(units[0], 1), y * pixels[1] / max(units[1], 1)

    def _on_move(self, _window: object, x: float, y: float) -> None:
        self._last_move = x, y

    def _on_key(self, _window: object, key: int, _scancode: int, action: int, modifiers: int) -> None:
        """Modifiers are taken from the event, since they may be up again by the next poll."""
        if action == glfw.PRESS and modifiers & glfw.MOD_ALT:  # Alt+Tab and the like are the desktop's
            return
        if action == glfw.PRESS and modifiers & glfw.MOD_CONTROL and key == glfw.KEY_Q:
            self._presses["ctrl+q"] = 1
        if action == glfw.PRESS or (action == glfw.REPEAT and key == glfw.KEY_BACKSPACE):
            self._type(_TYPED.get(key, ""))
        self._note(_KEYS.get(key), action)

    def _type(self, text: str) -> None:
        self._typed = (self._typed + text)[:_MOST_TYPED]

    def forget_presses(self) -> None:
        """Those that wait for later polls, such as the second of a double letter."""
        self._presses.clear()

    def _on_button(self, _window: object, button: int, action: int, _modifiers: int) -> None:
        self._note(_BUTTONS.get(button), action)
        if button == glfw.MOUSE_BUTTON_LEFT:
            # Asking tells where the pointer is by now, which after a slow frame may be the next tap's place.
            place = self._in_pixels(*(self._last_move or glfw.get_cursor_pos(self._handle)))
            self._touches.append(Pointer(place, held=action == glfw.PRESS, pressed=action == glfw.PRESS))

    def _on_scroll(self, _window: object, _sideways: float, notches: float) -> None:
        self._scroll += notches

    def _note(self, name: str | None, action: int) -> None:
        if name and action == glfw.PRESS:
            self._held.add(name)
            self._presses[name] = min(self._presses[name] + 1, _MOST_PRESSES)
        elif name and action == glfw.RELEASE:
            self._held.discard(name)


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
