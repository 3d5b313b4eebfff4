"""The visitor's two hands, each with a controller or bare."""

import ctypes
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import xr

from vrguide.frame import Hand
from vrguide.settings import Side
from vrguide.space import Floats, Pose
from vrguide_devices.openxr.pinch import BareHand
from vrguide_devices.openxr.runtime import Runtime
from vrguide_devices.openxr.session import Session

# XrHandJointLocationEXT.
_JOINT = np.dtype([("flags", "u8"), ("orientation", "f4", 4), ("place_and_radius", "f4", 4)])
_PLACED = int(xr.SpaceLocationFlags.POSITION_VALID_BIT)


class Hands:
    def __init__(self, runtime: Runtime, session: Session) -> None:
        self._trackers: dict[Side, _Tracker] = {}
        if runtime.abilities.hands:
            with suppress(xr.FeatureUnsupportedError, xr.PermissionInsufficientError):
                self._trackers = {side: _Tracker(runtime, session, side) for side in Side}

    def read(self, controllers: Mapping[Side, Hand], head: Pose | None, time: float) -> tuple[Hand, ...]:
        """During a frame. `controllers` are what the actions tell, which for some runtimes is a bare hand."""
        hands = dict(controllers)
        for side, tracker in self._trackers.items():
            given = hands.get(side)
            # Runtimes make up joints for a hand that holds a controller, and a controller for a bare hand.
            held = given and given.kind == "controller" and given.stage_from_aim
            if head is None or (held and not tracker.sees_only_bare_hands):
                continue
            if (joints := tracker.locate()) is not None:
                hands[side] = tracker.meaning.read(joints, head, time, given)
        return tuple(hands[side] for side in Side if side in hands)


class _Tracker:
    def __init__(self, runtime: Runtime, session: Session, side: Side) -> None:
        self._session, self.meaning = session, BareHand(side)
        self.sees_only_bare_hands = xr.EXT_HAND_TRACKING_DATA_SOURCE_EXTENSION_NAME in runtime.extensions
        sources = (ctypes.c_int * 1)(xr.HandTrackingDataSourceEXT.UNOBSTRUCTED)
        bare = xr.HandTrackingDataSourceInfoEXT(1, ctypes.cast(sources, ctypes.POINTER(ctypes.c_int)))
        request = xr.HandTrackerCreateInfoEXT(
            xr.HandEXT.LEFT if side is Side.LEFT else xr.HandEXT.RIGHT,
            next=bare if self.sees_only_bare_hands else None,
        )
        self._handle = xr.create_hand_tracker_ext(session.handle, request)
        # pyopenxr's own wrapper passes no array for the joints.
        self._locate = ctypes.cast(
            xr.get_instance_proc_addr(runtime.instance, "xrLocateHandJointsEXT"), xr.PFN_xrLocateHandJointsEXT
        )
        self._buffer = (xr.HandJointLocationEXT * xr.HAND_JOINT_COUNT_EXT)()
        self._joints = np.frombuffer(self._buffer, _JOINT)
        self._answer = xr.HandJointLocationsEXT(joint_locations=self._buffer)

    def locate(self) -> Floats | None:
        """(26, 4). Each joint is checked, as some runtimes call a hand active whose joints are not valid."""
        query = xr.HandJointsLocateInfoEXT(self._session.stage, self._session.display_time)
        result = xr.check_result(self._locate(self._handle, query, ctypes.byref(self._answer)))
        if result.is_exception():
            raise result
        joints = self._joints["place_and_radius"].astype(float)
        valid = self._answer.is_active and (self._joints["flags"] & _PLACED).all()
        return joints if valid and np.isfinite(joints).all() else None
