import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.body.stage import TICK, Stage, Stairs, World, elbow_bend, polar, sole_heights, sole_points
from vrguide.bml.actions import Locomotion
from vrguide.body.gaits import SPEEDS
from vrguide.space import flat_distance, wrap_angle

FAR = {"far": (0.0, 0.0, 14.0)}


def assert_no_sliding(stage):
    """Whenever he stands on anything, some part of a sole stays where it is."""
    heights = sole_heights(stage)
    down = heights.min(axis=1) < 1e-4
    slowest = np.linalg.norm(np.diff(sole_points(stage), axis=1), axis=2).min(axis=0) / TICK
    assert np.percentile(slowest[down[1:] & down[:-1]], 99) < 0.05
    assert heights.min() > -0.015


@pytest.mark.parametrize("manner", ["JOG", "RUN"])
def test_a_runner_flies_and_bends_his_arms(manner):
    stage = Stage(World(FAR))
    stage.play(Locomotion("far", manner))
    steady = slice(stage.frame(1.5), stage.frame(4))
    assert 0.15 < np.mean(sole_heights(stage)[steady].min(axis=1) > 0.003) < 0.45
    assert elbow_bend(stage, "left")[steady].min() > 60
    assert 0.04 < np.ptp(stage.at("hips")[steady, 1]) < 0.1
    assert_no_sliding(stage)


@settings(max_examples=15)
@given(st.sampled_from(sorted(SPEEDS)), st.floats(-180, 180), st.floats(0.1, 3), st.floats(-3, 3))
def test_every_manner_reaches_any_place_and_yaw(manner, direction, distance, yaw):
    goal = polar(direction, distance * SPEEDS[manner], 0.0)
    stage = Stage(World({"goal": goal}))
    predicted = stage.start(Locomotion("goal", manner, yaw=yaw, steps=99)).times["end"]
    stage.play()
    assert flat_distance(stage.body.position, goal) < 0.06
    assert abs(wrap_angle(stage.body.yaw - yaw)) < math.radians(11)
    assert stage.time == pytest.approx(predicted, abs=1.5)
    assert np.linalg.norm(stage.at("leftFoot") - stage.at("rightFoot"), axis=1).min() > 0.08
    assert_no_sliding(stage)


@pytest.mark.parametrize("manner", ["RUN", "JUMP"])
@pytest.mark.parametrize("up", [True, False])
def test_stairs_are_taken_in_any_manner(manner, up):
    ground = Stairs(count=5)
    ends = [(0.0, 0.0, -1.0), (0.0, ground.level(6), 6.0)]
    start, goal = ends if up else ends[::-1]
    stage = Stage(World({"goal": goal}, ground=ground), position=start, yaw=0 if up else math.pi)
    stage.play(Locomotion("goal", manner))
    assert stage.body.position == pytest.approx(goal, abs=0.05)
    assert_no_sliding(stage)


def test_he_strafes_without_turning():
    stage = Stage(World({"side": (2.0, 0.0, 0.0)}))
    stage.play(Locomotion("side", "STRAFE"))
    assert stage.body.position == pytest.approx((2, 0, 0), abs=0.06)
    assert np.abs(stage.yaws("hips")).max() < 15
    assert (stage.at("leftFoot") - stage.at("rightFoot"))[:, 0].min() > 0.1


@pytest.mark.parametrize(
    ("manner", "steps", "distance"),
    [("STEP", None, 0.4), ("STEP", 3, 1.2), ("WALK", 4, 2.3), ("JUMP", 2, 1.8)],
)
def test_he_stops_after_so_many_steps(manner, steps, distance):
    stage = Stage(World(FAR), watch=False)
    predicted = stage.start(Locomotion("far", manner, steps=steps)).times["end"]
    stage.play()
    assert stage.body.position[2] == pytest.approx(distance, abs=0.1)
    assert stage.time == pytest.approx(predicted, abs=0.3)


def test_a_jump_to_where_he_stands_goes_straight_up_and_falls_as_things_do():
    stage = Stage(World({"here": (0.0, 0.0, 0.0)}), idle=0.0)
    stage.play(Locomotion("here", "JUMP"))
    flying = sole_heights(stage).min(axis=1) > 0.1
    assert flying.sum() > 10
    assert np.diff(stage.at("hips")[flying, 1], 2).mean() / TICK**2 == pytest.approx(-9.81, abs=0.5)


@pytest.mark.parametrize("share", [0.6, 0.8, 1.5, 2.5])
def test_a_walk_fits_the_time_that_it_is_given(share):
    stage = Stage(World({"door": (3.0, 0.0, 6.0)}), watch=False)
    seconds = share * stage.body.plan(Locomotion("door")).phases[0].preferred
    stage.play(Locomotion("door", seconds=seconds))
    assert 0.75 * seconds < stage.time <= seconds


@pytest.mark.parametrize("then", [None, "back"])
def test_a_runner_needs_a_few_steps_to_stop_or_turn(then):
    stage = Stage(World(FAR | {"back": (0.0, 0.0, 3.0)}))
    stage.start(Locomotion("far", "RUN"))
    stage.run(2.5)
    stage.cues.clear()
    if then:
        stage.start(Locomotion(then, "RUN"))
    stage.run(3)
    z = np.array(stage.positions)[:, 2]
    assert 0.8 < z.max() - z[stage.frame(2.5)] < 3
    assert np.abs(np.diff(z, 2)).max() / TICK**2 < 12


def test_a_walk_ends_when_its_target_has_gone():
    stage = Stage(World(dict(FAR)), watch=False)
    stage.start(Locomotion("far"))
    stage.run(2)
    assert stage.body.walking
    stage.world.targets.clear()
    stage.play()
    assert stage.time < 4
    assert not stage.body.walking


def test_he_can_be_put_elsewhere_in_mid_stride():
    stage = Stage(World(FAR))
    stage.start(Locomotion("far"))
    stage.run(2)
    stage.body.place((5.0, 0.0, -3.0), 2.0)
    stage.run(0.1)
    assert not stage.cues
    assert (*stage.body.position, stage.body.yaw) == pytest.approx((5, 0, -3, 2))
    assert flat_distance(stage.body.joint("leftFoot"), (5, 0, -3)) < 0.2
