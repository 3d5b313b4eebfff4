"""Sverresborg's own cliff, walls and well."""

import math

import numpy as np
import pytest

from vrguide.app.loading import choose
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.visit.sights import Sights
from vrguide.visit.teleport import throw

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def venue():
    return choose(None, None, None).load().venue


def eyes_at(feature):
    x, y, z = feature.activations[0].position
    return x, y + 1.6, z


def test_from_each_stop_she_can_point_at_its_subject_though_unseen_guards_stand_round_it(venue):
    sights = Sights(venue.site, venue.ground)
    for feature in venue.site.features.values():
        eyes = eyes_at(feature)
        assert sights.along(eyes, tuple(np.subtract(feature.locations[0], eyes)))[0] == feature.id


def test_no_teleport_from_any_stop_ends_on_the_cliff_or_where_nobody_could_walk(venue):
    chance, landings, refused = np.random.default_rng(0), [], 0
    for feature in venue.site.features.values():
        for yaw, pitch in chance.uniform((0, -1), (math.tau, 1.4), (150, 2)).tolist():
            eyes = eyes_at(feature)
            aim, landing = throw(venue.ground, eyes, Pose(eyes, yaw_pitch_rotation(yaw, pitch)), ())
            landings += [landing] if landing else []
            refused += not aim.allowed and aim.arc[-1][1] < -3
    assert (len(landings) > 500, refused > 30) == (True, True)
    assert all(area.distance(feet) > 0 for feet in landings for area in venue.site.keep_outs)
    assert np.isfinite(venue.ground.distances(venue.site.visitor.position, landings)).all()
