import math
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.nav.yard import OUTLINE, START, box, yard
from vrguide.authoring.floors import find_ground
from vrguide.authoring.placing import EYE_HEIGHT, propose_anywhere, propose_feature, propose_start
from vrguide.nav.baked import bake_ground
from vrguide.space import flat_distance

SLAB = box((-4, -0.2, -3), (4, 0, 3))
WALLS = [box((x, 0, -3), (x + 0.2, 3, 3)) for x in (-4, 3.8)] + [
    box((-4, 0, z), (4, 3, z + 0.2)) for z in (-3, 2.8)
]
WIDE_ROOF = box((-6, 3, -5), (6, 3.2, 5))


@pytest.fixture(scope="module")
def ground():
    return bake_ground(yard(), OUTLINE, START, "yard")


def corners(*parts):
    return np.concatenate([part.positions[part.triangles] for part in parts])


def sees(ground, feet, thing):
    hit = ground.ray((feet[0], feet[1] + EYE_HEIGHT, feet[2]), thing)
    return hit is None or math.dist(hit, thing) < 0.1


def assert_reachable_and_apart(ground, features):
    stands = [point for feature in features for point in feature.stands().values()]
    assert np.isfinite(ground.distances(START, stands)).all()
    assert all(ground.nearest(point, 0.1) for point in stands)
    for a, b in combinations([feature.activations[0] for feature in features], 2):
        assert (
            abs(a.position[1] - b.position[1]) > 2
            or flat_distance(a.position, b.position) >= a.inner + b.inner
        )
    assert not any(feature.holds(START, active=False) for feature in features)
    assert all(feature.holds(feature.guide_points[0], active=True) for feature in features)


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(st.floats(-11, 6), st.floats(0.2, 2.5), st.floats(-11, -1.1) | st.floats(1.1, 11)),
        max_size=5,
    )
)
def test_any_things_get_stands_that_can_be_reached_and_see_them(ground, locations):
    features = []
    for number, location in enumerate(locations):
        features.append(propose_feature(ground, f"f{number}", location, features, START))
    assert_reachable_and_apart(ground, features)
    for feature in features:
        listener, guide = feature.activations[0].position, feature.guide_points[0]
        assert sees(ground, listener, feature.locations[0])
        assert 1.2 < math.dist(listener, guide) < 3.2


def test_a_picture_on_a_wall_is_seen_from_in_front_with_the_guide_to_one_side(ground):
    feature = propose_feature(ground, "picture", (-6, 1.6, -1), [], START)
    (x, y, z), guide = feature.activations[0].position, feature.guide_points[0]
    assert (x, y, z) == pytest.approx((-6, 0, -3.7), abs=0.4)
    assert abs(guide[0] - x) > 0.8


def test_thirty_features_with_no_place_all_find_room(ground):
    features = []
    for number in range(30):
        features.append(propose_anywhere(ground, f"f{number}", features, START))
    assert_reachable_and_apart(ground, features)


def test_visitor_and_guide_start_face_to_face_in_sight_of_the_first_thing(ground):
    visitor, guide = propose_start(ground, [(-6, 1, -8)])
    assert sees(ground, visitor.position, (-6, 1, -8))
    for one, other in (visitor, guide), (guide, visitor):
        ahead = np.array([math.sin(one.yaw), 0, math.cos(one.yaw)])
        assert np.add(one.position, 2.1 * ahead) == pytest.approx(other.position, abs=0.4)


@pytest.mark.parametrize(
    ("parts", "locations", "height"),
    [
        pytest.param([SLAB, *WALLS, WIDE_ROOF], [], 0, id="a room under a wider roof"),
        pytest.param([SLAB, *WALLS, WIDE_ROOF], [(0, 2.6, 2.7)], 0, id="with a picture high on its wall"),
        pytest.param([box((-4, 0, -3), (4, 3, 3))], [], 0, id="a room that is one box"),
        pytest.param(
            [box((-9, -4, -9), (9, 0, 9)), box((0, 0, 0), (2, 5, 2))], [], 0, id="on a thick plinth"
        ),
        pytest.param([SLAB, box((20, 6, 0), (50, 7, 30))], [(0, 1, 0)], 0, id="beside larger ground"),
        pytest.param([SLAB, box((20, 6, 0), (50, 7, 30))], [], 7, id="the larger, with nothing to go by"),
        pytest.param([SLAB, box((9e3, 0, 9e3), (9001, 1, 9001))], [(0, math.nan, 0)], 0, id="a stray piece"),
    ],
)
def test_the_floor_is_found(parts, locations, height):
    assert find_ground(corners(*parts), locations)[0][1] == pytest.approx(height, abs=0.05)


def test_a_vase_has_no_ground():
    assert find_ground(corners(box((0, 0, 0), (0.4, 1, 0.4))), []) is None
