import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.body.stage import (
    FEET,
    TICK,
    Corridor,
    Slope,
    Stage,
    Stairs,
    World,
    degrees_between,
    polar,
    sole_heights,
)
from vrguide.bml.actions import Locomotion
from vrguide.bml.timing import Failure
from vrguide.nav.ground import FlatGround, Route
from vrguide.space import flat_distance, wrap_angle, yaw_towards


class Corner(FlatGround):
    """The way leads through (0, 0, 4), and nothing with a negative x can be reached."""

    def route(self, start, goal, *, step_free=False):
        points = [start, *([(0, 0, 4)] if start[2] < 3.5 else []), (max(goal[0], 0), 0, goal[2])]
        return Route(np.array(points, dtype=float), complete=goal[0] >= 0)


def assert_sure_footed(stage):
    assert np.min([stage.speed(joint) for joint in FEET], axis=0).max() < 0.02
    heights = sole_heights(stage)
    assert heights.min() > -0.012
    assert heights.min(axis=1).max() < 0.01


def nearest_approach(stage, person):
    return min(flat_distance(position, person) for position in stage.positions)


def test_a_steady_walk_has_the_figures_of_a_real_one():
    """The ranges are those of gait laboratories for adults at about 1.2 m/s."""
    stage = Stage(World({"far": (0.0, 0.0, 12.0)}))
    stage.play(Locomotion("far"))
    steady = slice(stage.frame(2), stage.frame(8))
    hip, knee, ankle = (stage.at(joint)[steady] for joint in ("leftUpperLeg", "leftLowerLeg", "leftFoot"))
    bend = degrees_between(knee - hip, ankle - knee)
    hand = (stage.at("rightHand") - stage.at("hips"))[steady]
    passes = np.count_nonzero(np.diff(np.sign(ankle[:, 2] - stage.at("rightFoot")[steady, 2])))
    assert 1.1 < np.ptp(hip[:, 2]) / 6 < 1.25
    assert 95 < passes * 10 < 120
    assert bend.min() < 10
    assert 55 < bend.max() < 72
    assert 0.02 < np.ptp(stage.at("hips")[steady, 1]) < 0.05
    assert 0.03 < np.ptp(stage.at("hips")[steady, 0]) < 0.06
    assert np.corrcoef(hand[:, 2], (knee - hip)[:, 2])[0, 1] > 0.8
    assert np.abs(np.diff(stage.at("head"), 2, axis=0)).max() / TICK**2 < 8


@settings(max_examples=25)
@given(st.floats(-180, 180), st.floats(0.1, 4), st.floats(-180, 180))
def test_he_reaches_any_place_and_facing_without_sliding_or_tripping(direction, distance, facing):
    goal, view = polar(direction, distance, 0.0), polar(facing, 30, 1.5)
    stage = Stage(World({"goal": goal, "view": view}))
    predicted = stage.start(Locomotion("goal", facing="view")).times["end"]
    stage.play()
    assert flat_distance(stage.body.position, goal) < 0.06
    assert abs(wrap_angle(stage.body.yaw - yaw_towards(goal, view))) < math.radians(11)
    assert stage.time == pytest.approx(predicted, abs=1.3)
    assert_sure_footed(stage)
    assert np.linalg.norm(stage.at("leftFoot") - stage.at("rightFoot"), axis=1).min() > 0.09


def test_he_stands_still_when_the_walk_ends():
    stage = Stage(World({"door": (1.0, 0.0, 3.0)}))
    (cue,) = stage.play(Locomotion("door"))
    stage.run(1.0)
    assert all(
        np.ptp(stage.at(joint)[stage.frame(cue.times["end"]) :], axis=0).max() < 1e-6 for joint in FEET
    )


def test_a_walk_to_where_he_stands_ends_at_once():
    stage = Stage(World({"here": (0.0, 0.0, 0.0)}))
    stage.play(Locomotion("here"))
    assert stage.time < 0.1


@pytest.mark.parametrize("ground", [Stairs(), Stairs(0.15, 0.36), Stairs(0.22, 0.27), Slope(0.08, 0.3)])
@pytest.mark.parametrize("up", [True, False])
def test_feet_meet_stairs_and_slopes(ground, up):
    ends = [(0.0, 0.0, 0.6), (0.5, ground.level(7), 7.0)]
    start, goal = ends if up else ends[::-1]
    stage = Stage(World({"goal": goal}, ground=ground), position=start, yaw=0 if up else math.pi)
    stage.play(Locomotion("goal"))
    assert stage.body.position == pytest.approx(goal, abs=0.05)
    assert_sure_footed(stage)


def test_each_tread_gets_one_foot_and_the_feet_take_turns():
    stage = Stage(World({"top": (0.0, 1.8, 6.0)}, ground=Stairs()))
    stage.play(Locomotion("top"))
    left, right = (
        set(np.round((stage.at(toes)[1:, 1][stage.speed(toes) < 1e-6] - 0.02) / 0.18).astype(int)) - {0, 10}
        for toes in ("leftToes", "rightToes")
    )
    assert sorted([left, right], key=len) == [{2, 4, 6, 8}, {1, 3, 5, 7, 9}]


def test_a_corner_is_rounded_within_the_room_that_a_route_leaves():
    stage = Stage(World({"goal": (4.0, 0.0, 4.0)}, ground=Corner()))
    stage.play(Locomotion("goal"))
    x, _, z = np.array(stage.positions).T
    assert np.minimum(np.abs(x), np.abs(z - 4)).max() < 0.3
    assert stage.speed("hips")[stage.frame(1) : stage.frame(stage.time - 1.2)].min() > 0.4


@pytest.mark.parametrize(
    ("options", "speed"),
    [({"speed": 0.6}, 0.6), ({"manner": "RUN"}, 3.0), ({"speed": 2.4}, 2.4), ({"speed": 9}, 4.5)],
)
def test_speed_and_manner_set_the_pace(options, speed):
    stage = Stage(World({"far": (0.0, 0.0, 60.0)}), watch=False)
    stage.start(Locomotion("far", **options))
    stage.run(8)
    assert (stage.positions[-1][2] - stage.positions[stage.frame(3)][2]) / 5 == pytest.approx(speed, rel=0.05)


@pytest.mark.parametrize(("proximity", "distance"), [(None, 1.4), (2.5, 2.5)])
def test_he_stops_short_of_a_person_and_faces_them(proximity, distance):
    stage = Stage(World(others={"ego": (3.0, 0.0, -4.0)}), watch=False)
    stage.play(Locomotion("ego", proximity=proximity))
    assert flat_distance(stage.body.position, (3, 0, -4)) == pytest.approx(distance, abs=0.1)
    assert stage.body.yaw == pytest.approx(math.atan2(3, -4), abs=0.2)


def test_he_follows_someone_who_moves():
    stage = Stage(World(others={"ego": (0.0, 0.0, 4.0)}), watch=False)
    stage.start(Locomotion("ego"))
    while stage.cues:
        stage.world.others["ego"] = (min(stage.time, 8.0), 0.0, 4.0)
        stage.tick()
    assert flat_distance(stage.body.position, (8, 0, 4)) == pytest.approx(1.4, abs=0.35)


def test_he_gives_up_on_someone_who_runs_for_ever():
    stage = Stage(World(others={"ego": (0.0, 0.0, 4.0)}), watch=False)
    stage.start(Locomotion("ego"))
    while stage.cues and stage.time < 100:
        stage.world.others["ego"] = (0.0, 0.0, 4 + 2 * stage.time)
        stage.tick()
    assert not stage.cues


@settings(max_examples=25)
@given(st.floats(-1, 1), st.floats(1, 6.5))
def test_he_walks_round_the_visitor(x, z):
    stage = Stage(World({"goal": (0.0, 0.0, 8.0)}, {"ego": (x, 0.0, z)}), watch=False)
    stage.play(Locomotion("goal"))
    assert stage.body.position == pytest.approx((0, 0, 8), abs=0.06)
    assert nearest_approach(stage, (x, 0, z)) > 0.7
    assert stage.time < 11


def test_two_who_meet_head_on_pass_each_other():
    world = World({"north": (0.0, 0.0, 0.0), "south": (0.0, 0.0, 8.0)})
    stages = {
        "guide": Stage(world, watch=False),
        "smith": Stage(world, name="smith", position=(0.0, 0.0, 8.0), yaw=math.pi, watch=False),
    }
    stages["guide"].start(Locomotion("south"))
    stages["smith"].start(Locomotion("north"))
    for _ in range(12 * 60):
        world.others = {name: stage.body.position for name, stage in stages.items()}
        for stage in stages.values():
            stage.tick()
    guide, smith = (np.array(stage.positions) for stage in stages.values())
    assert np.linalg.norm(guide - smith, axis=1).min() > 0.6
    assert (guide[-1, 2], smith[-1, 2]) == pytest.approx((8, 0), abs=0.06)


def test_he_stops_beside_someone_who_stands_on_the_goal():
    stage = Stage(World({"goal": (0.0, 0.0, 4.0)}, {"ego": (0.1, 0.0, 4.0)}), watch=False)
    stage.play(Locomotion("goal"))
    assert 0.55 < nearest_approach(stage, (0.1, 0, 4)) < 1.1


def test_he_waits_and_then_squeezes_past_where_it_is_narrow():
    stage = Stage(World({"goal": (0.0, 0.0, 7.0)}, {"ego": (0.0, 0.0, 4.0)}, Corridor(0.45)), watch=False)
    stage.play(Locomotion("goal"))
    assert stage.body.position[2] == pytest.approx(7, abs=0.06)
    assert stage.time > 8.5
    assert nearest_approach(stage, (0, 0, 4)) > 0.35


@pytest.mark.parametrize("makes_way", [True, False])
def test_he_waits_while_the_way_is_blocked_but_not_for_ever(makes_way):
    stage = Stage(World({"goal": (0.0, 0.0, 7.0)}, {"ego": (0.0, 0.0, 3.0)}, Corridor(0.1)), watch=False)
    stage.start(Locomotion("goal"))
    stage.run(7)
    assert stage.cues
    if makes_way:
        stage.world.others.clear()
    stage.play()
    assert stage.time < 15
    assert stage.body.position[2] > 6.9 if makes_way else nearest_approach(stage, (0, 0, 3)) > 0.55


def test_an_interrupted_walk_slows_and_stops():
    stage = Stage(World({"far": (0.0, 0.0, 20.0)}))
    stage.start(Locomotion("far"))
    stage.run(3)
    stage.cues.clear()
    stage.run(2.5)
    z = np.array(stage.positions)[:, 2]
    assert 0.3 < z[-1] - z[stage.frame(3)] < 1.4
    assert z[-1] == z[-30]
    assert np.abs(np.diff(z, 2)).max() / TICK**2 < 2.5


def test_one_walk_flows_into_the_next():
    stage = Stage(World({"far": (0.0, 0.0, 20.0), "door": (3.0, 0.0, 9.0)}))
    stage.start(Locomotion("far"))
    stage.run(3)
    stage.cues.clear()
    stage.play(Locomotion("door"))
    way = np.diff(stage.positions[stage.frame(2) : stage.frame(6)], axis=0)
    assert np.linalg.norm(way, axis=1).min() / TICK > 0.9


@pytest.mark.parametrize(
    ("action", "failure", "words"),
    [
        (Locomotion("unicorn"), Failure.NO_SUCH_TARGET, "unicorn"),
        (Locomotion("door", facing="unicorn"), Failure.NO_SUCH_TARGET, "unicorn"),
        (Locomotion("door", manner="CRAWL"), Failure.CANNOT_CREATE_BEHAVIOR, "STRAFE, WALK"),
        (Locomotion("island"), Failure.IMPOSSIBLE_TO_SCHEDULE, "island"),
    ],
)
def test_a_walk_that_cannot_be_made_is_refused(action, failure, words):
    refusal = Stage(World({"door": (2.0, 0.0, 4.0), "island": (-5.0, 0.0, 4.0)}, ground=Corner())).body.plan(
        action
    )
    assert refusal.type == failure
    assert words in refusal.message
