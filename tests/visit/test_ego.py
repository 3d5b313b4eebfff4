import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.nav.yard import OUTLINE, START, WALK, box, yard
from vrguide.frame import Intents
from vrguide.nav.baked import bake_ground
from vrguide.site.site import Placement
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation
from vrguide.visit.ego import Ego

NORTH = math.pi


@pytest.fixture(scope="module")
def ground():
    return bake_ground(yard(), OUTLINE, START, "yard")


def head(x=0.0, z=0.0, yaw=0.0, pitch=0.0):
    return Pose((x, 1.6, z), yaw_pitch_rotation(yaw, pitch))


def ego_at(ground, x, z, stage_from_head=None):
    ego = Ego(Placement((x, 0, z), NORTH), ground)
    ego.track(stage_from_head or head(), Intents())
    return ego


def test_she_begins_at_the_start_wherever_she_stands_and_faces_in_the_room(ground):
    ego = ego_at(ground, -5, 6, head(1.5, -2, yaw=2))
    assert (*ego.head.position, *ego.head.looking) == pytest.approx((-5, 1.6, 6, 0, 0, -1), abs=1e-4)


@given(yaw=st.floats(-4, 4), pitch=st.floats(-math.pi / 2, math.pi / 2))
def test_ahead_is_where_she_looks_even_straight_down(ground, yaw, pitch):
    ego = ego_at(ground, -5, 6)
    ego.track(head(yaw=yaw, pitch=pitch), Intents())
    ego.walk((0, 1), 1.0, [])
    assert ego.feet == pytest.approx((-5 - math.sin(yaw), 0, 6 - math.cos(yaw)), abs=1e-3)


def test_a_snap_turn_pivots_on_her_head(ground):
    ego = ego_at(ground, -5, 6)
    ego.track(head(1, 0), Intents(turn=math.pi / 2))
    assert (*ego.head.position, *ego.head.looking) == pytest.approx((-4, 1.6, 6, -1, 0, 0), abs=1e-4)


def test_walking_in_the_room_does_not_take_her_through_a_wall(ground):
    ego = ego_at(ground, -5, 3)
    for step in range(100):
        ego.track(head(z=-step / 20), Intents())
    assert (1 < ego.feet[2] < 1.5, ego.fade) == (True, 1)


def test_she_cannot_walk_through_a_character(ground):
    ego = ego_at(ground, -5, 8)
    for _ in range(200):
        ego.walk((0, 1.5), 1 / 60, [(-5, 0, 6)])
    assert ego.feet[2] > 6.5


def test_a_teleport_lands_where_its_arc_does(ground):
    ego = ego_at(ground, -5, 10)
    ego.track(head(), Intents(aim=Pose((0, 1.2, 0)), teleport=True))
    assert ego.head.position == pytest.approx((-5, 1.6, 10 - 9 * math.sqrt(2 * 1.2 / 9.8)), abs=0.05)
    assert ego.fade == 1


@pytest.mark.parametrize(
    ("z", "pointer"), [(10, Pose((0, 1.2, 0), yaw_pitch_rotation(math.pi))), (2, Pose((0, 1.5, -3.2)))]
)
def test_no_teleport_leads_over_the_edge_or_through_a_wall(ground, z, pointer):
    ego = ego_at(ground, -5, z)
    ego.track(head(), Intents(aim=pointer, teleport=True))
    assert (ego.aim.allowed, ego.feet[2]) == (False, z)


def teleported(ego, pointer, **more):
    ego.track(head(), Intents(aim=pointer, teleport=True), **more)
    return ego.feet


@given(x=st.floats(-11, 6), z=st.floats(1.5, 11), yaw=st.floats(-4, 4), pitch=st.floats(-1.5, 1.5))
def test_any_teleport_ends_on_open_ground_and_never_in_the_wall_or_over_the_drop(ground, x, z, yaw, pitch):
    east, up, south = teleported(ego_at(ground, x, z), Pose((0.2, 1.2, -0.3), yaw_pitch_rotation(yaw, pitch)))
    assert max(abs(east), abs(south)) < 11.85
    assert abs(south) > 1.15 or abs(east) < 0.85 or up == pytest.approx(WALK, abs=0.2)


def test_she_is_not_lobbed_over_a_wall_to_where_she_cannot_see(ground):
    ego = ego_at(ground, -5, 3)
    assert teleported(ego, Pose((0, 1.5, 0), yaw_pitch_rotation(0, 1.2))) == pytest.approx(
        (-5, 0, 3), abs=1e-4
    )
    assert (ego.aim.allowed, ego.aim.arc[-1][2] < -1.5, abs(ego.aim.arc[-1][1]) < 0.01) == (False, True, True)


def test_an_arc_that_meets_a_low_fence_does_not_land_behind_it():
    fenced = bake_ground(yard(box((-8, 0, 5), (-2, 1, 5.02))), OUTLINE, START, "yard")
    for pitch in range(-30, 0):
        ego, pointer = ego_at(fenced, -5, 7), Pose((0, 1.2, 0), yaw_pitch_rotation(0, math.radians(pitch)))
        assert teleported(ego, pointer)[2] > 5


def test_she_lands_a_step_short_of_someone_and_the_arc_shows_where(ground):
    pointer = Pose((0, 1.2, 0))
    there = teleported(ego_at(ground, -5, 10), pointer)
    ego = ego_at(ground, -5, 10)
    ego.track(head(), Intents(aim=pointer), people=[there])
    shown = tuple(ego.aim.arc[-1])
    assert teleported(ego, pointer, people=[there]) == shown
    assert (flat_distance(shown, there), shown[2] > there[2]) == (pytest.approx(1), True)
