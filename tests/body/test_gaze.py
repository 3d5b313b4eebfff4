import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.stage import Stage, World, polar
from vrguide.bml.actions import Gaze, Head, Locomotion
from vrguide.bml.timing import Failure

EYES = ("leftEye", "rightEye")


@settings(max_examples=40)
@given(st.floats(-180, 180), st.floats(0.8, 8), st.floats(-0.9, 1.1))
@example(180, 3, 0)
def test_both_eyes_are_on_the_target_when_ready(direction, distance, slope):
    target = polar(direction, distance, 1.7 + slope * distance)
    stage = Stage(World({"thing": target}))
    ready = stage.start(Gaze("thing")).times["ready"]
    stage.until(ready)
    assert all(stage.miss(eye, target, ready) < 0.1 for eye in EYES)
    assert np.abs(stage.yaws("head") - stage.yaws("upperChest")).max() < 80


@pytest.mark.parametrize("direction", [20, 85, -120, 175])
def test_the_eyes_arrive_even_in_the_least_time(direction):
    target = polar(direction, 3, 1.5)
    stage = Stage(World({"thing": target}))
    cue = stage.start(Gaze("thing"))
    cue.times["ready"] = stage.body.plan(Gaze("thing")).phases[0].least
    stage.until(cue.times["ready"])
    assert stage.miss("leftEye", target, cue.times["ready"]) < 1.5


def test_the_eyes_lead_the_head_and_the_head_the_chest():
    stage = Stage(World({"thing": polar(70, 3, 1.7)}))
    stage.start(Gaze("thing"))
    stage.run(1.5)
    eye, head, chest = (
        np.argmax(yaws > yaws[-1] / 2) for yaws in map(stage.yaws, ("leftEye", "head", "upperChest"))
    )
    assert eye < head < chest


@pytest.mark.parametrize(
    ("influence", "moving"),
    [("EYES", 1), ("HEAD", 2), ("SHOULDER", 3), ("WAIST", 3), ("WHOLE", 4)],
)
def test_influence_says_which_parts_turn(influence, moving):
    stage = Stage(World({"thing": polar(32, 3, 1.7)}))
    stage.start(Gaze("thing", influence))
    stage.run(0.8 if influence == "WHOLE" else 2)
    turned = [np.ptp(stage.yaws(joint)) > 5 for joint in ("leftEye", "head", "upperChest", "leftFoot")]
    assert turned == [True] * moving + [False] * (4 - moving)


def test_an_offset_looks_to_his_right_and_above():
    stage = Stage(World({"far": (0.0, 1.7, 100.0)}))
    stage.until(stage.start(Gaze("far", offset=(math.radians(20), math.radians(10)))).times["ready"])
    x, y, z = Rotation.from_quat(stage.turns("leftEye")[-1]).apply([0, 0, 1])
    assert np.degrees([math.atan2(x, z), math.asin(y)]) == pytest.approx([-20, 10], abs=0.2)


def test_a_gaze_returns_to_the_shifted_rest_target():
    stage = Stage(World({"vase": polar(-50, 2, 1.0)}, {"ego": polar(25, 2, 0.0)}))
    stage.play(Gaze("ego", shift=True))
    (cue,) = stage.play(Gaze("vase"))
    assert cue.times["relax"] - cue.times["ready"] >= 2 - 1e-9
    assert stage.miss("leftEye", polar(-50, 2, 1.0), cue.times["relax"] - 0.05) < 1.5
    assert stage.miss("leftEye", polar(25, 2, 1.62), cue.times["end"]) < 1.5


def test_he_keeps_eye_contact_with_a_visitor_who_walks_round_him():
    stage = Stage(World(others={"ego": polar(0, 2, 0.0)}))
    stage.play(Gaze("ego", shift=True))
    while stage.time < 14:
        stage.world.others["ego"] = polar(28 * (stage.time - 0.4), 2, 0.0)
        stage.tick()
        assert stage.miss("rightEye", stage.world.sight("ego"), stage.time) < 2
    assert stage.yaws("hips")[-1] > 300


def test_while_walking_he_looks_ahead_unless_told_to_look_back():
    stage = Stage(World({"far": (0.0, 0.0, 20.0)}, {"ego": (2.5, 0.0, 2.0)}))
    stage.start(Gaze("ego", shift=True))
    stage.start(Locomotion("far"))
    stage.run(2.5)
    assert abs(stage.yaws("head")[-1]) < 5
    stage.start(Gaze("ego"))
    stage.run(1.2)
    assert stage.miss("leftEye", (2.5, 1.62, 2.0), stage.time) < 2
    assert stage.yaws("head")[-1] > 85
    assert abs(stage.body.yaw) < 0.01


def test_the_eyes_hold_their_target_through_a_nod():
    stage = Stage(World(others={"ego": (0.0, 0.0, 1.5)}))
    stage.play(Gaze("ego"), Head("NOD", amount=1.0))
    assert max(stage.miss("leftEye", (0, 1.62, 1.5), time) for time in stage.times[10:90]) < 1.2


def test_the_lids_follow_the_eyes():
    stage = Stage(World({"coin": (0.6, 0.0, 1.5)}))
    stage.start(Gaze("coin"))
    stage.run(0.9)
    assert {"eyeLookDownLeft", "eyeLookDownRight", "eyeLookOutLeft", "eyeLookInRight"} <= stage.faces[
        -1
    ].keys()
    assert "eyeLookUpLeft" not in stage.faces[-1]


def test_a_large_shift_brings_a_blink():
    stage = Stage(World({"thing": polar(60, 3, 1.5)}))
    stage.start(Gaze("thing"))
    stage.run(0.2)
    assert stage.face("eyeBlinkLeft").max() > 0.95


def test_at_rest_he_blinks_and_stirs_with_his_feet_planted():
    stage = Stage()
    stage.run(60)
    shut = stage.face("eyeBlinkLeft") > 0.7
    assert 10 <= np.count_nonzero(shut[1:] & ~shut[:-1]) <= 22
    assert 0.02 < np.ptp(stage.at("hips")[:, 0]) < 0.1
    assert stage.speed("leftFoot").max() < 1e-6


def test_an_unknown_target_is_refused():
    assert Stage().body.plan(Gaze("unicorn")).type == Failure.NO_SUCH_TARGET


def test_the_head_leads_a_turn_on_the_spot():
    stage = Stage(World({"here": (0.0, 0.0, 0.0)}), idle=0.0)
    stage.play(Locomotion("here", yaw=math.radians(120)))
    stage.run(1)
    head, hips = stage.yaws("head"), stage.yaws("hips")
    assert (head - hips)[np.argmax(hips > 40)] > 20
    assert head.max() < 125
    assert head[-1] == pytest.approx(120, abs=2)
