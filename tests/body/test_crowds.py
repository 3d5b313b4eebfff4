"""Characters among each other and round the visitor."""

import functools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.body.stage import FEET, TICK, Corridor, Stage, World, polar
from tests.nav.yard import OUTLINE, START, box
from vrguide.assets.model import Mesh, Model, Node
from vrguide.bml.actions import Locomotion, Posture
from vrguide.nav.baked import bake_ground
from vrguide.nav.ground import FlatGround
from vrguide.space import flat_distance


@functools.cache
def gateway(width):
    """Through a wall that is 2 m thick, at the origin."""
    walls = box((-7, 0, -1), (-width / 2, 3, 1)), box((width / 2, 0, -1), (7, 3, 1))
    model = Model((Node("gate", mesh=0),), (Mesh("gate", (box((-7, -1, -9), (7, 0, 9)), *walls)),))
    return bake_ground(model, OUTLINE, START, "gate")


def mingle(ways, ground=None, linger=0.0):
    """Each walks his way, a start and a goal. Returns the least gap between two, and the seconds taken."""
    ways = np.array(ways, dtype=float).tolist()
    world = World(
        {f"goal{n}": tuple(goal) for n, (_, goal) in enumerate(ways)}, ground=ground or FlatGround()
    )
    stages = []
    for n, (start, goal) in enumerate(ways):
        yaw = math.atan2(goal[0] - start[0], goal[2] - start[2])
        stages.append(Stage(world, name=f"man{n}", position=start, yaw=yaw, seed=n, watch=False))
        stages[-1].start(Locomotion(f"goal{n}"))
    seconds = 0.0
    while stages[0].time <= seconds + linger:
        world.others = {stage.body.name: stage.body.position for stage in stages}
        for stage in stages:
            stage.tick()
        if any(stage.cues for stage in stages):
            seconds = stages[0].time
    assert all(flat_distance(s.body.position, goal) < 0.1 for s, (_, goal) in zip(stages, ways, strict=True))
    places = np.array([stage.positions for stage in stages])
    first, second = np.triu_indices(len(ways), 1)
    return np.linalg.norm(places[first] - places[second], axis=2).min(), seconds


def across(degrees, radius):
    return polar(degrees, radius, 0), polar(degrees + 180, radius, 0)


def visit(stage, start, goal, speed=1.0, linger=2.0):
    """She walks straight, whoever is there. Returns how near she comes to him."""
    steps = round(math.dist(start, goal) / speed / TICK)
    gaps = []
    for place in [*np.linspace(start, goal, steps).tolist(), *[goal] * round(linger / TICK)]:
        stage.world.others["ego"] = tuple(place)
        stage.tick()
        gaps.append(flat_distance(place, stage.body.position))
    return min(gaps)


@settings(max_examples=12)
@given(st.floats(20, 180), st.floats(3.5, 4.5))
def test_two_whose_ways_cross_keep_apart_and_lose_little_time(degrees, radius):
    gap, seconds = mingle([across(0, 4), across(degrees, radius)])
    assert gap > 0.65
    assert seconds < 12


def test_a_dozen_cross_a_circle_at_once():
    gap, seconds = mingle([across(30 * n, 5) for n in range(12)])
    assert gap > 0.5
    assert seconds < 20


@pytest.mark.parametrize("seed", range(3))
def test_a_dozen_change_places_in_a_yard(seed):
    random, spots = np.random.default_rng(seed), [(x, 0, z) for x in range(5) for z in range(5)]
    ways = np.stack([1.6 * random.permutation(spots)[:12] for _ in range(2)], axis=1)
    gap, seconds = mingle(ways, linger=7)
    assert gap > 0.5
    assert seconds < 20


@pytest.mark.parametrize("width", [1.0, 1.4, 2.2])
@pytest.mark.parametrize("abreast", [[0], [-1.2, 0, 1.2]])
def test_two_parties_take_turns_in_a_gateway(width, abreast):
    ways = [((x, 0, -3 * way), (x, 0, 5 * way)) for x in abreast for way in (1, -1)]
    gap, seconds = mingle(ways, gateway(width))
    assert gap > 0.42
    assert seconds < 32


def test_one_who_stands_in_a_gateway_lets_another_through_and_goes_back():
    gap, _ = mingle([((0, 0, 0.6), (0, 0, 0.6)), ((0, 0, -4), (0, 0, 6))], gateway(1.0), linger=10)
    assert gap > 0.45


@pytest.mark.parametrize("degrees", [0, 35, 90, 140])
def test_a_walker_keeps_clear_of_a_visitor_who_does_not_look_out(degrees):
    stage = Stage(World({"goal": (0.0, 0.0, 4.5)}), position=(0.0, 0.0, -4.5), watch=False)
    stage.start(Locomotion("goal"))
    assert visit(stage, *across(degrees, 4.5), speed=1.1) > 0.7
    stage.play()
    assert stage.body.position == pytest.approx((0, 0, 4.5), abs=0.06)


@pytest.mark.parametrize("degrees", [0, 50, 90, 180])
def test_he_steps_out_of_her_way_without_turning_and_goes_back(degrees):
    stage = Stage()
    assert visit(stage, *across(degrees, 3), speed=0.8, linger=7) > 0.4
    assert (*stage.body.position, stage.body.yaw) == pytest.approx((0, 0, 0, 0), abs=0.02)
    assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.02
    assert np.linalg.norm(stage.at("leftFoot") - stage.at("rightFoot"), axis=1).min() > 0.08


def test_he_steps_back_from_a_visitor_who_appears_at_his_nose():
    stage = Stage(World(others={"ego": (0.0, 0.0, 9.0)}), watch=False)
    stage.run(1)
    stage.world.others["ego"] = (0.0, 0.0, 0.3)
    stage.run(5)
    assert 0.85 < flat_distance(stage.body.position, (0, 0, 0.3)) < 1.4
    assert stage.body.position[2] < -0.3


def test_he_stays_for_a_visitor_who_comes_to_talk():
    stage = Stage(watch=False)
    visit(stage, (0, 0, 4), (0, 0, 1.0))
    assert set(stage.positions) == {(0, 0, 0)}


def test_he_stays_where_he_is_placed_however_near_she_stands():
    stage = Stage(World(others={"ego": (0.0, 0.0, 0.3)}), watch=False)
    stage.run(3)
    assert set(stage.positions) == {(0, 0, 0)}


def test_he_is_not_driven_far_from_his_place():
    stage = Stage(World(ground=Corridor(0.0)), watch=False)
    visit(stage, (0, 0, 2), (0, 0, -5), speed=0.5)
    assert -2.05 < np.array(stage.positions)[:, 2].min() < -1


@pytest.mark.parametrize("why", ["no idle motion", "seated"])
def test_some_hold_their_place(why):
    stage = Stage(idle=float(why == "seated"), watch=False)
    if why == "seated":
        stage.play(Posture("SITTING", (), shift=True))
    visit(stage, *across(0, 2))
    assert set(stage.positions) == {(0, 0, 0)}
