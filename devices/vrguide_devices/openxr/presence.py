"""Tells a computer with no OpenXR runtime without loading pyopenxr, which takes a third of a second."""

import os
import sys
from pathlib import Path

from vrguide.errors import DeviceError

PLACE = "OpenXR headset"
NO_RUNTIME = "no OpenXR runtime is active"
GET_A_RUNTIME = "Install and start the headset's software, and make it the active OpenXR runtime."


def require_runtime() -> None:
    """Raises DeviceError if none is named in any place where the loader looks on Linux."""
    if sys.platform != "linux" or os.environ.get("XR_RUNTIME_JSON"):
        return
    named = ":".join(os.environ.get(name, "") for name in ("XDG_CONFIG_HOME", "XDG_CONFIG_DIRS"))
    folders = (*named.split(":"), os.path.expandvars("$HOME/.config"), "/etc/xdg", "/etc", "/usr/local/etc")
    if not any(os.access(Path(folder, "openxr"), os.F_OK) for folder in folders if folder):
        raise DeviceError(PLACE, NO_RUNTIME, GET_A_RUNTIME)
