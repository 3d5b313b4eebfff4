import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.nav.yard import OUTLINE, RISER, START, TREAD, WALK, box, yard
from vrguide.assets.model import Material
from vrguide.errors import InputError
from vrguide.nav.baked import bake_ground
from vrguide.space import flat_distance, yaw_pitch_rotation

ON_THE_WALL = (-6.0, WALK, 0.0)


@pytest.fixture(scope="module")
def ground():
    return bake_ground(yard(), OUTLINE, START, "yard")


def walk(ground, route):
    feet = tuple(route.points[0])
    for x, _, z in route.points[1:]:
        feet = ground.slide(feet, x - feet[0], z - feet[2])
    return feet


def in_masonry(feet):
    x, y, z = feet
    return abs(z) < 1.15 and abs(x) > 0.85 and y < 2


def test_a_route_to_the_far_side_goes_through_the_gate(ground):
    route = ground.route((-6, 0, 5), (-6, 0, -5))
    crossings = [
        a[0] + (b[0] - a[0]) * a[2] / (a[2] - b[2]) for a, b in pairwise(route.points) if a[2] > 0 >= b[2]
    ]
    assert route.complete
    assert [abs(x) < 0.6 for x in crossings] == [True]
    assert route.length == pytest.approx(2 * math.hypot(5.5, 4) + 2, rel=0.12)


def test_from_under_the_gate_to_above_it_takes_the_stairs(ground):
    route = ground.route((0, 0, 0), (0, WALK, 0))
    assert route.complete
    assert route.points[:, 0].max() > 7.3
    assert walk(ground, route) == pytest.approx((0, WALK, 0), abs=0.05)


def test_open_ground_is_crossed_in_one_straight_leg(ground):
    assert ground.route((-9, 0, 4), (3.3, 0, 9.1)).points == pytest.approx(
        np.array([(-9, 0, 4), (3.3, 0, 9.1)]), abs=1e-4
    )


def test_a_step_free_route_to_the_wall_walk_says_that_it_is_partial(ground):
    route = ground.route(START, ON_THE_WALL, step_free=True)
    assert not route.complete
    assert route.points[:, 1].max() < 0.05
    assert np.isinf(ground.distances(START, [ON_THE_WALL, (0, 0, -5)], step_free=True)).tolist() == [
        True,
        False,
    ]


def test_a_goal_beyond_the_edge_gives_a_partial_route(ground):
    route = ground.route(START, (0, 0, 40))
    assert not route.complete
    assert route.points[-1, 2] == pytest.approx(11.6, abs=0.3)


@pytest.mark.parametrize("step", [0, 5, 17])
def test_each_tread_has_its_own_height(ground, step):
    top = WALK - step * RISER
    assert ground.height((8, top + 0.2, 1 + (step + 0.5) * TREAD)) == pytest.approx(top, abs=1e-4)


def test_one_great_leap_does_not_pass_through_the_wall(ground):
    assert ground.slide((-5, 0, 5), 0, -30)[2] == pytest.approx(1.3, abs=0.15)


@given(degrees=st.sampled_from([0, 7, 22, 45, 61]), approach=st.floats(0.2, 0.9))
def test_a_walker_slides_along_a_wall_at_any_angle(degrees, approach):
    turn = math.radians(degrees)
    model = yard()
    model = replace(model, nodes=(replace(model.nodes[0], rotation=yaw_pitch_rotation(turn)),))
    along, outwards = np.array([math.cos(turn), -math.sin(turn)]), np.array([math.sin(turn), math.cos(turn)])
    x, z = -10 * along + 1.5 * outwards
    ground = bake_ground(model, OUTLINE, (0, 0, 6), "yard")
    feet = (x, 0, z)
    for _ in range(200):
        feet = ground.slide(feet, *(0.025 * (math.cos(approach) * along - math.sin(approach) * outwards)))
    assert (np.array(feet[::2]) - (x, z)) @ along > 0.8 * 5 * math.cos(approach)
    assert np.array(feet[::2]) @ outwards > 1.15


moves = st.lists(st.tuples(st.floats(-6, 6), st.floats(-6, 6)), max_size=25)


@given(start=st.sampled_from([START, ON_THE_WALL, (8, 1.53, 4.2), (0, 0, 0)]), moves=moves)
def test_nobody_falls_off_or_passes_through(ground, start, moves):
    feet = start
    for east, south in moves:
        for _ in range(10):
            before, feet = feet, ground.slide(feet, east / 10, south / 10)
            assert abs(feet[1] - before[1]) <= RISER * (1 + flat_distance(before, feet) / TREAD) + 1e-3
            assert max(abs(feet[0]), abs(feet[2])) < 12
            assert not in_masonry(feet)


places = st.tuples(st.floats(-11, 11), st.sampled_from([0, WALK]), st.floats(-11, 11))


@given(start=places, goal=places)
def test_every_route_can_be_walked(ground, start, goal):
    start, goal = ground.nearest(start, 10), ground.nearest(goal, 10)
    route = ground.route(start, goal)
    assert route.complete
    assert math.dist(walk(ground, route), goal) < 0.35


def test_grass_cards_do_not_block_but_a_fence_does():
    grass = box((-12, 0, 4), (0, 0.6, 4.02), Material(alpha_mode="MASK"))
    ground = bake_ground(yard(grass, box((0, 0, 4), (6, 1, 4.02))), OUTLINE, START, "yard")
    assert ground.slide((-3, 0, 6), 0, -3)[2] == pytest.approx(3)
    assert ground.slide((3, 0, 6), 0, -3)[2] > 4.2


def test_the_boundary_holds_walkers_in():
    ground = bake_ground(yard(), ((-5, 3), (5, 3), (0, 11)), (0, 0, 6), "yard")
    assert ground.slide((0, 0, 6), 0, -5)[2] > 3


@pytest.mark.parametrize(
    ("outline", "start", "cause"),
    [(OUTLINE, (0, 9, 8), "no ground to stand on"), (((0, 0), (9e4, 0), (0, 9e4)), START, "larger than")],
)
def test_ground_that_cannot_be_baked_says_why(outline, start, cause):
    with pytest.raises(InputError, match=cause):
        bake_ground(yard(), outline, start, "site.toml")


@pytest.mark.parametrize("step_free", [False, True])
def test_a_steered_search_finds_what_a_search_of_everything_does(ground, step_free):
    points = ground.grid.points[ground.grid.clearance > 0.5]
    start, *goals = map(tuple, np.random.default_rng(3).choice(points, 40).tolist())
    costs = ground.distances(start, goals, step_free=step_free)
    assert np.isinf(costs).any() == step_free
    for goal, cost in zip(goals, costs, strict=True):
        route = ground.route(start, goal, step_free=step_free)
        assert route.complete == math.isfinite(cost)
        assert route.length <= cost * 1.15  # a cost is taken on the map, and stairs are longer than that
        if not step_free:
            assert ground.distance(start, goal, 15) == pytest.approx(min(cost, 15), rel=0.03)
