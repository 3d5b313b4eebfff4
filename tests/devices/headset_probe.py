"""The rig probe for a headset with quirks. Its arguments are the rig's switches: patient, see_through.

A pulled trigger makes that controller buzz. With see_through only a spot and the ground are drawn, over a
camera's picture that is red in its top left quarter and green elsewhere, taken from the stage's origin.
"""

import sys
import time
from dataclasses import asdict, replace

import numpy as np

from tests.devices import rig_probe
from tests.devices.rig_probe import report
from vrguide.errors import DeviceError
from vrguide.frame import EYE_HEIGHT, Pulse
from vrguide.optics import Lens, Picture
from vrguide.space import Pose
from vrguide_devices import opengl
from vrguide_devices.openxr.rig import HeadsetRig
from vrguide_devices.openxr.shot import Shot

RED, GREEN = (200, 30, 30), (30, 124, 30)
LENS = Lens((202, 150), 200.0, 200.0, 100.5, 74.5)  # rows of this width are not aligned to four bytes


def shot():
    pixels = np.full((150, 202, 3), GREEN, np.uint8)
    pixels[:75, :101] = RED
    return Shot(Picture(0.0, pixels), LENS, Pose((0.0, EYE_HEIGHT, 0.0)))


def visit(rig):
    from OpenGL import GL

    picture = shot()
    while (frame := rig.begin_frame()) is not None:
        for view in frame.views:
            rig_probe.draw(view, see_through=frame.see_through)
            assert GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) == GL.GL_FRAMEBUFFER_COMPLETE
        rig.shot = picture
        pulses = tuple(Pulse(hand.side, 1.5, 0.02) for hand in frame.input.hands if hand.select == 1)
        rig.end_frame(replace(frame, pulses=pulses))
        report(**asdict(frame.input), views=[asdict(view) for view in frame.views], trouble=rig.trouble)
        time.sleep(rig_probe.FRAME_SECONDS)


def main():
    opengl.require("GL", "GLX")
    from tests.devices import quirks

    quirks.install(report)
    switches = dict.fromkeys(sys.argv[1:], True)
    try:
        with HeadsetRig("probe", lambda message: report(announced=message), **switches) as rig:
            visit(rig)
    except DeviceError as refusal:
        report(refused=str(refusal))


if __name__ == "__main__":
    main()
