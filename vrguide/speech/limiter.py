"""Peaks rounded off, so that a voice can be made louder without clipping."""

import numpy as np

from vrguide.space import Floats

PEAK_LEVEL = 0.89  # -1 dB
_KNEE = 0.6


def limited(samples: Floats) -> Floats:
    room = PEAK_LEVEL - _KNEE
    inside = np.clip(samples, -_KNEE, _KNEE)
    result: Floats = inside + room * np.tanh((samples - inside) / room)
    return result
