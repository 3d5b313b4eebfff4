"""Fits the walk's coefficients to a recorded straight walk, and writes vrguide/body/data/walk.toml.

python -m scripts.fit_walk cmu_12_01_walk.bvh

The step is fitted with the waves that were in the file before, so run it twice for a new recording.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import least_squares

from scripts.gait_curves import JOINTS, LIMB_JOINTS, Floats, gait_curves, harmonic
from tests.body.stage import Stage, World
from vrguide.assets.bvh import read_bvh
from vrguide.assets.clips import clip_duration, sample_clip
from vrguide.assets.placement import model_from_nodes
from vrguide.bml.actions import Locomotion
from vrguide.body.cycle import STEP

FITTED = Path(__file__).parents[1] / "vrguide" / "body" / "data" / "walk.toml"
CMU_LIMBS = ("UpLeg", "Leg", "Foot", "ToeBase", "Arm", "ForeArm", "Hand")
HEEL_STRIKE = -0.03  # the phase of the measured curves at which the heel lands
# The harmonics that each curve keeps. What moves sideways repeats once in a cycle, and the rest twice.
WAVES = {
    "pelvis_sway": (1,),
    "pelvis_turn": (1,),
    "pelvis_list": (1,),
    "pelvis_surge": (2,),
    "chest_turn": (1,),
    "chest_list": (1,),
    "trunk_lean": (2,),
    "arm": (1,),
    "elbow": (1, 2),
}
STEP_LIMITS = {  # beyond these it would no longer be a walk
    "heel_strike": (0.25, 0.45),
    "heel_rise": (0.2, 0.5),
    "toe_off": (0.9, 1.2),
    "foot_flat": (0.18, 0.3),
    "heel_off": (0.45, 0.75),
    "lead": (0.0, 0.05),
    "fall": (0.0, 0.15),
    "kick": (0.0, 0.08),
    "skim": (0.0, 0.5),
}
# Misses that count alike. Means are left out: they tell where the markers were, not how he walked.
TOLERANCES = {"thigh": 5, "knee": 5, "foot": 5, "ankle_rise": 1.5, "ankle_ahead": 3, "pelvis_rise": 0.3}
STRAIGHT = 1.5  # the same for the knee's least bend, which counts once and not at every phase
BOUNCE = 1.8  # the recorded pelvis glides, rising 14 mm; at our quicker pace about 30 mm are usual
TEMPLATE = """\
# Written by scripts/fit_walk.py. Fitted to subject 12, trial 1 of the CMU Graphics Lab Motion Capture
# Database (mocap.cs.cmu.edu), which was made with funding from NSF EIA-0196217.
version = 1

# `FullStep` in cycle.py explains these.
[step]
{step}
# For the left side: [crests in a cycle, amplitude, cycles from heel strike to the first crest].
# Amplitudes are degrees, or hundredths of the leg.
[waves]
{waves}"""


def recorded_joints(path: Path) -> dict[str, Floats]:
    """Of a BVH file with CMU's names. Its first frame is a T-pose, and is left out."""
    model = read_bvh(path)
    times = np.arange(1 / 60, clip_duration(model.clips[0]), 1 / 60)
    places = np.array(
        [model_from_nodes(model, sample_clip(model, model.clips[0], t))[:, :3, 3] for t in times]
    )
    at = {node.name: places[:, index] for index, node in enumerate(model.nodes)}
    return {"head": at["Head"]} | {
        side + joint: at[side.title() + name]
        for side in ("left", "right")
        for joint, name in zip(LIMB_JOINTS, CMU_LIMBS, strict=True)
    }


def our_curves() -> dict[str, Floats]:
    stage = Stage(World({"far": (0.0, 0.0, 20.0)}), idle=0.0)
    stage.start(Locomotion("far"))
    stage.run(5.5)
    return gait_curves({joint: stage.at(joint)[stage.frame(1.8) :] for joint in JOINTS})


def fitted_waves(recorded: dict[str, Floats]) -> dict[str, list[list[float]]]:
    def term(name: str, order: int) -> list[float]:
        amplitude, crest = harmonic(recorded[name], order)
        return [order, round(amplitude, 2), round((crest - HEEL_STRIKE) % (1 / order), 3)]

    return {name: [term(name, order) for order in orders] for name, orders in WAVES.items()}


def fitted_step(recorded: dict[str, Floats]) -> dict[str, float]:
    """The legs are solved from planted feet, so their curves are matched by trying our own walk."""
    wanted = recorded | {"pelvis_rise": BOUNCE * recorded["pelvis_rise"]}

    def misses(values: Floats) -> Floats:
        for name, value in zip(STEP_LIMITS, values.tolist(), strict=True):
            setattr(STEP, name, value)
        ours = our_curves()
        errors = [(ours[name] - wanted[name]) / tolerance for name, tolerance in TOLERANCES.items()]
        return np.concatenate([*(error - error.mean() for error in errors), [ours["knee"].min() / STRAIGHT]])

    low, high = np.transpose(list(STEP_LIMITS.values()))
    best = least_squares(
        misses, (low + high) / 2, bounds=(low, high), x_scale=high - low, diff_step=0.02, max_nfev=12
    )
    return dict(zip(STEP_LIMITS, best.x.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recording", type=Path)
    recorded = gait_curves(recorded_joints(parser.parse_args().recording))
    step, waves = (
        "".join(f"{name} = {value}\n" for name, value in table.items())
        for table in (fitted_step(recorded), fitted_waves(recorded))
    )
    FITTED.write_text(TEMPLATE.format(step=step, waves=waves))


if __name__ == "__main__":
    main()
