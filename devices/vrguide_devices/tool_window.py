"""A window whose input goes to Dear ImGui, and which draws what that has laid out."""

import os
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, Self

import glfw  # first, so that the editor uses the same GLFW library as a visit
from imgui_bundle import imgui
from imgui_bundle.python_backends.glfw_backend import GlfwRenderer
from OpenGL import GL

from vrguide_devices.window import Window

_SMALLEST = (900, 560)
_MOST_DROPPED, _MOST_EVENTS = 20, 10_000
_HANDOVER = 10  # frames for the keys to reach the next field, in which what is typed would be lost
_BUTTONS = 5  # that ImGui knows
_CONTROLS = (glfw.KEY_LEFT_CONTROL, glfw.KEY_RIGHT_CONTROL)
_MODIFIERS = {
    glfw.MOD_CONTROL: imgui.Key.mod_ctrl,
    glfw.MOD_SHIFT: imgui.Key.mod_shift,
    glfw.MOD_ALT: imgui.Key.mod_alt,
}
_CURSORS = {
    imgui.MouseCursor_.text_input: glfw.IBEAM_CURSOR,
    imgui.MouseCursor_.resize_ew: glfw.HRESIZE_CURSOR,
    imgui.MouseCursor_.resize_ns: glfw.VRESIZE_CURSOR,
    imgui.MouseCursor_.hand: glfw.HAND_CURSOR,
}


class ToolWindow:
    """Inside `with`, an OpenGL context and an ImGui context are current."""

    def __init__(self, title: str, size: tuple[int, int]) -> None:
        self._window, self._title = Window(title, size), title
        self.dropped: deque[Path] = deque(maxlen=_MOST_DROPPED)  # files dragged onto it
        self._events: deque[Callable[[], object]] = deque(maxlen=_MOST_EVENTS)
        self._pause = 0  # frames for which they wait
        self._cursor: object = None
        self._chord: dict[int, imgui.Key] = {}  # the keys that went down with Ctrl

    def __enter__(self) -> Self:
        with ExitStack() as resources:
            handle = self._handle = resources.enter_context(self._window).handle
            glfw.set_window_size_limits(handle, *_SMALLEST, glfw.DONT_CARE, glfw.DONT_CARE)
            resources.callback(imgui.destroy_context, imgui.create_context())
            self._io = imgui.get_io()
            self._io.set_ini_filename("")
            self._io.backend_flags |= imgui.BackendFlags_.has_mouse_cursors
            self._backend = GlfwRenderer(handle, attach_callbacks=False)
            resources.callback(self._backend.shutdown)
            self._cursors = {int(own): glfw.create_standard_cursor(shape) for own, shape in _CURSORS.items()}
            self._listen(handle)
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def _listen(self, handle: Any) -> None:
        """The library's own callbacks ask where the pointer is by now, which misplaces a quick click."""
        io = self._io
        for attach, take in (
            (glfw.set_key_callback, self._on_key),
            (glfw.set_char_callback, io.add_input_character),
            (glfw.set_cursor_pos_callback, io.add_mouse_pos_event),
            (glfw.set_mouse_button_callback, self._on_button),
            (glfw.set_scroll_callback, io.add_mouse_wheel_event),
            (glfw.set_window_focus_callback, lambda focused: io.add_focus_event(bool(focused))),
            (glfw.set_drop_callback, lambda names: self.dropped.extend(map(Path, map(os.fsdecode, names)))),
            (glfw.set_window_refresh_callback, lambda: None),
        ):
            attach(handle, self._queueing(take))
        imgui.get_platform_io().platform_get_clipboard_text_fn = self._clipboard

    def _queueing(self, take: Callable[..., object]) -> Callable[..., None]:
        return lambda _window, *event: self._events.append(partial(take, *event))

    @property
    def scale(self) -> float:
        """How much larger than usual the user wants things, where that is not in the pixels already."""
        pixels, units = glfw.get_framebuffer_size(self._handle), glfw.get_window_size(self._handle)
        wanted = glfw.get_window_content_scale(self._handle)[0]
        return max(float(wanted * max(units[0], 1) / max(pixels[0], 1)), 1.0)

    @property
    def minimised(self) -> bool:
        return self._window.size == (0, 0)

    def retitle(self, title: str) -> None:
        if title != self._title:
            self._title = title
            glfw.set_window_title(self._handle, title)

    def asked_to_close(self) -> bool:
        """True once for each time that she asks."""
        asked = bool(glfw.window_should_close(self._handle))
        glfw.set_window_should_close(self._handle, False)
        return asked

    def wait(self, seconds: float) -> bool:
        """Takes events, waiting that long for one. Gives whether any came or is still queued."""
        queued = len(imgui.get_current_context().input_events_queue) > 0
        if seconds > 0 and not (queued or self._events or self._pause):
            glfw.wait_events_timeout(seconds)
        else:
            glfw.poll_events()
        stirred = bool(queued or self._events or self._pause)
        self._pause = self._pause if queued else max(self._pause - 1, 0)
        while self._events and not self._pause:
            self._events.popleft()()
        return stirred

    def begin_frame(self) -> None:
        self._backend.process_inputs()  # type: ignore[no-untyped-call]
        imgui.new_frame()

    def end_frame(self) -> None:
        imgui.render()
        if (cursor := self._cursors.get(imgui.get_mouse_cursor())) is not self._cursor:
            self._cursor = cursor
            glfw.set_cursor(self._handle, cursor)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        GL.glBindSampler(0, 0)
        GL.glClearBufferfv(GL.GL_COLOR, 0, (0.08, 0.09, 0.11, 1.0))
        self._backend.render(imgui.get_draw_data())
        self._window.swap()

    def _clipboard(self, _context: object) -> str:
        text: bytes = glfw.get_clipboard_string(self._handle) or b""
        return text.decode(errors="replace")

    def _on_button(self, button: int, action: int, modifiers: int) -> None:
        for bit, key in _MODIFIERS.items():
            self._io.add_key_event(key, bool(modifiers & bit))
        if button < _BUTTONS:
            # As a touch it waits a frame after the move before it. A tab ignores a click that comes sooner.
            self._io.add_mouse_source_event(imgui.MouseSource.touch_screen)
            self._io.add_mouse_button_event(button, action == glfw.PRESS)
            self._io.add_mouse_source_event(imgui.MouseSource.mouse)

    def _on_key(self, key: int, scancode: int, action: int, modifiers: int) -> None:
        """W, A, S and D go by their place, but Ctrl+Z is wherever her keyboard has its Z."""
        if action == glfw.RELEASE:
            # Ctrl takes its chord's keys up before it, or a slow frame would see them down without it.
            for each in list(self._chord) if key in _CONTROLS else [key] * (key in self._chord):
                self._io.add_key_event(self._chord.pop(each), False)
        elif modifiers & glfw.MOD_CONTROL and key < glfw.KEY_LEFT_SHIFT:
            letter = _letter(key, scancode)
            if own := getattr(imgui.Key, letter) if letter else self._backend.key_map.get(key):
                self._io.add_key_event(self._chord.setdefault(key, own), True)
            return
        elif key < glfw.KEY_ESCAPE and self._io.want_text_input:
            return  # its character is enough: each key would take two frames, and typing would lag
        elif key in (glfw.KEY_TAB, glfw.KEY_ENTER) and self._io.want_text_input:
            self._pause = _HANDOVER
            self._backend.keyboard_callback(self._handle, key, scancode, action, modifiers)
            action = glfw.RELEASE  # at once, or it would repeat during the pause
        self._backend.keyboard_callback(self._handle, key, scancode, action, modifiers)


def _letter(key: int, scancode: int) -> str:
    name: str = glfw.get_key_name(key, scancode) or ""
    return name.lower() if len(name) == 1 and name.isascii() and name.isalpha() else ""
