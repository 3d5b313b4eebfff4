"""The shape of the walk: against a recorded one, on slopes, and for bodies of other builds."""

import math
import tomllib

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from scripts.fit_walk import FITTED, fitted_waves, our_curves, recorded_joints
from scripts.gait_curves import PHASES, gait_curves
from tests.body.mannequin import mannequin
from tests.body.stage import FEET, TICK, Slope, Stage, Stairs, World, degrees_between, sole_points
from vrguide.bml.actions import Locomotion
from vrguide.body.skeleton import Skeleton
from vrguide.nav.ground import FlatGround


class Hillside(FlatGround):
    """It rises towards +X by one in four."""

    def height(self, near):
        return near[0] / 4

    def slide(self, start, east, south):
        return start[0] + east, (start[0] + east) / 4, start[2] + south


@pytest.fixture(scope="module")
def ours():
    return our_curves()


@pytest.fixture(scope="module")
def recorded(reference_data):
    return gait_curves(recorded_joints(reference_data / "people" / "cmu_12_01_walk.bvh"))


def knee_bend(stage, side):
    hip, knee, ankle = (stage.at(side + joint) for joint in ("UpperLeg", "LowerLeg", "Foot"))
    return degrees_between(knee - hip, ankle - knee)


@pytest.mark.parametrize(
    ("curve", "likeness", "least", "most"),
    [
        ("thigh", 0.95, 0.75, 1.1),
        ("knee", 0.88, 0.8, 1.1),
        ("foot", 0.97, 0.85, 1.1),
        ("ankle_rise", 0.96, 0.8, 1.1),
        ("ankle_ahead", 0.99, 0.9, 1.1),
        ("pelvis_rise", 0.9, 1.4, 2.2),
        ("pelvis_sway", 0.95, 0.6, 1.0),
        ("pelvis_surge", 0.95, 0.8, 1.2),
        ("pelvis_turn", 0.95, 0.7, 1.2),
        ("pelvis_list", 0.95, 0.5, 1.0),
        ("chest_turn", 0.95, 0.8, 1.5),
        ("trunk_lean", 0.95, 0.7, 1.2),
        ("arm", 0.95, 1.0, 1.7),
        ("elbow", 0.8, 0.7, 1.3),
    ],
)
def test_each_curve_has_the_shape_and_range_of_the_recorded_one(ours, recorded, curve, likeness, least, most):
    assert np.corrcoef(ours[curve], recorded[curve])[0, 1] > likeness
    assert least < np.ptp(ours[curve]) / np.ptp(recorded[curve]) < most


def test_the_waves_in_use_are_those_of_the_recording(recorded):
    assert tomllib.loads(FITTED.read_text())["waves"] == fitted_waves(recorded)


def test_the_knee_gives_under_his_weight_and_then_straightens(ours):
    knee = ours["knee"]
    loaded = knee[PHASES < 0.2].max()
    assert loaded > knee[PHASES > 0.85].min() + 5
    assert loaded > knee[(PHASES > 0.2) & (PHASES < 0.5)].min() + 12


def test_the_elbow_trails_the_arm_and_the_head_sways_less_than_the_pelvis(ours):
    assert 0 < PHASES[ours["elbow"].argmax()] - PHASES[ours["arm"].argmax()] < 0.12
    assert np.ptp(ours["head_sway"]) < 0.8 * np.ptp(ours["pelvis_sway"])


@pytest.mark.parametrize("goal", [(0.0, 0.0, 5.0), (3.0, 0.75, 3.0)])
def test_soles_lie_flat_on_a_cross_slope(goal):
    stage = Stage(World({"goal": goal}, ground=Hillside()))
    stage.play(Locomotion("goal"))
    for toes in ("leftToes", "rightToes"):
        up = Rotation.from_quat(stage.turns(toes)).apply([0, 1, 0])[1:][stage.speed(toes) < 1e-6]
        assert degrees_between(up, (-1, 4, 0)).max() < 2
    assert min((y - x / 4).min() for x, y, _ in np.transpose(sole_points(stage), (0, 2, 1))) > -0.005


def test_he_shortens_his_steps_uphill_and_does_not_lunge():
    stage = Stage(World({"top": (0.0, 1.5, 8.0)}, ground=Slope(0.075, 0.3, 20)))
    predicted = stage.start(Locomotion("top")).times["end"]
    stage.play()
    assert knee_bend(stage, "left")[1:][stage.speed("leftFoot") < 1e-6].max() < 60
    assert stage.time == pytest.approx(predicted, rel=0.12)


def test_backwards_he_lands_on_his_toes():
    stage = Stage(World({"behind": (0.0, 0.0, -3.0)}))
    stage.play(Locomotion("behind", "STRAFE"))
    heel, ball = sole_points(stage)[:2]
    landings = np.flatnonzero(np.diff((stage.speed("leftToes") < 1e-6).astype(int)) > 0)[1:-1] + 1
    assert len(landings) >= 2
    assert (heel - ball)[landings, 1].min() > 0.03


@pytest.mark.parametrize("scale", [0.55, 0.8, 1.3])
@pytest.mark.parametrize("way", ["level", "up", "down", "run"])
def test_short_and_tall_bodies_walk_as_well(scale, way):
    skeleton = Skeleton.from_model(mannequin(scale=scale), "mannequin")
    ground = Stairs(count=6 * (way in ("up", "down")))
    ends = [(0.0, 0.0, 0.0), (0.0, ground.level(6), 6.0)][:: -1 if way == "down" else 1]
    world = World({"goal": ends[1]}, ground=ground)
    stage = Stage(world, skeleton=skeleton, position=ends[0], yaw=math.pi * (way == "down"))
    predicted = stage.start(Locomotion("goal", "RUN" if way == "run" else "WALK")).times["end"]
    stage.play()
    assert stage.body.position == pytest.approx(ends[1], abs=0.06)
    assert stage.time == pytest.approx(predicted, rel=0.2)
    assert min(y - ground.level(z) for joint in FEET for _, y, z in stage.at(joint)) > 0.015 * scale
    assert np.abs(np.diff(stage.at("hips")[:, 1], 2)).max() / TICK**2 < (40 if way == "run" else 20)
    if way != "run":
        assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.02
    if way == "level":
        assert np.ptp((stage.at("leftFoot") - stage.at("rightFoot"))[:, 2]) / scale < 1.35
        assert 58 < knee_bend(stage, "left").max() < 76
        assert 0.02 < np.ptp(stage.at("hips")[:, 1]) / scale < 0.05
