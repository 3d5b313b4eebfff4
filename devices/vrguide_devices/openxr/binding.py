"""Names the current OpenGL context to the runtime, in the window system's own terms."""

import ctypes
import sys
from typing import Any

import xr
from OpenGL import GL

from vrguide.errors import DeviceError
from vrguide_devices.openxr.presence import PLACE
from vrguide_devices.openxr.runtime import Runtime


def current_context(runtime: Runtime) -> Any:
    # A session is refused unless this was asked. Its newest version is only the newest that was tested.
    oldest = xr.get_opengl_graphics_requirements_khr(
        runtime.instance, runtime.system
    ).min_api_version_supported
    ours = int(GL.glGetIntegerv(GL.GL_MAJOR_VERSION)), int(GL.glGetIntegerv(GL.GL_MINOR_VERSION))
    if ours < (oldest.major, oldest.minor):
        graphics = GL.glGetString(GL.GL_RENDERER).decode(errors="replace")
        raise DeviceError(
            PLACE,
            f"{runtime.abilities.runtime} needs OpenGL {oldest.major}.{oldest.minor}, "
            f"and {graphics} has {ours[0]}.{ours[1]}",
            "Run vrguide on the graphics card that drives the headset, and update its driver.",
        )
    return _wgl() if sys.platform == "win32" else _glx()


def _wgl() -> Any:
    from OpenGL import WGL

    return xr.GraphicsBindingOpenGLWin32KHR(WGL.wglGetCurrentDC(), WGL.wglGetCurrentContext())


def _glx() -> Any:
    from OpenGL import GLX

    display, context = GLX.glXGetCurrentDisplay(), GLX.glXGetCurrentContext()
    if not context:
        raise DeviceError(
            PLACE, "runtimes take OpenGL through X11, and this session has none", "Enable XWayland."
        )
    # Most runtimes ignore the configuration and the visual, but some versions of Monado need them.
    config_id, screen, count, visual = (ctypes.c_int() for _ in range(4))
    GLX.glXQueryContext(display, context, GLX.GLX_FBCONFIG_ID, ctypes.byref(config_id))
    GLX.glXQueryContext(display, context, GLX.GLX_SCREEN, ctypes.byref(screen))
    wanted = (ctypes.c_int * 3)(GLX.GLX_FBCONFIG_ID, config_id.value, 0)
    config = GLX.glXChooseFBConfig(display, screen.value, wanted, ctypes.byref(count))[0]
    GLX.glXGetFBConfigAttrib(display, config, GLX.GLX_VISUAL_ID, ctypes.byref(visual))
    return xr.GraphicsBindingOpenGLXlibKHR(
        display, visual.value, config, GLX.glXGetCurrentDrawable(), context
    )
