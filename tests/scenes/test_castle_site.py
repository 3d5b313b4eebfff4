"""The built castle and the tour that is laid out in it."""

import math
from collections import defaultdict
from itertools import combinations, pairwise

import numpy as np
import pytest

from vrguide.assets.gltf_reader import parse_model
from vrguide.nav.baked import bake_ground
from vrguide.site.reader import read_site
from vrguide.space import flat_distance, unit, wrap_angle, yaw_towards
from vrguide_scenes.bundled import model_bytes, site_folders
from vrguide_scenes.castle.outlines import resample
from vrguide_scenes.castle.shading import Obstacles

SITE = read_site(site_folders()["sverresborg"])[0]
FEATURES = list(SITE.features.values())
EYES = np.array((0, 1.6, 0))
each_feature = pytest.mark.parametrize("feature", FEATURES, ids=list(SITE.features))


@pytest.fixture(scope="module")
def model():
    return parse_model(model_bytes("sverresborg"), "sverresborg", site_folders()["sverresborg"])


@pytest.fixture(scope="module")
def ground(model):
    return bake_ground(model, SITE.outline(), SITE.visitor.position, "sverresborg")


def triangles(model, wanted):
    """(T, 3, 3) corners of the primitives for which `wanted(node, material)` holds."""
    return np.concatenate(
        [
            (primitive.positions + node.translation)[primitive.triangles]
            for node in model.nodes
            if node.mesh is not None
            for primitive in model.meshes[node.mesh].primitives
            if wanted(node, primitive.material)
        ]
    )


@pytest.fixture(scope="module")
def opaque(model):
    return Obstacles(
        triangles(model, lambda node, material: node.visible and material.alpha_mode == "OPAQUE")
    )


def walk(ground, start, goal):
    return resample(ground.route(start, goal).points, 0.25)


def test_he_says_that_1190_is_his_own_time_since_the_same_words_serve_among_the_ruins():
    texts = [text.body for text in SITE.texts.values()] + [each.answer for each in SITE.questions.entries]
    dated = [sentence for text in texts for sentence in text.split(". ") if "1190" in sentence]
    assert dated
    for sentence in dated:
        assert any(words in sentence for words in ("my day", "For me", "min tid", "For meg"))


@each_feature
def test_the_guide_and_his_subject_are_in_one_picture(feature):
    visitor, guide = feature.activations[0].position, feature.guide_points[0]
    aside = wrap_angle(yaw_towards(visitor, guide) - yaw_towards(visitor, feature.locations[0]))
    assert 2 <= flat_distance(visitor, guide) <= 2.8
    # Any nearer her line of sight, and his body would hide the arm that points.
    assert 30 <= abs(math.degrees(aside)) <= 42


def test_no_two_stories_start_in_the_same_place():
    for first, second in combinations([zone for feature in FEATURES for zone in feature.activations], 2):
        assert flat_distance(first.position, second.position) > first.inner + second.inner


@pytest.mark.slow
@each_feature
def test_every_stop_is_on_ground_that_can_be_reached(feature, ground):
    step_free = feature.id in SITE.tours["step-free"].features
    for point in feature.activations[0].position, feature.guide_points[0]:
        assert ground.nearest(point) == pytest.approx(point, abs=0.05)
        assert ground.route(SITE.visitor.position, point).complete
        assert ground.route(SITE.visitor.position, point, step_free=True).complete == step_free


@pytest.mark.slow
@pytest.mark.parametrize("tour", list(SITE.tours))
def test_the_way_to_the_next_stop_crosses_no_other(tour, ground):
    for last, following in pairwise(SITE.features[name] for name in SITE.tours[tour].features):
        way = walk(ground, last.activations[0].position, following.activations[0].position)
        for other in FEATURES:
            if other not in (last, following):
                assert not any(other.holds(feet, active=False) for feet in way), (following.id, other.id)


@pytest.mark.slow
def test_feet_meet_the_floor_that_is_seen_all_along_the_tour(ground, opaque):
    stops = [SITE.visitor.position, *(feature.guide_points[0] for feature in FEATURES)]
    feet = np.concatenate([walk(ground, start, goal) for start, goal in pairwise(stops)])
    feet[:, 1] = [ground.height(tuple(point)) for point in feet]
    gaps = opaque.distances(feet + EYES, np.tile(-unit(EYES), (len(feet), 1)), 3) - EYES[1]
    # The rest are the noses of steps, and pebbles.
    assert np.mean(np.abs(gaps) <= 0.02) > 0.97
    assert np.abs(gaps).max() < 0.2


@pytest.mark.slow
@each_feature
def test_nothing_stands_between_the_visitor_and_the_subject(feature, opaque):
    eye = feature.activations[0].position + EYES
    sight = feature.locations[0] - eye
    distance = np.linalg.norm(sight)
    assert opaque.distances(eye[None], unit(sight)[None], distance)[0] > 0.8 * distance


@pytest.mark.slow
def test_the_sun_is_on_the_guides_face_at_every_stop_outdoors(model):
    shadows = Obstacles(triangles(model, lambda node, material: node.visible and material.casts_shadow))
    sun = unit(SITE.sky.sun)
    for feature in FEATURES:
        guide = np.array(feature.guide_points[0])
        sunlit = shadows.distances((guide + EYES)[None], sun[None], 200)[0] == 200
        assert sunlit == (feature.id != "hall"), feature.id
        if sunlit:
            assert unit(feature.activations[0].position - guide) @ sun > 0.3, feature.id


@pytest.mark.slow
def test_nobody_gets_into_the_well_or_the_fires(ground):
    for place in (
        SITE.features["well"].locations[0],
        SITE.features["hall"].locations[1],
        SITE.features["smithy"].locations[1],
    ):
        assert flat_distance(ground.nearest((place[0], 0, place[2]), within=5), place) > 0.8


@pytest.mark.slow
def test_what_has_a_far_version_is_drawn_exactly_once_at_every_distance(model):
    ranges = defaultdict(list)
    for node in model.nodes:
        if " near " in node.name or " far " in node.name:
            ranges[node.name.split()[0], node.translation].append(node.draw_range)
    assert ranges
    for near, far in map(sorted, ranges.values()):
        assert (near[0], near[1]) == (0, far[0])


@pytest.mark.slow
def test_the_model_keeps_to_its_budgets(model):
    assert len(triangles(model, lambda node, _: node.visible)) < 400_000
    assert len(triangles(model, lambda node, _: node.solid)) < 120_000
    assert len({primitive.material for mesh in model.meshes for primitive in mesh.primitives}) <= 40
