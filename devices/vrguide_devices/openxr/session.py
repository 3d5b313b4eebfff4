"""An OpenXR session: its states (OpenXR 1.1, chapter 9), its spaces and the pacing of its frames."""

import ctypes
import math
import time
from collections import deque
from collections.abc import Collection, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import xr

from vrguide.frame import EYE_HEIGHT
from vrguide.space import Pose
from vrguide_devices.openxr import binding
from vrguide_devices.openxr.recentring import Recentring
from vrguide_devices.openxr.runtime import STEREO, Runtime, destroy

EXIT_DEADLINE = 3.0  # seconds that a runtime gets to wind the session down
IDLE_WAIT = 0.02  # seconds between looks at a session that is not running

_MOST_STATES = 64
_State, _Event = xr.SessionState, xr.StructureType
_VALID_POSE = xr.SpaceLocationFlags.POSITION_VALID_BIT | xr.SpaceLocationFlags.ORIENTATION_VALID_BIT
_VALID_VIEWS = xr.ViewStateFlags.POSITION_VALID_BIT | xr.ViewStateFlags.ORIENTATION_VALID_BIT


def as_pose(pose: Any) -> Pose:
    """OpenXR's axes and units are ours."""
    place, turn = pose.position, pose.orientation
    return Pose((place.x, place.y, place.z), (turn.x, turn.y, turn.z, turn.w))


def is_sound(pose: Pose) -> bool:
    """A pose that is called valid may still be zeros or NaN, for which a runtime refuses the whole frame."""
    return abs(math.hypot(*pose.orientation) - 1) < 0.01 and math.isfinite(sum(pose.position))


def stage_among(offered: Collection[int]) -> Any:
    """The room's floor if it has been set up; else a floor at eye height below where the head started."""
    if xr.ReferenceSpaceType.STAGE in offered:
        return xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.STAGE)
    floor = xr.Posef(position=xr.Vector3f(0.0, -EYE_HEIGHT, 0.0))
    return xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.LOCAL, floor)


class Session:
    """Made with the OpenGL context current. Methods raise `xr.XrException` once the runtime is lost."""

    def __init__(
        self, runtime: Runtime, recentring: Recentring, resources: ExitStack, *, see_through: bool
    ) -> None:
        self._instance = instance = runtime.instance
        self._recentring = recentring
        graphics = binding.current_context(runtime)  # named, since `next` does not keep it alive
        self.handle = xr.create_session(
            instance, xr.SessionCreateInfo(system_id=runtime.system, next=graphics)
        )
        resources.callback(destroy, xr.destroy_session, self.handle)
        self.stage = xr.create_reference_space(
            self.handle, stage_among(xr.enumerate_reference_spaces(self.handle))
        )
        self.head = xr.create_reference_space(
            self.handle, xr.ReferenceSpaceCreateInfo(xr.ReferenceSpaceType.VIEW)
        )
        self.formats = list(xr.enumerate_swapchain_formats(self.handle))
        self._blend = runtime.blend(see_through=see_through)
        self._states: deque[int] = deque(maxlen=_MOST_STATES)  # announced, and not yet entered
        self._state = _State.UNKNOWN
        self._in_frame = False
        self.running = False
        self.display_time = 0  # of the latest frame, in the runtime's nanoseconds
        self.worn: bool | None = None  # None until the headset's sensor has spoken
        self.profile_changes = 0  # how often a hand has taken up another kind of controller

    @property
    def focused(self) -> bool:
        return bool(self._state == _State.FOCUSED)

    @property
    def exiting(self) -> bool:
        return bool(self._state == _State.EXITING)

    def follow_events(self) -> None:
        """Between frames."""
        self.follow_changes()
        while self._states:
            self._enter(self._states.popleft())

    def follow_changes(self) -> None:
        """Also within a frame, whose wait may have spanned a recentring. New states wait until its end."""
        while True:
            try:
                event = xr.poll_event(self._instance)
            except xr.EventUnavailable:
                return
            match event.type:
                case _Event.EVENT_DATA_INSTANCE_LOSS_PENDING:
                    raise xr.InstanceLostError
                case _Event.EVENT_DATA_SESSION_STATE_CHANGED:
                    self._states.append(xr.EventDataSessionStateChanged.from_buffer(event).state)
                case _Event.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                    change = xr.EventDataReferenceSpaceChangePending.from_buffer(event)
                    self._recentring.expect(change.change_time)
                case _Event.EVENT_DATA_USER_PRESENCE_CHANGED_EXT:
                    self.worn = bool(xr.EventDataUserPresenceChangedEXT.from_buffer(event).is_user_present)
                case _Event.EVENT_DATA_INTERACTION_PROFILE_CHANGED:
                    self.profile_changes += 1

    def begin_frame(self) -> bool:
        """Waits for the runtime's beat, and says whether anyone would see a picture."""
        timing = xr.wait_frame(self.handle)
        self.display_time = timing.predicted_display_time
        with suppress(xr.FrameDiscarded):  # a success code, which pyopenxr raises
            xr.begin_frame(self.handle)
        self._in_frame = True
        return bool(timing.should_render)

    def end_frame(self, layers: Sequence[Any] = ()) -> None:
        """Shows the layers, back to front. Does nothing unless a frame was begun."""
        if not self._in_frame:
            return
        self._in_frame = False
        pointers = [ctypes.byref(layer) for layer in layers]
        xr.end_frame(self.handle, xr.FrameEndInfo(self.display_time, self._blend, layers=pointers))

    def locate(self, space: Any) -> Pose | None:
        """stage_from_space when this frame is shown, if the runtime knows it."""
        location = xr.locate_space(space, self.stage, self.display_time)
        pose = as_pose(location.pose)
        return pose if location.location_flags & _VALID_POSE == _VALID_POSE and is_sound(pose) else None

    def locate_eyes(self) -> Sequence[Any]:
        """Left and right, or none: a runtime refuses a frame made from invalid poses."""
        state, eyes = xr.locate_views(self.handle, xr.ViewLocateInfo(STEREO, self.display_time, self.stage))
        valid = state.view_state_flags & _VALID_VIEWS == _VALID_VIEWS
        return list(eyes) if valid and all(is_sound(as_pose(eye.pose)) for eye in eyes) else []

    def leave(self) -> None:
        """Asks to stop and keeps the beat until the runtime agrees, so it can return to its own scene."""
        deadline = time.monotonic() + EXIT_DEADLINE
        with suppress(xr.XrException):
            self.end_frame()
            if not self.running:
                return
            xr.request_exit_session(self.handle)
            while not self.exiting and time.monotonic() < deadline:
                self.follow_events()
                if self.running:
                    self.begin_frame()
                    self.end_frame()
                else:
                    time.sleep(IDLE_WAIT)

    def _enter(self, state: int) -> None:
        self._state = state
        if state == _State.READY:
            xr.begin_session(self.handle, xr.SessionBeginInfo(STEREO))
            self.running = True
        elif state == _State.STOPPING:
            self.running = False
            xr.end_session(self.handle)
        elif state == _State.LOSS_PENDING:
            self.running = False
            raise xr.SessionLostError
