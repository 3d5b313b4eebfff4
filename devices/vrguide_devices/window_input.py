"""A window's keyboard and mouse."""

import string
from collections import Counter, deque
from dataclasses import dataclass
from typing import Any

import glfw

from vrguide.frame import Pointer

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


class Inputs:
    """Gathers a glfw window's events between one poll and the next."""

    def __init__(self, handle: Any) -> None:
        self._handle = handle
        self._held: set[str] = set()
        self._presses: Counter[str] = Counter()
        self._scroll, self._typed = 0.0, ""
        self._pointer: tuple[float, float] | None = None
        self._touches: deque[Pointer] = deque(maxlen=_MOST_TOUCHES)
        self._last_move: tuple[float, float] | None = None
        glfw.set_key_callback(handle, self._on_key)
        glfw.set_char_callback(handle, lambda _window, code: self._type(chr(code)))
        glfw.set_mouse_button_callback(handle, self._on_button)
        glfw.set_cursor_pos_callback(handle, self._on_move)
        glfw.set_scroll_callback(handle, self._on_scroll)
        glfw.set_window_pos_callback(handle, self.forget_pointer)
        glfw.set_window_size_callback(handle, self.forget_pointer)
        glfw.set_window_focus_callback(handle, self.forget_pointer)

    def take(self) -> WindowInput:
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

    def forget_pointer(self, *_: object) -> None:
        """Capturing the pointer or moving the window shifts one against the other, which is not motion."""
        self._pointer = None

    def forget_presses(self) -> None:
        """Those that wait for later polls, such as the second of a double letter."""
        self._presses.clear()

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
