"""What repeats in every two steps of a walk, as fitted to a recorded one by `scripts/fit_walk.py`.

The cycle is an angle: 0 as the left foot lands, and pi as the right does. Amplitudes are for a full step.
"""

import math
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources

import numpy as np

from vrguide.compiled import portable
from vrguide.space import Floats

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


@portable
def wave(terms: Sequence[Sequence[float]] | Floats, cycle: float) -> float:
    """Each term is an order, an amplitude and the place of its crest."""
    value = 0.0
    for order, amplitude, crest in terms:
        value += amplitude * math.cos(order * (cycle - crest))
    return value


def _terms(name: str, unit: float) -> list[tuple[float, float, float]]:
    return [(order, size * unit, math.tau * crest) for order, size, crest in _FITTED["waves"][name]]


def _table(*waves: list[tuple[float, float, float]]) -> Floats:
    """(waves, terms, 3). Kernels are handed it, since they would keep a constant after a new fit."""
    table = np.zeros((len(waves), max(map(len, waves)), 3))
    for row, terms in zip(table, waves, strict=True):
        row[: len(terms)] = terms
    return table


STEP = FullStep(**_FITTED["step"])
# Leg lengths to the left, and ahead.
PELVIS_SWAY, PELVIS_SURGE = _terms("pelvis_sway", _QUICKER_SWAY * _PERCENT), _terms("pelvis_surge", _PERCENT)
# Radians: a turn brings the left side forward, and a list raises it.
PELVIS_TURN, PELVIS_LIST = _terms("pelvis_turn", _DEGREE), _terms("pelvis_list", _QUICKER_SWAY * _DEGREE)
# The last three are radians forward. The arm is the left.
CHEST_TURN, CHEST_LIST, TRUNK_LEAN, ARM, ELBOW = range(5)
UPPER_BODY = _table(
    _terms("chest_turn", _DEGREE),
    _terms("chest_list", _QUICKER_SWAY * _DEGREE),
    _terms("trunk_lean", _DEGREE),
    _terms("arm", _QUICKER_ARMS * _DEGREE),
    _terms("elbow", _DEGREE),
)
