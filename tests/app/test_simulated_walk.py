"""A simulated walk in the sample site, with 4 m of GPS noise, a compass 10 degrees off and changed light."""

import numpy as np
import pytest

from tests.app import overlay
from vrguide.app.loading import choose
from vrguide.app.simulated.walk import SimulatedWalk
from vrguide.sensing import Fix
from vrguide.visit.visit import Visit
from vrguide_devices.offscreen import Offscreen

pytestmark = pytest.mark.slow
SECONDS = 45


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    with pytest.MonkeyPatch.context() as settings:
        settings.setenv("VRGUIDE_VOICE", "espeak")
        settings.setenv("VRGUIDE_CONFIG", str(tmp_path_factory.mktemp("config")))
        return overlay.walk(SECONDS)


def test_once_locked_on_the_overlay_is_within_half_a_degree(walked):
    figures = overlay.figures(walked[0])
    assert figures["first_lock_s"] < 5
    assert figures["overlay_deg_at_20_m"]["p95"] < 0.5, figures


def test_the_true_error_is_inside_the_shown_accuracy_nine_times_in_ten(walked):
    figures = overlay.figures(walked[0])
    assert figures["inside_shown_accuracy"] >= 0.9, figures
    assert figures["shown_position_m"]["median"] < 1, figures  # or vagueness would pass for honesty


def test_the_measured_pose_drives_the_tour(walked):
    samples, visit = walked
    assert overlay.figures(samples)["walked_m"] >= 20  # rounded to whole metres
    assert "gate" in visit.guide.heard


def test_equal_seeds_give_equal_pictures_and_readings():
    programme = choose(None, None, None, on_site=True)
    premises = programme.load()

    def captures(seed):
        visit, venue = Visit(premises.venue, "en", programme.tour, 0), premises.venue
        with SimulatedWalk(premises.present, venue.site, visit, venue.ground, seed, paced=False) as walk:
            return [walk.poll() for _ in range(3)]

    with Offscreen(8, 8):
        first, again, other = captures(1), captures(1), captures(2)
    assert [capture.picture.time for capture in first] == [0, 0.1, 0.2]
    assert isinstance(first[0].readings[0], Fix)
    assert [capture.readings for capture in first] == [capture.readings for capture in again]
    assert np.array_equal(first[-1].picture.pixels, again[-1].picture.pixels)
    assert first[0].readings != other[0].readings
