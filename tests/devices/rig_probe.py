"""Runs the first rig that opens, of those named as arguments, and prints each frame as a line of JSON.

Each view shows a white spot, two metres north of the stage's origin at eye height, on grey above and
on blue below.
"""

import json
import math
import sys
import time
from contextlib import ExitStack
from dataclasses import asdict

import numpy as np

from vrguide.errors import DeviceError
from vrguide.frame import EYE_HEIGHT
from vrguide_devices.desktop import DesktopRig
from vrguide_devices.offscreen import Offscreen
from vrguide_devices.openxr.rig import HeadsetRig

SPOT = (0.0, EYE_HEIGHT, -2.0)
GREY, BLUE, WHITE = (124, 124, 124), (0, 0, 255), (255, 255, 255)
FRAME_SECONDS = 0.03
LOADING_SECONDS = 0.5


def report(**facts):
    print(json.dumps(facts, default=lambda many: np.array([*many]).tolist()), flush=True)


def draw(view, *, see_through=False):
    from OpenGL import GL

    def fill(colour, *box, alpha=1.0):
        GL.glScissor(*map(round, box))
        shares = np.array(colour) / 255 * alpha
        GL.glClearColor(*(shares**2.2 if view.linear else shares), alpha)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    _, _, width, height = view.viewport
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, view.framebuffer)
    GL.glEnable(GL.GL_SCISSOR_TEST)
    fill(GREY, 0, 0, width, height, alpha=0.0 if see_through else 1.0)
    fill(BLUE, 0, 0, width, height * 0.4)
    x, y, z = view.stage_from_eye.inverse().apply(SPOT)
    left, right, up, down = map(math.tan, asdict(view.field).values())
    if z < -0.1:
        fill(
            WHITE,
            (x / -z - left) / (right - left) * width - 4,
            (y / -z - down) / (up - down) * height - 4,
            8,
            8,
        )


def visit(rig):
    time.sleep(LOADING_SECONDS)
    while (frame := rig.begin_frame()) is not None:
        for view in frame.views:
            draw(view)
        rig.end_frame(frame)
        report(**asdict(frame.input), views=[asdict(view) for view in frame.views])
        time.sleep(FRAME_SECONDS)


def main():
    choices = {
        "headset": lambda: HeadsetRig("probe", lambda message: report(announced=message)),
        "desktop": lambda: DesktopRig("probe", size=(640, 360)),
        "kiosk": lambda: DesktopRig("probe", size=(640, 360), kiosk=True),
        "offscreen": lambda: Offscreen(4, 4),
    }
    for name in sys.argv[1:]:
        with ExitStack() as resources:
            try:
                rig = resources.enter_context(choices[name]())
            except DeviceError as refusal:
                report(refused=name, why=str(refusal))
                continue
            report(opened=name)
            if name != "offscreen":
                visit(rig)
            return


if __name__ == "__main__":
    main()
