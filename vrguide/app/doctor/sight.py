"""The checks of OpenGL, the display, the headset and the camera."""

from collections.abc import Iterator
from contextlib import ExitStack

from vrguide.app.doctor.findings import Finding, Request
from vrguide.app.onsite.sources import FIRST_CAMERA
from vrguide.errors import DeviceError

_DARKEST = 8  # of 255: the mean of a picture taken through a lens cap
_SETTLING_PICTURES = 15  # in which a camera finds its exposure
_NARROWEST = 640  # pixels; in fewer, markers and photos are not recognised from afar


def open_context(stack: ExitStack) -> None:
    from vrguide_devices.offscreen import Offscreen
    from vrguide_devices.window import Window

    try:  # a laptop may give a window another graphics card than it gives a recording
        stack.enter_context(Window("vrguide", (160, 90), visible=False))
    except DeviceError:
        stack.enter_context(Offscreen(16, 16))


def gl(_: Request) -> Iterator[Finding]:
    with ExitStack() as stack:
        open_context(stack)
        from OpenGL import GL

        from vrguide.render.gl import is_software

        version, card = (
            GL.glGetString(name).decode(errors="replace") for name in (GL.GL_VERSION, GL.GL_RENDERER)
        )
        found = f"OpenGL {version.split()[0]} on {card}"
        if is_software():
            remedy = "Install the graphics card's own driver, and work at the computer itself, not remotely."
            yield Finding("warning", f"{found}, with no graphics card: too slow for a headset", remedy)
        else:
            yield Finding("ok", found)


def display(_: Request) -> Iterator[Finding]:
    from vrguide_devices import gamepad
    from vrguide_devices.window import Window

    with Window("vrguide", (160, 90), visible=False):
        yield Finding("ok", "a window can be opened")
        for name, known in gamepad.plugged_in():
            if known:
                yield Finding("ok", f"gamepad {name}")
            else:
                remedy = f"Switch it to its Xbox mode, or put its SDL mapping in {gamepad.MAPPING_VARIABLE}."
                yield Finding("warning", f"the buttons of {name} are not known", remedy)


def runtime(_: Request) -> Iterator[Finding]:
    from vrguide_devices.openxr.rig import require_headset

    can = require_headset()  # which begins no session, so a running visit keeps its focus
    extras = {
        "hand tracking": can.hands,
        "a depth layer": can.depth,
        "a sensor for being worn": can.presence,
        "see-through": can.see_through,
    }
    has = ", ".join(f"{'with' if there else 'without'} {name}" for name, there in extras.items())
    yield Finding("ok", f"{can.headset} on {can.runtime}, {has}")


def camera(request: Request) -> Iterator[Finding]:
    from vrguide_devices.camera import open_capture, shown_name

    source = request.camera or FIRST_CAMERA
    capture = open_capture(source)
    try:
        pictures = (capture.read() for _ in range(_SETTLING_PICTURES))
        seen = [(float(pixels.mean()), pixels.shape) for whole, pixels in pictures if whole]
    finally:
        capture.release()
    name = f"camera {shown_name(source)}"
    if not seen:
        raise DeviceError(name, "it opens but sends no picture", "Close other programs that use it.")
    brightness, (height, width, *_) = max(seen)
    found = f"{name} gives {width}x{height}"
    if brightness < _DARKEST:
        remedy = "Open its shutter or take off its cap, and allow it in the system's privacy settings."
        yield Finding("warning", f"{found}, all black", remedy)
    elif max(width, height) < _NARROWEST:
        yield Finding("warning", f"{found}, too coarse to recognise places", "Use a camera of 1280x720.")
    else:
        yield Finding("ok", found)
