import math
from math import radians

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from tests.body.stage import TICK, Stage, World, polar
from vrguide.bml.actions import Gaze, GazeKey, HeadDirection, Locomotion, Saccade
from vrguide.body.gaze_joints import JOINTS

LEFT, RIGHT, EGO = polar(35, 4, 1.7), polar(-20, 4, 1.7), (0.0, 1.62, 1.5)


def calm(**options):
    return Stage(World({"left": LEFT, "right": RIGHT}, {"ego": (0.0, 0.0, 1.5)}), **{"idle": 0.0, **options})


def angles(stage, joint):
    """Degrees to the left, down and leaning right, in each frame."""
    return Rotation.from_quat(stage.turns(joint)).as_euler("YXZ", degrees=True)


def persist(stage, gaze):
    cue = stage.start(gaze)
    cue.times["relax"] = cue.times["end"] = math.inf
    return cue


def held(*gazes, seconds=1.5):
    stage = calm()
    for gaze in gazes:
        persist(stage, gaze)
    stage.run(seconds)
    return stage


def test_without_a_target_the_offset_counts_from_straight_ahead():
    stage = held(Gaze(None, "WHOLE", offset=(radians(30), radians(-15))), seconds=3)
    assert angles(stage, "leftEye")[-1, :2] == pytest.approx([-30, 15], abs=1)
    assert stage.body.yaw == 0


def test_two_gazes_with_disjoint_joints_play_together():
    upper, lower = Gaze("left", joints=("NECK", "HEAD", "EYES")), Gaze("right", joints=("BACK", "CHEST"))
    body = calm().body
    assert body.plan(upper).claims.isdisjoint(body.plan(lower).claims)
    stage = held(upper, lower)
    assert stage.miss("leftEye", LEFT, stage.time) < 0.1
    assert stage.yaws("upperChest")[-1] == pytest.approx(-20, abs=2)


def test_any_two_plain_gazes_clash_and_a_shift_only_displaces():
    body = calm().body
    assert body.plan(Gaze("left", "EYES")).claims & body.plan(Gaze("right", "WAIST")).claims
    shift = body.plan(Gaze("left", shift=True))
    assert (shift.claims, shift.displaces) == (frozenset(), body.plan(Gaze("left")).claims)


def test_joints_outside_the_range_keep_the_earlier_gaze():
    alone, both = held(Gaze("right")), held(Gaze("right"), Gaze("ego", joints=("EYES",)))
    assert both.yaws("head")[-1] == pytest.approx(alone.yaws("head")[-1], abs=0.1)
    assert both.miss("leftEye", EGO, both.time) < 0.1


@pytest.mark.parametrize(("priority", "joint"), [("HEAD", "head"), ("CHEST", "upperChest")])
def test_the_priority_joint_ends_up_on_the_target(priority, joint):
    assert abs(held(Gaze("left")).yaws(joint)[-1] - 35) > 4
    assert held(Gaze("left", priority_joint=priority)).yaws(joint)[-1] == pytest.approx(35, abs=1.5)


def test_roll_leans_the_head_and_keeps_the_eyes_on_the_target():
    stage = held(Gaze("ego", roll=radians(20)))
    assert angles(stage, "head")[-1, 2] == pytest.approx(20, abs=1)
    assert stage.miss("rightEye", EGO, stage.time) < 0.1


def test_keys_bend_single_joints_and_those_above_make_up_for_it():
    keys = (GazeKey("BACK", least_pitch=radians(15)), GazeKey("CHEST", pitch=radians(20)))
    plain, leaning = held(Gaze("left")), held(Gaze("left", keys=keys))
    assert (angles(leaning, "spine") - angles(plain, "spine"))[-1, 1] > 10
    assert (angles(leaning, "upperChest") - angles(plain, "upperChest"))[-1, 1] > 15
    assert leaning.miss("leftEye", LEFT, leaning.time) < 0.1


@pytest.mark.parametrize(("blend", "expected"), [(0.0, -20), (0.5, 7.5), (1.0, 35)])
def test_blend_mixes_a_joint_with_the_earlier_gaze(blend, expected):
    stage = held(Gaze("right"), Gaze("left", keys=(GazeKey("EYES", blend=blend),)))
    assert stage.yaws("leftEye")[-1] == pytest.approx(max(expected, stage.yaws("head")[-1] - 40), abs=2)


def test_speeds_are_kept_to_and_the_gaze_is_ready_when_it_arrives():
    stage = calm()
    ready = stage.start(Gaze("left", speeds=(radians(10), radians(20), radians(30)))).times["ready"]
    stage.until(ready)
    assert np.diff(stage.yaws("head")).max() / TICK < 20.5
    assert np.diff(stage.yaws("leftEye")[2:]).max() / TICK < 32
    assert stage.miss("leftEye", LEFT, ready) < 0.5


@pytest.mark.parametrize(
    ("slow", "joint"),
    [
        ({"seconds": 2.0}, "head"),
        ({"smoothing": (0.8, 0.97, 0.1)}, "head"),
        ({"smoothing": (0.98, 0.8, 0.1)}, "upperChest"),
        ({"smoothing": (0.8, 0.8, 0.9)}, "leftEye"),
    ],
)
def test_seconds_and_smoothing_slow_their_joints(slow, joint):
    usual, slowed = (held(Gaze("left", "WAIST", **o), seconds=5).yaws(joint) for o in ({}, slow))
    assert np.argmax(slowed > 0.8 * usual[-1]) > 1.7 * np.argmax(usual > 0.8 * usual[-1])
    assert slowed[-1] == pytest.approx(usual[-1], abs=0.5)


def test_a_slow_gaze_that_is_interrupted_lets_go_at_the_usual_pace():
    stage = held(Gaze("left", seconds=8.0), seconds=3)
    stage.cues.clear()
    stage.run(1)
    assert abs(stage.yaws("head")[-1]) < 1 < 10 < stage.yaws("head").max()


def test_the_head_direction_leaves_the_eyes_to_their_own_target():
    stage = calm()
    stage.play(Gaze("ego", shift=True))
    stage.play(HeadDirection("left"))
    stage.run(1)
    assert stage.yaws("head")[-1] == pytest.approx(35, abs=1)
    assert stage.miss("leftEye", EGO, stage.time) < 0.1


def test_a_shift_takes_its_joints_from_a_persistent_gaze():
    stage = held(Gaze("ego"))
    stage.until(stage.start(HeadDirection("right")).times["end"])
    stage.run(1)
    assert stage.yaws("head")[-1] == pytest.approx(-20, abs=1)
    assert stage.miss("leftEye", EGO, stage.time) < 0.1


@pytest.mark.parametrize("options", [{}, {"shift": True}, {"wander": 1.0}])
def test_a_target_that_vanishes_is_let_go_smoothly(options):
    stage = calm()
    stage.start(Gaze("left", **options))
    stage.run(1)
    del stage.world.targets["left"]
    stage.run(3)
    assert abs(stage.yaws("head")[-1]) < 1
    assert np.abs(np.diff(stage.yaws("head"))).max() < 3


@pytest.mark.parametrize(("shift", "yaw"), [(False, 0), (True, 35)])
def test_feet_that_turned_for_a_gaze_turn_back_unless_it_was_a_shift(shift, yaw):
    stage = calm()
    stage.play(Gaze("left", "WHOLE", shift=shift))
    stage.run(3)
    assert stage.yaws("leftFoot").max() > 25
    assert math.degrees(stage.body.yaw) == pytest.approx(yaw, abs=1)


@pytest.mark.parametrize("direction", [-150, -60, 120, 180])
def test_a_gaze_that_begins_as_the_feet_turn_back_is_on_time(direction):
    stage = calm()
    stage.world.targets |= {"behind": polar(160, 3, 1.5), "next": polar(direction, 3, 1.5)}
    stage.play(Gaze("behind", "WHOLE"))
    stage.run(0.55)
    stage.until(stage.start(Gaze("next")).times["ready"])
    assert stage.miss("leftEye", stage.world.targets["next"], stage.time) < 1.5


def test_a_persistent_gaze_does_not_keep_him_walking_with_his_head_turned_back():
    stage = held(Gaze("ego"))
    stage.world.targets["far"] = (-4.0, 0.0, 20.0)
    stage.start(Locomotion("far"))
    stage.run(6)
    assert abs(stage.yaws("head")[-1] - math.degrees(stage.body.yaw)) < 10


def test_a_wandering_gaze_favours_a_speaker_then_people_and_keeps_to_its_cone():
    things = {"vase": polar(10, 2, 1.2), "far": polar(-12, 40, 3), "outside": polar(70, 2, 1.6)}
    world = World(
        things, {"ann": polar(25, 2, 0), "bo": polar(-25, 2, 0), "guide": (0, 0, 0)}, speaking={"bo"}
    )
    stage = Stage(world, idle=0.0, watch=False)
    persist(stage, Gaze(None, wander=radians(80)))
    seen = dict.fromkeys([*things, "ann", "bo"], 0)
    for _ in range(300):
        stage.run(1)
        stage.times, stage.joints = [stage.time], [stage.body.humanoid()[0]]
        assert abs(stage.yaws("leftEye")[-1]) < 42
        for name in seen:
            seen[name] += stage.miss("leftEye", world.sight(name), stage.time) < 0.5
    assert seen["bo"] > seen["ann"] > seen["vase"] > seen["far"] >= seen["outside"] == 0


def strays(saccade):
    stage = calm()
    stage.play(Gaze("ego", shift=True), saccade)
    stage.run(15)
    return np.array([stage.miss("leftEye", EGO, time) for time in stage.times[60::6]])


def test_saccade_modes_differ_in_how_long_the_eyes_are_away():
    still, listen, talk, think = (strays(Saccade(mode)) for mode in ("STILL", "LISTEN", "TALK", "THINK"))
    assert 0 == np.mean(still > 1) < np.mean(listen > 1) < np.mean(talk > 1) < np.mean(think > 1)
    assert 1 < strays(Saccade("TALK", limit=radians(4))).max() < 4.1 < talk.max() < 12.1


def test_a_single_saccade_darts_and_comes_back():
    stage = calm()
    stage.play(Saccade(direction=radians(90), magnitude=radians(15)))
    stage.run(0.3)
    yaws = stage.yaws("leftEye")
    assert yaws.min() - yaws[-1] == pytest.approx(-15, abs=0.5)
    assert np.ptp(stage.yaws("head")) < 0.01


def test_with_no_idle_motion_a_speaker_keeps_his_head_still_and_his_eyes_on_the_visitor():
    stage = calm()
    stage.play(Gaze("ego", shift=True))
    stage.run(1.5)
    first = stage.frame(stage.time)
    stage.say("la" * 25)
    stage.run(5)
    assert np.ptp(angles(stage, "head")[first:], axis=0).max() < 0.05
    assert max(stage.miss("leftEye", EGO, time) for time in stage.times[first::5]) < 0.01
    assert stage.face("jawOpen").max() > 0.2


ANGLES, SHARES = st.floats(-3.2, 3.2), st.floats(0, 1)
SOME_JOINT = st.sampled_from(JOINTS)
GAZES = st.builds(
    Gaze,
    st.sampled_from([None, "left", "behind", "above", "eyes"]),
    st.sampled_from([None, "EYES", "HEAD", "SHOULDER", "WAIST", "WHOLE"]),
    st.tuples(ANGLES, ANGLES),
    st.booleans(),
    st.sampled_from([0.0, 1.0, 7.0]),
    ANGLES,
    st.lists(SOME_JOINT, max_size=3).map(tuple),
    st.none() | SOME_JOINT,
    st.none() | st.tuples(*[st.floats(0, 50)] * 3),
    st.none() | st.tuples(SHARES, SHARES, SHARES),
    st.none() | st.floats(0, 3),
    st.lists(st.builds(GazeKey, SOME_JOINT, ANGLES, ANGLES, ANGLES, SHARES), max_size=2).map(tuple),
)


@settings(max_examples=30)
@given(st.lists(GAZES, min_size=1, max_size=3))
def test_any_gazes_move_the_head_smoothly_and_inside_the_neck_limits(gazes):
    stage = calm()
    stage.world.targets |= {"behind": (0.0, 1.0, -2.0), "above": (0.0, 9.0, 0.1), "eyes": stage.body.eyes}
    for gaze in gazes:
        stage.start(gaze)
        stage.run(0.6)
    head, chest = (Rotation.from_quat(stage.turns(joint)) for joint in ("head", "upperChest"))
    assert np.degrees((chest.inv() * head).magnitude()).max() < 110
    assert np.degrees((head[1:] * head[:-1].inv()).magnitude()).max() < 13
