"""What the active runtime says of its headset. No session is begun, so a running visit keeps its focus."""

from dataclasses import dataclass

import xr

from vrguide_devices.openxr.runtime import open_runtime


@dataclass(frozen=True, slots=True)
class HeadsetFacts:
    runtime: str
    name: str
    eye_size: tuple[int, int]  # pixels, as recommended
    tracks_position: bool
    tracks_hands: bool
    takes_depth: bool
    see_through: bool


def inspect_headset() -> HeadsetFacts:
    """Raises DeviceError unless a runtime answers and has a headset."""
    with open_runtime() as runtime:
        headset = runtime.instance, runtime.system
        stereo = xr.ViewConfigurationType.PRIMARY_STEREO
        system = xr.get_system_properties(*headset)
        eye = xr.enumerate_view_configuration_views(*headset, stereo)[0]
        blends = xr.enumerate_environment_blend_modes(*headset, stereo)
        offered = {each.extension_name.decode() for each in xr.enumerate_instance_extension_properties()}
        return HeadsetFacts(
            runtime.name,
            system.system_name.decode(errors="replace"),
            (eye.recommended_image_rect_width, eye.recommended_image_rect_height),
            tracks_position=bool(system.tracking_properties.position_tracking),
            tracks_hands=xr.EXT_HAND_TRACKING_EXTENSION_NAME in offered,
            takes_depth=xr.KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME in offered,
            see_through=any(blend != xr.EnvironmentBlendMode.OPAQUE for blend in blends),
        )
