"""A distant body attends less often. Its feet and its timing must not know."""

import numpy as np
import pytest

from tests.body.stage import TICK, Stage, Stairs, World, polar
from tests.body.test_props import GRASP, Play, thing
from vrguide.bml.actions import Gaze, Gesture, Locomotion
from vrguide.body.body import LONGEST_STINT
from vrguide.frame import FrameInput


def staged(world, stint, **options):
    stage = Stage(world, **options)
    stage.body.stint = stint
    return stage


@pytest.mark.parametrize("manner", ["WALK", "RUN"])
def test_every_footstep_and_the_arrival_are_the_same_at_any_stint(manner):
    close, distant = (
        staged(World({"top": (1.0, 0.72, 5.0)}, ground=Stairs(count=4)), stint, watch=False)
        for stint in (1, LONGEST_STINT)
    )
    ends = [stage.play(Locomotion("top", manner))[0].times["end"] for stage in (close, distant)]
    assert close.positions[-1] == pytest.approx((1.0, 0.72, 5.0), abs=0.1)
    assert distant.positions == close.positions
    assert ends[0] == ends[1]


@pytest.mark.parametrize("stint", [3, LONGEST_STINT])
def test_a_distant_head_turns_smoothly_and_ends_on_its_target(stint):
    target = polar(45, 4.0, 1.6)
    close, distant = (staged(World({"it": target}), each, idle=0.0) for each in (1, stint))
    for stage in (close, distant):
        stage.run(0.1)
        stage.start(Gaze("it", shift=True))
        stage.run(2.0)
    turns, usual = np.diff(distant.yaws("head")), np.diff(close.yaws("head"))
    assert -1e-3 < turns.min() < turns.max() < 1.2 * usual.max()
    assert (
        turns[distant.frame(0.1) + 1 : distant.frame(0.6)].min() > 0.02
    )  # it begins at once, and never stalls
    assert distant.yaws("head") == pytest.approx(close.yaws("head"), abs=2.0)
    assert distant.miss("leftEye", target, 2.0) < 1


def test_a_distant_gesture_keeps_its_times():
    close, distant = (staged(World(), stint, idle=0.0) for stint in (1, LONGEST_STINT))
    for stage in (close, distant):
        stage.run(2 * TICK)
        stage.play(Gesture("WAVE", "RIGHT_HAND"))
    assert np.ptp(close.at("rightHand")[:, 1]) > 0.3
    assert distant.at("rightHand") == pytest.approx(close.at("rightHand"), abs=1e-6)


def calm(stage, stint):
    stage.body.calm_stint = stint
    return stage


def test_a_calm_head_turns_as_one_that_is_stepped_at_every_tick():
    target = polar(70, 3.0, 1.6)
    keen, calmer = (calm(Stage(World({"it": target}), idle=0.0), stint) for stint in (1, 3))
    for stage in (keen, calmer):
        stage.run(0.5)
        stage.play(Gaze("it"))
        stage.run(1.0)
    assert np.ptp(keen.yaws("head")) > 40
    assert calmer.yaws("head") == pytest.approx(keen.yaws("head"), abs=4.0)
    assert np.abs(np.diff(calmer.yaws("head"), 2)).max() < 1.5 * np.abs(np.diff(keen.yaws("head"), 2)).max()


def test_calm_eyes_still_follow_what_moves():
    world = World({"it": polar(-30, 2.0, 1.6)})
    stage = calm(Stage(world, idle=0.0), 3)
    stage.start(Gaze("it", shift=True))
    stage.run(1.5)
    for degrees in range(-29, 30):
        world.targets["it"] = target = polar(degrees, 2.0, 1.6)
        stage.run(TICK)
        assert degrees < -26 or stage.miss("leftEye", target, stage.time) < 1


def test_a_rough_stride_keeps_the_foot_out_of_level_ground():
    close, distant = (staged(World({"there": (0.0, 0.0, 6.0)}), stint) for stint in (1, LONGEST_STINT))
    for stage in (close, distant):
        stage.play(Locomotion("there"))
    for joint in ("leftToes", "rightFoot", "hips"):
        assert distant.at(joint) == pytest.approx(close.at(joint), abs=0.03)


def test_a_stride_that_is_posed_late_is_the_one_that_was_watched_throughout():
    watched, unseen = (
        Stage(World({"top": (0.0, 0.72, 5.0)}, ground=Stairs(count=4)), watch=watch)
        for watch in (True, False)
    )
    for stage in (watched, unseen):
        stage.start(Locomotion("top"))
        stage.run(2.9)
    assert 0 < unseen.body.position[1] < 0.72
    assert unseen.body.humanoid() == watched.body.humanoid()


def test_asking_where_a_stooping_body_has_its_eyes_changes_nothing():
    def head_after(asked):
        play = Play({"it": thing("cup", position=[-0.4, 0, 0.3])}).send(GRASP)
        body, heights = play.visit.troupe.bodies["guide"], []
        for tick in range(100):
            play.visit.advance(FrameInput(tick * TICK, None), posed=False)
            heights += [body.eyes[1]] if asked else []
        return body.facing, heights

    facing, heights = head_after(asked=True)
    assert np.ptp(heights) > 0.2
    assert facing == head_after(asked=False)[0]
