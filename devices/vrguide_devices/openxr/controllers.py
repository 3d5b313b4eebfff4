"""Reading hand controllers through OpenXR's actions, and making them buzz."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import xr

from vrguide.frame import Hand, Pulse
from vrguide.settings import Side
from vrguide_devices.openxr.profiles import BARE_HANDS, PROFILES, Profile, hand_path
from vrguide_devices.openxr.runtime import Runtime
from vrguide_devices.openxr.session import Session

_ACTIONS = {
    "aim": (xr.ActionType.POSE_INPUT, "Point"),
    "grip": (xr.ActionType.POSE_INPUT, "Hold"),
    "select": (xr.ActionType.FLOAT_INPUT, "Choose or teleport"),
    "squeeze": (xr.ActionType.FLOAT_INPUT, "Squeeze"),
    "menu": (xr.ActionType.BOOLEAN_INPUT, "Menu"),
    "stick": (xr.ActionType.VECTOR2F_INPUT, "Move and turn"),
    "pad": (xr.ActionType.BOOLEAN_INPUT, "Press the pad"),
    "buzz": (xr.ActionType.VIBRATION_OUTPUT, "Buzz"),
}


class Controllers:
    """Their actions go with the instance, and their spaces with the session."""

    def __init__(self, runtime: Runtime, session: Session) -> None:
        self._session = session
        paths = [runtime.path(hand_path(side)) for side in Side]
        action_set = xr.create_action_set(runtime.instance, xr.ActionSetCreateInfo("visit", "Visit"))
        actions = {
            name: xr.create_action(
                action_set,
                xr.ActionCreateInfo(name, kind, subaction_paths=paths, localized_action_name=label),
            )
            for name, (kind, label) in _ACTIONS.items()
        }
        self.refused = [
            profile.name
            for profile in PROFILES
            if profile.extension in (None, *runtime.extensions) and not _suggest(runtime, profile, actions)
        ]
        xr.attach_session_action_sets(
            session.handle, xr.SessionActionSetsAttachInfo(action_sets=[action_set])
        )
        self._sync = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(action_set)])
        self._controllers = {side: _Controller(runtime, session, side, actions) for side in Side}

    def read(self) -> dict[Side, Hand]:
        """Those that are switched on, during a frame. Without focus there are none."""
        try:
            xr.sync_actions(self._session.handle, self._sync)
        except xr.SessionNotFocused:  # a success code, which pyopenxr raises
            return {}
        return {side: hand for side, each in self._controllers.items() if (hand := each.read())}

    def give(self, pulses: Iterable[Pulse]) -> None:
        for pulse in pulses:
            with suppress(xr.SessionNotFocused):
                self._controllers[pulse.side].buzz(pulse)


class _Controller:
    def __init__(self, runtime: Runtime, session: Session, side: Side, actions: dict[str, Any]) -> None:
        self._runtime, self._session, self._side = runtime, session, side
        self._path = path = runtime.path(hand_path(side))
        self._queries = {name: xr.ActionStateGetInfo(action, path) for name, action in actions.items()}
        self._motor = xr.HapticActionInfo(actions["buzz"], path)
        self._aim, self._grip = (
            xr.create_action_space(session.handle, xr.ActionSpaceCreateInfo(actions[name], path))
            for name in ("aim", "grip")
        )
        self._profile, self._profile_changes = "", -1

    def read(self) -> Hand | None:
        session, queries = self._session, self._queries
        select = xr.get_action_state_float(session.handle, queries["select"])
        if not select.is_active:
            return None
        # An inactive action reads as zero (OpenXR 1.1, 11.6).
        stick = xr.get_action_state_vector2f(session.handle, queries["stick"]).current_state
        pad = xr.get_action_state_boolean(session.handle, queries["pad"])
        resting = pad.is_active and not pad.current_state  # a thumb that lies on a pad must not turn her
        return Hand(
            self._side,
            "bare" if self._current_profile().endswith(BARE_HANDS) else "controller",
            session.locate(self._aim),
            session.locate(self._grip),
            select.current_state,
            xr.get_action_state_float(session.handle, queries["squeeze"]).current_state,
            bool(xr.get_action_state_boolean(session.handle, queries["menu"]).current_state),
            (0.0, 0.0) if resting else (stick.x, stick.y),
        )

    def buzz(self, pulse: Pulse) -> None:
        vibration = xr.HapticVibration(
            duration=round(pulse.seconds * 1e9) if pulse.seconds > 0 else xr.MIN_HAPTIC_DURATION,
            frequency=xr.FREQUENCY_UNSPECIFIED,
            amplitude=min(max(pulse.strength, 0.0), 1.0),
        )
        xr.apply_haptic_feedback(self._session.handle, self._motor, vibration)

    def _current_profile(self) -> str:
        if self._profile_changes != self._session.profile_changes:
            self._profile_changes = self._session.profile_changes
            path = xr.get_current_interaction_profile(self._session.handle, self._path).interaction_profile
            self._profile = xr.path_to_string(self._runtime.instance, path) if path else ""
        return self._profile


def _suggest(runtime: Runtime, profile: Profile, actions: dict[str, Any]) -> bool:
    """One call for each controller, since a runtime refuses the whole call for one path that it lacks."""
    bindings = [xr.ActionSuggestedBinding(actions[name], runtime.path(to)) for name, to in profile.bindings()]
    suggestion = xr.InteractionProfileSuggestedBinding(
        runtime.path(profile.path), suggested_bindings=bindings
    )
    try:
        xr.suggest_interaction_profile_bindings(runtime.instance, suggestion)
    except (xr.PathUnsupportedError, xr.PathInvalidError, xr.ValidationFailureError):
        return False
    return True
