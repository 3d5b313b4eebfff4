"""The visit in an OpenXR headset. Its window and OpenGL context outlive a runtime that comes and goes."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from vrguide.errors import DeviceError
from vrguide.frame import Frame, FrameInput
from vrguide_devices import opengl
from vrguide_devices.openxr.abilities import Abilities
from vrguide_devices.openxr.clock import Clock
from vrguide_devices.openxr.deadline import ending_if_stuck
from vrguide_devices.openxr.quiet import unless_debugging
from vrguide_devices.openxr.recentring import Recentring
from vrguide_devices.openxr.shot import Shot

if TYPE_CHECKING:  # pyopenxr loads slowly, and only beside OpenGL
    from vrguide_devices.openxr.headset import Headset
    from vrguide_devices.openxr.mirror import Mirror

PATIENCE = 3.0  # seconds without focus before staff are told; every session starts without it
RETRY = 1.0  # seconds between attempts to reach a runtime
_AWAY_WAIT = 0.05  # seconds between frames meanwhile
_WAITS = "The tour waits: put the headset on, and close any menu that it shows."
_UNTRACKED = "The headset does not know where it is: uncover its cameras, and switch on more light."


def require_headset() -> Abilities:
    """Raises DeviceError at once if no headset answers, so that nobody waits for a site to hear it."""
    opengl.require("GL", "GLX")
    from vrguide_devices.openxr.runtime import open_runtime

    with open_runtime() as runtime:
        return runtime.abilities


class HeadsetRig:
    """A `Rig` inside `with`, which raises DeviceError and leaves nothing open if there is no headset.

    A `patient` one waits for the headset instead, and stays when the runtime's own menu tells it to quit.
    With `see_through` the real world lies behind the scene: the headset's view of it, or else `shot`.
    `announce` is given what staff should know.
    """

    mirror: "Mirror"

    def __init__(
        self, title: str, announce: Callable[[str], None], *, patient: bool = False, see_through: bool = False
    ) -> None:
        self._title, self._announce = title, announce
        self._patient, self._see_through = patient, see_through
        self._window_resources, self._connection = ExitStack(), ExitStack()
        self._headset: Headset | None = None
        self._clock = Clock()
        self._has_window = self._has_drawn = self._has_connected = False
        self._retry_at = self._last_fine = 0.0
        self.trouble = ""  # what keeps the visit from going on, in words for staff
        self.shot: Shot | None = None  # shown at `end_frame`

    def __enter__(self) -> Self:
        opengl.require("GL", "GLX")
        with ExitStack() as undo:
            undo.callback(self._window_resources.close)
            try:
                self._connect()
            except DeviceError as refusal:
                if not self._patient:
                    raise
                self._open_window()
                self._wait_for_runtime(str(refusal))
            self.mirror.window.show()
            undo.pop_all()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._headset = None
        with ending_if_stuck(1 if failure else 0, self._announce), self._window_resources:
            self._connection.close()  # first, since the runtime may hold on to the window's context

    @property
    def connected(self) -> bool:
        return self._headset is not None

    def begin_frame(self) -> Frame | None:
        if self.mirror.wants_to_close():
            return None
        if self._headset is None and time.monotonic() >= self._retry_at:
            self._reconnect()
        if self._headset:
            try:
                if frame := self._headset.begin_frame(self._clock):
                    self._watch(frame.input)
                    return frame
                if not self._patient:
                    return None
                self._disconnect("The headset's own menu closed the tour, so it starts there again.")
            except DeviceError as loss:
                self._disconnect(str(loss))
        time.sleep(_AWAY_WAIT)
        return Frame(FrameInput(self._clock.tick(None), None, present=False), ())

    def end_frame(self, frame: Frame) -> None:
        if self._headset:
            if frame.views:
                self.mirror.copy(frame.views[0])
            try:
                self._headset.end_frame(frame, self.shot)
            except DeviceError as loss:
                self._disconnect(str(loss))
        self.mirror.show()
        if frame.views and not self._has_drawn:
            self._has_drawn = True
            self._clock.skip()  # the first picture compiles shaders, and the greeting must not pass meanwhile

    def _open_window(self) -> None:
        from vrguide_devices.openxr.mirror import Mirror

        if not self._has_window:
            self.mirror, self._has_window = Mirror(self._title, self._window_resources), True

    def _connect(self) -> None:
        from vrguide_devices.openxr.headset import Headset
        from vrguide_devices.openxr.runtime import open_runtime

        with ExitStack() as resources:
            # The runtime is asked first, so that no window flashes up on a computer without one.
            runtime = resources.enter_context(open_runtime())
            self._open_window()
            recentring = Recentring(moved=self._has_connected)  # a new session's stage may lie anywhere
            self._headset = Headset(
                runtime, self.mirror.window, recentring, resources, see_through=self._see_through
            )
            self._connection = resources.pop_all()
        if not self._has_connected and (refused := self._headset.refused_controllers):
            self._announce(
                f"{runtime.abilities.runtime} does not take these controllers: {', '.join(refused)}."
            )
        self._has_connected = True

    def _reconnect(self) -> None:
        try:
            self._connect()
        except DeviceError as refusal:
            self._wait_for_runtime(str(refusal))
        else:
            self.trouble, self._last_fine = "", self._clock.tick(None)
            self._announce("The headset is connected.")
        self.mirror.window.make_current()

    def _disconnect(self, reason: str) -> None:
        self._headset = self.shot = None
        self._report(reason)
        with ending_if_stuck(1, self._announce), unless_debugging():
            self._connection.close()
        self.mirror.window.make_current()
        self._wait_for_runtime(reason)

    def _wait_for_runtime(self, reason: str) -> None:
        self._retry_at = time.monotonic() + RETRY
        self._report(reason)

    def _watch(self, frame: FrameInput) -> None:
        if frame.present and frame.stage_from_head:
            self.trouble, self._last_fine = "", frame.time
        elif frame.time > self._last_fine + PATIENCE:
            self._report(_UNTRACKED if frame.present else _WAITS)

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._announce(trouble)
