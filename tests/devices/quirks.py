"""What other runtimes do and Monado cannot be made to, laid over the real Monado inside the probe.

A quirk holds while a file of its name lies in the probe's folder. What the rig asks is reported as `asked`.
"""

import ctypes
import time
from pathlib import Path

import glfw
import xr
from OpenGL import GL

from vrguide_devices.openxr import deadline

State, Blend = xr.SessionState, xr.EnvironmentBlendMode
_events, _held = [], set()
_stopped = False


def holds(name):
    return Path(name).exists()


def began(name):
    return holds(name) and name not in _held and not _held.add(name)


def ended(name):
    return not holds(name) and name in _held and not _held.remove(name)


def install(report):
    for wrapper in _WRAPPERS:
        real = getattr(xr, wrapper.__name__)
        setattr(xr, wrapper.__name__, lambda *args, w=wrapper, real=real: w(real, report, *args))


def _queue(*events):
    for event in events:
        buffer = xr.EventDataBuffer()
        ctypes.memmove(ctypes.byref(buffer), ctypes.byref(event), ctypes.sizeof(event))
        _events.append(buffer)


def _states(*states):
    _queue(*(xr.EventDataSessionStateChanged(state=state) for state in states))


def poll_event(real, _report, instance):
    if began("stopped"):
        _states(State.VISIBLE, State.SYNCHRONIZED, State.STOPPING, State.IDLE)
    if ended("stopped"):
        _states(State.READY, State.SYNCHRONIZED, State.VISIBLE, State.FOCUSED)
    if holds("loss_pending"):
        Path("loss_pending").unlink()
        _states(State.LOSS_PENDING)
    if began("taken_off") or ended("taken_off"):
        _queue(xr.EventDataUserPresenceChangedEXT(is_user_present=not holds("taken_off")))
    return _events.pop(0) if _events else real(instance)


def end_session(real, _report, session):
    global _stopped
    _stopped = holds("stopped")
    if not _stopped:
        real(session)


def begin_session(real, _report, *args):
    global _stopped
    if not _stopped:
        real(*args)
    _stopped = False


def wait_frame(real, _report, session):
    assert not _stopped, "a frame was begun in a session that has ended"
    if began("quit_from_its_menu"):
        xr.request_exit_session(session)
        if holds("never_lets_go"):
            deadline.LETTING_GO = 1.0
    timing = real(session)
    timing.should_render = timing.should_render and not holds("unseen")
    return timing


def create_session(real, report, instance, request):
    binding = ctypes.cast(request.next, ctypes.POINTER(xr.GraphicsBindingOpenGLXlibKHR)).contents
    report(asked="session", visual=binding.visualid, config=bool(binding.glx_fbconfig))
    return real(instance, request)


def get_opengl_graphics_requirements_khr(real, _report, *args):
    needs = real(*args)
    if holds("needs_opengl_9"):
        needs.min_api_version_supported = xr.Version(9, 0, 0)
    return needs


def enumerate_swapchain_formats(real, _report, session):
    only = {"only_srgb": GL.GL_SRGB8_ALPHA8, "only_linear": GL.GL_RGBA16F}
    return [image_format for name, image_format in only.items() if holds(name)] or real(session)


def enumerate_environment_blend_modes(real, _report, *args):
    return [*real(*args), *(mode for mode in (Blend.ADDITIVE, Blend.ALPHA_BLEND) if holds(mode.name))]


def suggest_interaction_profile_bindings(real, _report, instance, suggestion):
    maker = xr.path_to_string(instance, suggestion.interaction_profile).split("/")[2]
    if holds(f"refuses_{maker}"):
        raise xr.PathUnsupportedError
    real(instance, suggestion)


def locate_views(real, _report, *args):
    state, views = real(*args)
    if holds("untracked"):
        state.view_state_flags = xr.ViewStateFlags.ORIENTATION_VALID_BIT
    if holds("nonsense"):
        views[1].pose.orientation.w = 0
    return state, views


def locate_space(real, _report, *args):
    return xr.SpaceLocation() if holds("untracked") else real(*args)


def get_current_interaction_profile(real, report, session, hand):
    state = real(session, hand)
    report(asked="profile", name=xr.path_to_string(session.instance, state.interaction_profile))
    return state


def apply_haptic_feedback(real, report, session, where, vibration):
    real(session, where, vibration)
    hand = xr.path_to_string(session.instance, where.subaction_path)
    report(asked="buzz", hand=hand, amplitude=vibration.amplitude, nanoseconds=vibration.duration)


def acquire_swapchain_image(real, _report, chain):
    index = real(chain)
    if holds("steals_context"):
        glfw.make_context_current(None)
    return index


def end_frame(real, report, session, ending):
    layers = [_describe(pointer) for pointer in ending.layers] if ending.layer_count else []
    report(asked="frame", blend=ending.environment_blend_mode.name, layers=layers)
    ending.environment_blend_mode = Blend.OPAQUE
    real(session, ending)
    if holds("leaves_an_error"):
        ctypes.CFUNCTYPE(None, ctypes.c_uint)(glfw.get_proc_address("glEnable"))(0xFFFF)
    if holds("steals_context"):
        glfw.make_context_current(None)


def _describe(pointer):
    layer = pointer.contents
    facts = {"kind": layer.type.name.removeprefix("COMPOSITION_LAYER_"), "flags": int(layer.layer_flags)}
    if facts["kind"] == "PROJECTION":
        eyes = ctypes.cast(pointer, ctypes.POINTER(xr.CompositionLayerProjection)).contents.views
        kind = ctypes.POINTER(xr.CompositionLayerDepthInfoKHR)
        depths = [ctypes.cast(eye.next, kind).contents for eye in eyes if eye.next]
        facts["depths"] = [[each.min_depth, each.near_z, each.max_depth, each.far_z] for each in depths]
    return facts


def destroy_instance(real, _report, instance):
    while holds("never_lets_go"):
        time.sleep(1)
    real(instance)


_WRAPPERS = (
    *(poll_event, end_session, begin_session, wait_frame, create_session, end_frame, destroy_instance),
    *(get_opengl_graphics_requirements_khr, enumerate_swapchain_formats, enumerate_environment_blend_modes),
    *(suggest_interaction_profile_bindings, locate_views, locate_space, get_current_interaction_profile),
    *(apply_haptic_feedback, acquire_swapchain_image),
)
