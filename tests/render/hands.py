"""A bare hand's joints, as a runtime gives them."""

import math

import numpy as np

_FINGERS = (  # the knuckle's place across the hand and along it, and the three bones' lengths
    (-0.024, 0.095, (0.040, 0.024, 0.021)),
    (-0.003, 0.096, (0.044, 0.028, 0.022)),
    (0.017, 0.090, (0.040, 0.026, 0.022)),
    (0.034, 0.080, (0.031, 0.020, 0.020)),
)
_THUMB = (
    (-0.024, -0.012, -0.034),
    (-0.045, -0.022, -0.058),
    (-0.057, -0.034, -0.086),
    (-0.058, -0.044, -0.108),
)


def joints(stage_from_wrist, curl=0.25):
    """Of a right hand with its palm down and its fingers along -Z. `curl` is in radians at each joint."""
    rows = [(0, 0, -0.055, 0.022), (0, 0, 0, 0.021)]
    rows += [(*place, radius) for place, radius in zip(_THUMB, (0.018, 0.013, 0.011, 0.009), strict=True)]
    for across, along, lengths in _FINGERS:
        place = np.array([across, 0, -along])
        rows += [(across * 0.6, 0, -0.035, 0.019), (*place, 0.011)]
        for bone, length in enumerate(lengths, 1):
            place = place + length * np.array([across * 3, -math.sin(curl * bone), -math.cos(curl * bone)])
            rows.append((*place, 0.0105 - 0.001 * bone))
    return np.array([(*stage_from_wrist.apply(row[:3]), row[3]) for row in rows])
