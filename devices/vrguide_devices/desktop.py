"""The visit in a window, with keyboard, mouse and gamepad."""

import time
from dataclasses import replace
from typing import Self

from vrguide.frame import Frame, FrameInput, View, field_of_view
from vrguide_devices import gamepad
from vrguide_devices.bindings import Bindings, without_writing
from vrguide_devices.window import Window
from vrguide_devices.window_input import WindowInput

MINIMISED_WAIT = 0.05
_MOUSE_BUTTONS = frozenset({"mouse_left", "mouse_right", "mouse_middle"})


class DesktopRig:
    """A `Rig` inside `with`. Its clock stands at 0 until the first frame, which compiles shaders, is done.

    In a `kiosk` only Ctrl+Q leaves, and no key frees the pointer or changes the window's size.
    """

    def __init__(
        self,
        title: str,
        *,
        size: tuple[int, int] = (1280, 720),
        full_screen: bool = False,
        kiosk: bool = False,
    ) -> None:
        self._window = Window(title, size, full_screen=full_screen)
        self._kiosk = kiosk
        self._bindings, self._gamepads = Bindings(locked=kiosk), gamepad.Gamepads()
        self._start: float | None = None
        self._choosing = False
        self._draft: str | None = None
        self._spent_buttons: frozenset[str] = frozenset()

    def __enter__(self) -> Self:
        self._window.__enter__()
        gamepad.learn_mappings()
        return self

    def __exit__(self, *_: object) -> None:
        self._window.__exit__()

    def begin_frame(self) -> Frame | None:
        window = self._window
        if self._start is None:
            window.capture(True)
        controls = window.poll(MINIMISED_WAIT if window.size == (0, 0) else 0.0)
        now = 0.0 if self._start is None else time.perf_counter() - self._start
        controls = without_writing(controls, self._draft, choosing=self._choosing)
        if controls.typed:
            window.forget_presses()
        if self._asks_to_leave(controls):
            return None
        if controls.pressed & {"f", "f11"} and not self._kiosk:
            window.toggle_full_screen()
        controls, size = self._route_pointer(controls), window.size
        if size == (0, 0):
            window.capture(False)  # capturing again fails while a desktop animates the window's return
            return Frame(FrameInput(now, None, present=False), ())
        pad = self._gamepads.take(gamepad.states())
        given = self._bindings.step(controls, pad, now, size, choosing=self._choosing)
        assert given.stage_from_head
        return Frame(given, (View(given.stage_from_head, field_of_view(*size), 0, (0, 0, *size)),))

    def end_frame(self, frame: Frame) -> None:
        if frame.views:
            self._window.swap()
        if frame.turn_head_to:
            self._bindings.rest_at(frame.turn_head_to)
        self._draft = frame.draft
        if frame.choosing != self._choosing:
            self._choosing = frame.choosing
            self._window.capture(not frame.choosing)
        if self._start is None:
            self._start = time.perf_counter()

    def _asks_to_leave(self, controls: WindowInput) -> bool:
        if self._kiosk:
            return controls.closing or "ctrl+q" in controls.pressed
        escapes = "escape" in controls.pressed and not (self._window.captured or self._choosing)
        return controls.closing or "q" in controls.pressed or escapes

    def _route_pointer(self, controls: WindowInput) -> WindowInput:
        """Frees or captures the pointer, and leaves out what it does while free, and the capturing click."""
        steering = self._window.captured
        if "escape" in controls.pressed and not self._kiosk:
            self._window.capture(False)
        elif not (steering or self._choosing) and controls.pressed & _MOUSE_BUTTONS:
            self._window.capture(True)
        ignored = self._spent_buttons if steering else _MOUSE_BUTTONS
        self._spent_buttons = ignored & controls.held
        motion = controls.motion if steering else (0.0, 0.0)
        return replace(
            controls, held=controls.held - ignored, pressed=controls.pressed - ignored, motion=motion
        )
