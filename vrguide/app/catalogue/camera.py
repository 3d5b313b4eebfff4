"""Where the camera stands for each framing and view."""

import math
from dataclasses import dataclass

import numpy as np

from vrguide.body.body import Body
from vrguide.frame import FieldOfView
from vrguide.space import Floats, Pose, as_point, yaw_pitch_rotation

VIEWS = {"front": 0.0, "quarter": -40.0, "side": -90.0, "left": 90.0, "back": 180.0}  # degrees round him
_ENDS = ("head", *(side + end for side in ("left", "right") for end in ("MiddleDistal", "LowerArm", "Toes")))
_MARGIN = 0.2  # metres beyond those joints
_USUAL_HEIGHT = 1.65  # of the eyes, for which the framings are made


@dataclass(frozen=True, slots=True)
class Framing:
    """Lengths are metres."""

    joints: tuple[str, ...]  # whose middle it follows; with none, the place where he stands
    lift: float  # of the picture's middle above that
    height: float  # that the picture covers
    aspect: float
    pixels: int  # its usual height
    distance: float
    pitch_deg: float = 0.0
    fits: bool = False  # his whole width


FRAMINGS = {
    "body": Framing((), 0.98, 2.2, 0.72, 250, 5.0, -6, fits=True),
    "half": Framing((), 1.36, 1.16, 0.89, 220, 3.2, -4, fits=True),
    "bust": Framing((), 1.55, 0.66, 0.9, 220, 2.5),
    "face": Framing(("leftEye", "rightEye"), -0.025, 0.25, 0.82, 220, 1.0),
    "mouth": Framing(("leftEye", "rightEye"), -0.07, 0.11, 1.1, 150, 1.0),
    "hands": Framing(("leftMiddleProximal", "rightMiddleProximal"), 0.0, 0.75, 1.2, 260, 2.5, -8),
    "hand": Framing(("rightMiddleProximal",), 0.0, 0.34, 1.0, 220, 2.0, -8),
    "feet": Framing((), 0.32, 0.95, 1.3, 200, 4.0, -8),
}


def aim(framing: Framing, body: Body, yaw: float, stature: float, *, still: bool) -> tuple[Pose, FieldOfView]:
    """`yaw` is from where it looks at him, and `stature` the height of his eyes when he stands.

    A `still` picture makes room for outstretched limbs. In a strip the scale must not change.
    """
    scale = stature / _USUAL_HEIGHT
    if framing.joints:
        middle: Floats = np.mean([body.joint(name) or body.eyes for name in framing.joints], axis=0)
        scale = math.sqrt(scale)  # heads and hands vary less than legs
    else:
        middle = np.average([body.position, body.eyes], axis=0, weights=(3, 2))
        middle[1] = body.position[1]
    middle[1] += framing.lift * scale
    turn = yaw_pitch_rotation(yaw, math.radians(framing.pitch_deg))
    up = framing.height * scale / 2 / framing.distance
    if still and framing.fits:
        right = np.array([math.cos(yaw), 0.0, -math.sin(yaw)])
        joints = body.humanoid()[0]
        ends = (np.array([joints.get(name, body.eyes)[:3] for name in _ENDS]) - middle) @ right
        middle += right * (ends.min() + ends.max()) / 2
        up = max(up, (np.ptp(ends) / 2 + _MARGIN * scale) / framing.aspect / framing.distance)
    across, up = math.atan(up * framing.aspect), math.atan(up)
    eye = Pose(as_point(middle), turn) @ Pose((0.0, 0.0, framing.distance))
    return eye, FieldOfView(-across, across, up, -up)
