"""Faults that users of other systems have reported, where no one part's test covers the whole case."""

import math

import numpy as np
import pytest

from tests.calibration.courtyard import fix, locator
from tests.minds.test_guide import Diary
from tests.site.samples import yard_site
from vrguide.app.loading import choose
from vrguide.frame import FrameInput
from vrguide.optics import Lens
from vrguide.sensing import Capture
from vrguide.site.survey import Georeference
from vrguide.space import Pose
from vrguide.visit.visit import Visit
from vrguide_calibration.geodesy import SiteGeodesy


def test_while_she_stands_two_minutes_with_noise_and_a_jump_the_story_starts_once_and_he_stays(
    tmp_path, espeak
):
    """AR.js 490: what was placed drifts along with the GPS."""
    long_story = (
        "It froze in 1183." + " The water was cold, and the handle was heavy, all through the winter." * 32
    )
    folder = yard_site(
        tmp_path,
        ("site.toml", "[-10, 0, 10]", "[3, 0, 8]"),
        ("site.toml", "[-7.5, 0, 9.5]", "[4.5, 0, 9.5]"),
        ("texts.csv", "It froze in 1183.", long_story),
    )
    diary, located = Diary(), locator()
    visit = Visit(choose(str(folder), None, None, on_site=True).load().venue, "en", "full", 0, [diary])
    errors = np.random.default_rng(3).normal(0, 4 / math.sqrt(2), (120, 2))
    errors[60] += (40, 0)
    places = []
    for second, (x, z) in enumerate((errors + np.array([3, 8])).tolist()):
        estimate = located.update(Capture(second, None, (fix(second, x, z, 0.1),)))
        head, accuracy = Pose(estimate.site_from_camera.position), estimate.position_accuracy
        frame = FrameInput(second, head, utterances=espeak.collect(wait=True), accuracy=accuracy)
        espeak.request(visit.advance(frame, posed=False).wanted)
        places.append(visit.troupe.bodies["guide"].position)
    espeak.collect(wait=True)
    assert diary.news == ["featureStart pump"]
    assert max(math.dist(place, places[20]) for place in places[20:]) < 0.05


def test_distances_far_north_are_true_so_a_tower_has_its_height():
    """AR.js 401: things appear too low. Mercator would make these 100 m into 224."""
    geodesy = SiteGeodesy(Georeference(10.357, 63.4195), "the test")
    assert geodesy.to_site(63.4204, 10.357) == pytest.approx((0, -100.3), abs=0.05)
    x, z = geodesy.to_site(63.4195 + 0.0009 * 40 / 100.3, 10.357)
    lens = Lens.usual((1280, 720))
    (_, foot), (_, top) = lens.project([[x, 0, z], [x, 10, z]])
    assert math.degrees(math.atan((foot - top) / lens.fy)) == pytest.approx(14.0, abs=0.1)
