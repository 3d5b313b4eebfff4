"""One connection to a headset, and its frame: from the runtime's beat to the layers handed back."""

import time
from contextlib import ExitStack

import xr
from OpenGL import GL

from vrguide.errors import DeviceError
from vrguide.frame import Frame, FrameInput
from vrguide_devices.openxr.camera_layer import CameraLayer
from vrguide_devices.openxr.clock import Clock
from vrguide_devices.openxr.controllers import Controllers
from vrguide_devices.openxr.eyes import Eyes
from vrguide_devices.openxr.hands import Hands
from vrguide_devices.openxr.presence import PLACE
from vrguide_devices.openxr.recentring import Recentring
from vrguide_devices.openxr.runtime import Runtime, describe
from vrguide_devices.openxr.session import IDLE_WAIT, Session
from vrguide_devices.openxr.shot import Shot
from vrguide_devices.window import Window

_MOST_STALE_ERRORS = 8  # a lost context reports errors without end


class Headset:
    """Everything is opened on construction and closed by `resources`. Every failure is a DeviceError."""

    def __init__(
        self,
        runtime: Runtime,
        window: Window,
        recentring: Recentring,
        resources: ExitStack,
        *,
        see_through: bool,
    ) -> None:
        self._window, self._recentring, self._see_through = window, recentring, see_through
        self._reclaim_context()
        graphics = ", OpenGL ".join(
            GL.glGetString(name).decode(errors="replace") for name in (GL.GL_RENDERER, GL.GL_VERSION)
        )
        try:
            self._session = session = Session(runtime, recentring, resources, see_through=see_through)
            self._eyes = Eyes(runtime, session, self._reclaim_context, resources, alpha=see_through)
            self._controllers, self._hands = Controllers(runtime, session), Hands(runtime, session)
        except xr.XrException as error:
            raise DeviceError(
                PLACE,
                f"{runtime.abilities.runtime} refuses a session on {graphics} ({describe(error)})",
                "Run vrguide on the graphics card that drives the headset, and update its driver.",
            ) from None
        finally:
            self._reclaim_context()
        needs_camera = see_through and not runtime.abilities.see_through
        self._camera = CameraLayer(session, self._reclaim_context, resources) if needs_camera else None
        self.refused_controllers = self._controllers.refused
        resources.callback(session.leave)

    def begin_frame(self, clock: Clock) -> Frame | None:
        """None when the runtime asks the application to end."""
        try:
            self._session.follow_events()
            if self._session.exiting:
                return None
            if self._session.running:
                return self._running_frame(clock)
        except xr.XrException as error:
            raise _lost(error) from None
        finally:
            self._reclaim_context()
        time.sleep(IDLE_WAIT)
        return Frame(FrameInput(clock.tick(None), None, present=False, worn=self._session.worn), ())

    def end_frame(self, frame: Frame, shot: Shot | None) -> None:
        try:
            if self._session.focused:
                self._controllers.give(frame.pulses)
            scene = self._eyes.give_back()
            behind = self._camera.showing(shot) if self._camera and shot and scene is not None else None
            self._session.end_frame([layer for layer in (behind, scene) if layer is not None])
        except xr.XrException as error:
            raise _lost(error) from None
        finally:
            self._reclaim_context()

    def _running_frame(self, clock: Clock) -> Frame:
        session = self._session
        seen = session.begin_frame()
        session.follow_changes()
        now = clock.tick(session.display_time)
        present = session.focused and session.worn is not False
        controllers, head = self._controllers.read(), session.locate(session.head)
        recentred = self._recentring.happened(session.display_time, tracked=head is not None, present=present)
        hands = self._hands.read(controllers, head, now) if present else ()
        return Frame(
            FrameInput(now, head, present=present, hands=hands, worn=session.worn, recentred=recentred),
            self._eyes.borrow(session.locate_eyes() if seen and head else ()),
            see_through=self._see_through,
        )

    def _reclaim_context(self) -> None:
        """SteamVR on Linux has left its own context current, and errors in ours (its issue 799)."""
        self._window.make_current()
        for _ in range(_MOST_STALE_ERRORS):
            if GL.glGetError() == GL.GL_NO_ERROR:
                return


def _lost(error: Exception) -> DeviceError:
    return DeviceError(
        PLACE,
        f"the connection was lost ({describe(error)})",
        "Check the headset's cable and software. The visit goes on when they are back.",
    )
