"""What repeats in every two steps of a walk, as fitted to a recorded one by `scripts/fit_walk.py`.

The cycle is an angle: 0 as the left foot lands, and pi as the right does. Amplitudes are for a full step.
"""

import math
import tomllib
from dataclasses import dataclass
from importlib import resources

_FITTED = tomllib.loads((resources.files("vrguide.body") / "data" / "walk.toml").read_text("utf-8"))
_DEGREE, _PERCENT = math.radians(1), 0.01
# The recorded walk is a stroll. Quicker steps leave the body less time to sway, and swing the arms further.
_QUICKER_SWAY, _QUICKER_ARMS = 0.65, 1.35


@dataclass(slots=True)
class FullStep:
    """Radians, and lengths of the leg. Only the fitting script changes them."""

    heel_strike: float  # the foot's rolls: as it lands,
    heel_rise: float  # as the other lands,
    toe_off: float  # and as it leaves
    foot_flat: float  # shares of the step: the sole comes down,
    heel_off: float  # and the heel begins to rise
    lead: float  # of the pelvis over the middle between the feet
    fall: (
        float  # for each step's time, the rate at which it still sinks as the heel lands; the knee takes that
    )
    kick: float  # by which the foot is higher early in its swing
    skim: float  # share of the heel's rise at lift-off by which it is lower late in its swing


class Wave:
    def __init__(self, name: str, unit: float) -> None:
        self._terms = [(n, size * unit, math.tau * crest) for n, size, crest in _FITTED["waves"][name]]

    def __call__(self, cycle: float) -> float:
        value = 0.0
        for order, amplitude, crest in self._terms:
            value += amplitude * math.cos(order * (cycle - crest))
        return value


STEP = FullStep(**_FITTED["step"])
# Leg lengths to the left, and ahead.
PELVIS_SWAY, PELVIS_SURGE = Wave("pelvis_sway", _QUICKER_SWAY * _PERCENT), Wave("pelvis_surge", _PERCENT)
# Radians: a turn brings the left side forward, and a list raises it.
PELVIS_TURN, PELVIS_LIST = Wave("pelvis_turn", _DEGREE), Wave("pelvis_list", _QUICKER_SWAY * _DEGREE)
CHEST_TURN, CHEST_LIST = Wave("chest_turn", _DEGREE), Wave("chest_list", _QUICKER_SWAY * _DEGREE)
# Radians forward. The arm is the left.
TRUNK_LEAN = Wave("trunk_lean", _DEGREE)
ARM, ELBOW = Wave("arm", _QUICKER_ARMS * _DEGREE), Wave("elbow", _DEGREE)
