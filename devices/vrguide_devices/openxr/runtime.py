"""Finding the OpenXR runtime and its headset."""

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import xr

from vrguide.errors import DeviceError
from vrguide_devices.openxr import quiet
from vrguide_devices.openxr.abilities import Abilities
from vrguide_devices.openxr.presence import GET_A_RUNTIME, NO_RUNTIME, PLACE

APPLICATION = "vrguide"
STEREO = xr.ViewConfigurationType.PRIMARY_STEREO

_OPTIONAL = (
    xr.KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME,
    xr.EXT_HAND_TRACKING_EXTENSION_NAME,
    xr.EXT_HAND_TRACKING_DATA_SOURCE_EXTENSION_NAME,
    xr.EXT_HAND_INTERACTION_EXTENSION_NAME,
    xr.EXT_USER_PRESENCE_EXTENSION_NAME,
)
_Blend = xr.EnvironmentBlendMode
_SEE_THROUGH = (_Blend.ALPHA_BLEND, _Blend.ADDITIVE)  # best first: added light cannot show black


@dataclass(frozen=True, slots=True)
class Runtime:
    instance: Any
    system: Any
    extensions: tuple[str, ...]  # that are enabled
    blends: tuple[int, ...]  # in the runtime's order of preference
    abilities: Abilities
    messenger: Any  # owns its callback, and goes with the instance: the layer objects to destroying it

    def path(self, text: str) -> Any:
        return xr.string_to_path(self.instance, text)

    def blend(self, *, see_through: bool) -> Any:
        wanted = _SEE_THROUGH if see_through else (_Blend.OPAQUE,)
        return _Blend(next((mode for mode in wanted if mode in self.blends), self.blends[0]))


@contextmanager
def open_runtime() -> Iterator[Runtime]:
    """Raises DeviceError unless a runtime answers and has a headset."""
    with ExitStack() as resources:
        with quiet.unless_debugging():
            instance, extensions = _create_instance()
            resources.callback(destroy, xr.destroy_instance, instance)
            runtime = _find_headset(instance, extensions)
        yield runtime


def destroy(function: Any, handle: Any) -> None:
    """A lost runtime may refuse even this, and nothing more can be done about it."""
    with suppress(xr.XrException):
        function(handle)


def describe(error: Exception) -> str:
    """`SessionLostError` as "session lost"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(error).__name__.removesuffix("Error")).lower()


def _create_instance() -> tuple[Any, tuple[str, ...]]:
    ours = quiet.validating() and not quiet.validation_enabled_outside()
    try:
        offered = {each.extension_name.decode() for each in xr.enumerate_instance_extension_properties()}
        extensions = [xr.KHR_OPENGL_ENABLE_EXTENSION_NAME, *(name for name in _OPTIONAL if name in offered)]
        if xr.EXT_HAND_TRACKING_EXTENSION_NAME not in offered:  # which this one builds on
            extensions = [name for name in extensions if "hand_tracking" not in name]
        if quiet.validating():
            extensions.append(xr.EXT_DEBUG_UTILS_EXTENSION_NAME)
        request = xr.InstanceCreateInfo(
            application_info=xr.ApplicationInfo(APPLICATION, engine_name=APPLICATION),
            enabled_api_layer_names=[quiet.VALIDATION_LAYER] if ours else [],
            enabled_extension_names=extensions,
        )
        return xr.create_instance(request), tuple(extensions)
    except xr.RuntimeUnavailableError:
        cause, remedy = NO_RUNTIME, GET_A_RUNTIME
    except xr.ExtensionNotPresentError:
        cause = "the active runtime does not take OpenGL"
        remedy = "Make SteamVR, Meta Quest Link or Monado the active OpenXR runtime."
    except xr.ApiLayerNotPresentError:
        cause = "an API layer that was asked for is not installed"
        remedy = "Check XR_ENABLE_API_LAYERS and VRGUIDE_XR_VALIDATION."
    except xr.XrException as error:
        cause = f"the runtime does not answer ({describe(error)})"
        remedy = "Start the headset's software, then try again."
    raise DeviceError(PLACE, cause, remedy)


def _find_headset(instance: Any, extensions: tuple[str, ...]) -> Runtime:
    try:
        messenger = _print_messages(instance) if quiet.validating() else None
        system = xr.get_system(instance, xr.SystemGetInfo())
        blends = tuple(xr.enumerate_environment_blend_modes(instance, system, STEREO))
        abilities = _abilities(instance, system, extensions, blends)
        return Runtime(instance, system, extensions, blends, abilities, messenger)
    except xr.XrException as error:
        raise DeviceError(
            PLACE,
            f"the runtime finds no headset ({describe(error)})",
            "Plug the headset in, switch it on and wait until its own software shows it.",
        ) from None


def _abilities(instance: Any, system: Any, extensions: tuple[str, ...], blends: tuple[int, ...]) -> Abilities:
    def properties(extra: Any = None) -> Any:
        answer = xr.SystemProperties(next=extra)  # pyopenxr's own wrapper cannot chain a question on
        result = xr.check_result(
            xr.raw_functions.xrGetSystemProperties(instance, system, ctypes.byref(answer))
        )
        if result.is_exception():
            raise result
        return answer

    hands, presence = xr.SystemHandTrackingPropertiesEXT(), xr.SystemUserPresencePropertiesEXT()
    if xr.EXT_HAND_TRACKING_EXTENSION_NAME in extensions:
        properties(hands)
    if xr.EXT_USER_PRESENCE_EXTENSION_NAME in extensions:
        properties(presence)
    about, headset = xr.get_instance_properties(instance), properties()
    eyes = xr.enumerate_view_configuration_views(instance, system, STEREO)
    return Abilities(
        runtime=f"{about.runtime_name.decode(errors='replace')} {about.runtime_version}",
        headset=headset.system_name.decode(errors="replace"),
        eye_size=(
            min(eye.recommended_image_rect_width for eye in eyes),
            min(eye.recommended_image_rect_height for eye in eyes),
        ),
        position=bool(headset.tracking_properties.position_tracking),
        hands=bool(hands.supports_hand_tracking),
        depth=xr.KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME in extensions,
        presence=bool(presence.supports_user_presence),
        see_through=any(mode in blends for mode in _SEE_THROUGH),
    )


def _print_messages(instance: Any) -> Any:
    def show(_severity: int, _kind: int, data: Any, _user: object) -> bool:
        print(f"OpenXR validation: {data.function_name}: {data.message}", file=sys.stderr, flush=True)
        return False

    severity = xr.DebugUtilsMessageSeverityFlagsEXT
    request = xr.DebugUtilsMessengerCreateInfoEXT(
        severity.WARNING_BIT | severity.ERROR_BIT, user_callback=show
    )
    return xr.create_debug_utils_messenger_ext(instance, request)
