"""Blinks, and lids that follow the eyes."""

import math

import numpy as np

from vrguide.body import arkit
from vrguide.body.curves import ease
from vrguide.body.solver import EYE_DOWN, EYE_SIDEWAYS, EYE_UP
from vrguide.compiled import compiled
from vrguide.space import Floats, Point

BLINK_GAPS = (2.0, 6.0)  # seconds: fifteen blinks a minute
LEAST_BLINK_GAP = 1.2
CLOSING, SHUT, OPENING = 0.07, 0.03, 0.15
# ARKit's looking shapes move a lid half as far as the eye under it. Blinking and widening do the rest.
DROOP, LIFT = 0.22, 0.75

_SHAPES = ("Blink", "Wide", "LookUp", "LookDown", "LookOut", "LookIn")
_LIDS = tuple(tuple(arkit.PLACES[f"eye{shape}{side}"] for shape in _SHAPES) for side in ("Left", "Right"))


class Lids:
    def __init__(self, random: np.random.Generator) -> None:
        self._random = random
        self._blinked, self._due = -math.inf, random.uniform(*BLINK_GAPS) / 2

    def step(self, time: float, large_shift: bool, blinking: float) -> None:
        """`blinking` asks for so many blinks a second."""
        since = time - self._blinked
        asked = blinking > 0 and since > max(1 / blinking, CLOSING + SHUT + OPENING)
        if time >= self._due or asked or (large_shift and since > LEAST_BLINK_GAP):
            self._blinked, self._due = time, time + self._random.uniform(*BLINK_GAPS)

    def shape_face(self, time: float, eyes: tuple[Point, Point], face: Floats) -> None:
        """`eyes` are the left and right eye's angles in the head. It also keeps every weight within 1."""
        since = time - self._blinked
        shape_lids(ease(since / CLOSING) * (1 - ease((since - CLOSING - SHUT) / OPENING)), eyes, face)


@compiled
def shape_lids(blink: float, eyes: tuple[Point, Point], face: Floats) -> None:
    for eye, side in enumerate((1, -1)):
        (shut, wide, up, down, out, inward), (yaw, pitch, _) = _LIDS[eye], eyes[eye]
        lowered, raised = max(pitch, 0.0) / EYE_DOWN, max(-pitch, 0.0) / EYE_UP
        ajar = (1 - blink) * (1 - min(face[shut], 1.0))  # a shut lid is moved by nothing else
        face[shut] = 1 - ajar * (1 - DROOP * lowered)
        face[wide] = ajar * (face[wide] + (1 - face[wide]) * LIFT * raised)
        face[down], face[up] = ajar * lowered, ajar * raised
        face[out if yaw * side > 0 else inward] = ajar * abs(yaw) / EYE_SIDEWAYS
    for shape in range(len(face)):
        face[shape] = min(face[shape], 1.0)
