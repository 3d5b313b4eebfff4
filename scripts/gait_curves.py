"""Measures a straight walk from joint positions alone, as curves over one cycle of two steps.

The cycle begins when the left ankle is furthest ahead of the right. Angles are degrees, and lengths are
hundredths of the leg. The two sides are averaged, so that a walker's limp is left out.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PHASES = np.arange(50) / 50
HARMONICS = 6  # gait laboratories keep about as many; the rest is capture noise
LIMB_JOINTS = ("UpperLeg", "LowerLeg", "Foot", "Toes", "UpperArm", "LowerArm", "Hand")
JOINTS = ("head", *(side + joint for side in ("left", "right") for joint in LIMB_JOINTS))


def gait_curves(joints: Mapping[str, Floats]) -> dict[str, Floats]:
    """Each of `JOINTS` has (frames, 3) positions, over at least two cycles. The curves are at `PHASES`."""
    pelvis = (joints["leftUpperLeg"] + joints["rightUpperLeg"]) / 2
    east, _, south = np.polyfit(np.arange(len(pelvis)), pelvis, 1)[0]
    axes = np.array([(south, 0, -east), (0, np.hypot(east, south), 0), (east, 0, south)])
    at = {name: joints[name] @ axes.T / np.hypot(east, south) for name in JOINTS}
    phase = _phase(at["leftFoot"][:, 2] - at["rightFoot"][:, 2])
    left, right = _signals(at, "left", "right", 1.0), _signals(at, "right", "left", -1.0)
    return {name: (_cycle(phase, left[name]) + _cycle(phase + 0.5, right[name])) / 2 for name in left}


def harmonic(curve: Floats, order: int) -> tuple[float, float]:
    """The amplitude of the wave that comes `order` times in a cycle, and the phase of its first crest."""
    wave = 2 * np.mean(curve * np.exp(2j * np.pi * order * PHASES))
    return float(abs(wave)), float(np.angle(wave) / (2 * np.pi) % 1 / order)


def _signals(at: Mapping[str, Floats], side: str, other: str, sign: float) -> dict[str, Floats]:
    """X is to the left, Y up and Z ahead. Sideways, positive is towards `side`."""
    hip, knee, ankle, toes, shoulder, elbow, wrist = (at[side + joint] for joint in LIMB_JOINTS)
    percent = 100 / (np.linalg.norm(knee - hip, axis=1) + np.linalg.norm(ankle - knee, axis=1)).mean()
    hips, shoulders = hip - at[other + "UpperLeg"], shoulder - at[other + "UpperArm"]
    pelvis, neck = hip - hips / 2, shoulder - shoulders / 2

    def forward(limb: Floats) -> Floats:
        return np.degrees(np.arctan2(limb[:, 2], -limb[:, 1]))

    def tilt(across: Floats, axis: int) -> Floats:
        return np.degrees(np.arctan2(across[:, axis], sign * across[:, 0]))

    return {
        "thigh": forward(knee - hip),
        "knee": forward(knee - hip) - forward(ankle - knee),
        "foot": np.degrees(np.unwrap(np.radians(forward(toes - ankle)))),
        "ankle_rise": percent * ankle[:, 1],
        "ankle_ahead": percent * (ankle - pelvis)[:, 2],
        "pelvis_rise": percent * pelvis[:, 1],
        "pelvis_sway": percent * sign * pelvis[:, 0],
        "pelvis_surge": percent * pelvis[:, 2],
        "pelvis_turn": tilt(hips, 2),
        "pelvis_list": tilt(hips, 1),
        "chest_turn": tilt(shoulders, 2),
        "chest_list": tilt(shoulders, 1),
        "trunk_lean": np.degrees(np.arctan2((neck - pelvis)[:, 2], (neck - pelvis)[:, 1])),
        "head_sway": percent * sign * at["head"][:, 0],
        "arm": forward(elbow - shoulder),
        "elbow": forward(wrist - elbow) - forward(elbow - shoulder),
    }


def _phase(lead: Floats) -> Floats:
    """In cycles, for each frame. The left foot passes the right at three quarters."""
    before = np.flatnonzero((lead[:-1] < 0) & (lead[1:] >= 0))
    passes = before + lead[before] / (lead[before] - lead[before + 1])
    period, first = np.polyfit(np.arange(len(passes)), passes, 1)
    phase: Floats = (np.arange(len(lead)) - first) / period
    return phase - harmonic(_cycle(phase, lead), 1)[1]


def _cycle(phase: Floats, signal: Floats) -> Floats:
    """What repeats, about its mean. A drift, such as that of a tilted floor, is fitted and left out."""

    def waves(at: Floats) -> Floats:
        angles = 2 * np.pi * np.outer(at, np.arange(1, HARMONICS + 1))
        return np.hstack([np.cos(angles), np.sin(angles)])

    drift = np.vander(phase - phase.mean(), 4)
    weights = np.linalg.lstsq(np.hstack([waves(phase), drift]), signal)[0]
    cycle: Floats = waves(PHASES) @ weights[: 2 * HARMONICS] + signal.mean()
    return cycle
