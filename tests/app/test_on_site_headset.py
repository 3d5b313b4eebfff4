"""`vrguide run --mode ar --headset`, and the anchor that holds the headset's stage in the site."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.app.test_run_on_site import GEOREFERENCE, GREEN, Receiver, shows_the_camera
from tests.site.samples import yard_site
from tests.support.monado import objections
from tests.support.stream import Stream
from tests.support.visits import RUN, LiveVisit
from tests.support.waiting import wait_until
from vrguide.app.onsite.anchor import Anchor
from vrguide.sensing import Estimate
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation

HEAD = Pose((0.4, 1.7, -0.2), yaw_pitch_rotation(1.0, -0.3))


def estimate(x=10.0, z=20.0, yaw=0.0, *, metres=4.0, degrees=10.0, source="sensors", y=31.45):
    return Estimate(Pose((x, y, z), yaw_pitch_rotation(yaw)), metres, math.radians(degrees), source)


def bearing(pose):
    return math.atan2(-pose.looking[0], -pose.looking[2])


@given(st.floats(-3.1, 3.1), st.floats(-500, 500))
def test_she_starts_where_the_locator_says_at_her_own_height_and_the_stage_stays_level(yaw, x):
    stage = Anchor(estimate(x, yaw=yaw), HEAD).site_from_stage
    assert (stage @ HEAD).position == pytest.approx((x, 31.7, 20))
    assert bearing(stage @ HEAD) == pytest.approx(yaw, abs=1e-9)
    assert stage.matrix()[:3, 1] == pytest.approx((0, 1, 0))


def test_the_world_stands_still_while_the_sensors_wander_within_their_accuracy():
    anchor, random = Anchor(estimate(), HEAD), np.random.default_rng(0)
    before = anchor.site_from_stage.matrix()
    for x, z, yaw in random.uniform(-1, 1, (300, 3)) * (1.4, 1.4, 0.08):
        anchor.correct(estimate(10 + x, 20 + z, yaw), HEAD, 0.1)
    assert anchor.site_from_stage.matrix() == pytest.approx(before)


def test_with_no_sensors_she_walks_on_from_the_start_by_the_headset_alone():
    lost = estimate(metres=200, degrees=360, source="none")
    anchor, uphill = Anchor(lost, HEAD), Pose((20.0, 6.0, 5.0), yaw_pitch_rotation(-2.0))
    before = anchor.site_from_stage.matrix()
    anchor.correct(lost, uphill, 1.0)
    assert anchor.site_from_stage.matrix() == pytest.approx(before)


def test_a_small_error_creeps_away_and_a_large_one_is_put_right_at_once():
    anchor = Anchor(estimate(), HEAD)
    sure = {"metres": 0.1, "degrees": 1, "source": "marker", "y": 31.5}
    heads = []
    for _ in range(150):
        anchor.correct(estimate(11, yaw=0.1, **sure), HEAD, 0.1)
        heads.append(anchor.site_from_stage @ HEAD)
    assert max(map(flat_distance, [h.position for h in heads], [h.position for h in heads[1:]])) < 0.0101
    assert np.diff([bearing(head) for head in heads]).max() < math.radians(0.101)
    assert heads[-1].position == pytest.approx((11, 31.5, 20), abs=0.051)
    assert bearing(heads[-1]) == pytest.approx(0.1, abs=0.01)

    anchor.correct(estimate(30, yaw=-3.1, **sure), HEAD, 0.01)
    assert (anchor.site_from_stage @ HEAD).position == pytest.approx((30, 31.5, 20))
    assert bearing(anchor.site_from_stage @ HEAD) == pytest.approx(-3.1)


def test_recentring_the_headset_does_not_move_her():
    anchor, recentred = Anchor(estimate(yaw=2), HEAD), Pose((0.0, 1.6, 0.0), yaw_pitch_rotation(0, -0.3))
    before = anchor.site_from_stage @ HEAD
    anchor.keep(before, recentred)
    assert (anchor.site_from_stage @ recentred).matrix() == pytest.approx(before.matrix())


@pytest.mark.slow
def test_on_monado_the_tour_is_drawn_over_the_camera_where_the_gps_puts_her(monado, tmp_path):
    def both_show_scene_and_camera():
        return all(shows_the_camera(eye) and (eye[..., 0] > 90).mean() > 0.005 for eye in monado.eyes())

    site = yard_site(tmp_path, GEOREFERENCE)
    monado.move_head(Pose((0.0, 1.7, 0.0)))
    with Stream(lambda: GREEN.astype(np.uint8), 10) as camera, Receiver(tmp_path / "gps") as gps:
        devices = ["--camera", camera.url, "--gps", gps.path, "--compass", gps.path]
        command = monado.client(*RUN, site, "--mode", "ar", "--headset", *devices, "--detail", "low")
        with LiveVisit(command, monado.env, tmp_path) as visit:
            ego = visit.ego_once(
                lambda ego: ego.looking[0] > 0.99 and flat_distance(ego.position, (3, 0, 8)) < 1.5,
                "her to stand at the pump and face east",
            )
            assert ego.position[1] == pytest.approx(1.7, abs=0.2)
            wait_until(both_show_scene_and_camera, "the scene over the camera's picture")
            monado.move_head(Pose((0.0, 1.7, -0.5)))
            visit.ego_once(lambda later: later.position[0] - ego.position[0] > 0.4, "a step to the east")
            monado.screen.xdotool("windowfocus", monado.screen.window("vrguide"), "key", "Escape")
            assert visit.finish() == 0
    assert not objections(visit)
