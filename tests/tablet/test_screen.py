import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from tests.assets.shapes import floor, model_of, quad
from tests.tablet.hill import ESTIMATE, GOOD, POOR, SITE, Hand, middle, with_texts
from vrguide.space import Pose, look_at, yaw_pitch_rotation
from vrguide.tablet import ink
from vrguide.tablet.labels import Labels
from vrguide.tablet.layout import layout_for
from vrguide.tablet.plan import Plan

SCREENS = [(1280, 720), (1024, 768), (2736, 1824), (800, 1280), (768, 1024), (700, 700)]


def on_the_map(status):
    hand = Hand(status)
    hand.tap(middle(hand.layout.map))
    return hand


@pytest.mark.parametrize("size", SCREENS)
@pytest.mark.parametrize("full_map", [False, True])
def test_controls_are_large_apart_and_clear_of_the_captions(size, full_map):
    layout = layout_for(size, full_map=full_map)
    boxes = [layout.accuracy, *layout.buttons, layout.map, *([] if full_map else [layout.slider])]
    for box in boxes:
        assert min(box.size) > 0.09 * min(size)  # 12 mm on a 10-inch tablet
        assert 0 <= box.left <= size[0] - box.width
        assert box.bottom < size[1] - 0.2 * min(size)
    for a, b in itertools.combinations(boxes, 2):
        assert (
            a.bottom <= b.top or b.bottom <= a.top or a.left + a.width <= b.left or b.left + b.width <= a.left
        )


@pytest.mark.parametrize(
    ("metres", "degrees", "source", "shown"),
    [
        (0.31, 0.41, "marker", ("Within 0.4 m and 0.5°", "Locked on by a marker")),
        (0.0, 1.0, "tap", ("Within 0.1 m and 1°", "Locked on by your tap")),
        (7.2, 20.1, "sensors", ("Within 8 m and 21°", "GPS and compass only")),
        (7.0, math.inf, "sensors", ("Within 7 m, no direction", "GPS and compass only")),
        (math.inf, 1.0, "sensors", ("Position unknown", "Waiting for GPS or a lock")),
        (1.0, 1.0, "none", ("Position unknown", "Waiting for GPS or a lock")),
    ],
)
def test_accuracy_is_never_rounded_in_our_favour(metres, degrees, source, shown):
    estimate = replace(
        ESTIMATE, position_accuracy=metres, heading_accuracy=math.radians(degrees), source=source
    )
    assert Labels(SITE, "en").accuracy(estimate) == shown
    assert on_the_map(replace(GOOD, estimate=estimate)).sprites


def test_a_site_replaces_labels_and_is_told_of_a_misspelt_one():
    rows = {"ui.within": "{metres} m {oops", "ui.landmark.gate": "porten", "ui.cancle": "Stopp"}
    labels = Labels(with_texts("nb", **rows), "nb")
    assert labels.accuracy(ESTIMATE)[0] == "0.3 m {oops"
    assert (labels.landmark("gate"), labels.landmark("tower"), labels("cancel")) == (
        "porten",
        "Tower",
        "Avbryt",
    )
    assert labels.periods() == ("1200", "Today")
    (problem,) = labels.problems()
    assert "ui.cancel" in problem.remedy


def test_only_a_schematic_present_is_marked():
    surveyed = {**SITE.periods, "today": replace(SITE.periods["today"], schematic=False)}
    assert (Hand().picture() != Hand(site=replace(SITE, periods=surveyed)).picture()).any()


def test_the_map_has_north_up_and_one_scale():
    hand = on_the_map(GOOD)
    you, guide, gate = (hand.find(colour) for colour in (ink.BLUE, ink.PURPLE, ink.GOLD))
    scale = (guide - gate)[1] / 18
    assert guide - gate == pytest.approx(np.multiply((10, 18), scale), abs=1.5)
    assert you - gate == pytest.approx(np.multiply((5, 10), scale), abs=1.5)
    x, y = (gate + np.multiply((24, 24), scale)).astype(int)
    red, green, _ = hand.picture()[y, x]
    assert red > green + 20


def test_the_accuracy_circle_is_to_scale():
    hand = Hand(POOR)
    scale = (hand.find(ink.PURPLE) - hand.find(ink.GOLD))[1] / 18
    _, columns = np.nonzero((hand.picture()[: hand.layout.map.bottom] == ink.BLUE[:3]).all(axis=2))
    assert 8 - 0.2 <= np.ptp(columns) / 2 / scale <= 8 * 1.08


@pytest.mark.parametrize("pitch", [0, -math.pi / 2, 1.0])
def test_the_beam_points_where_she_faces_however_she_tilts_the_tablet(pitch):
    eastwards = Pose((-5, 1.5, 0), yaw_pitch_rotation(-math.pi / 2, pitch))
    hand = on_the_map(replace(GOOD, estimate=replace(ESTIMATE, site_from_camera=eastwards)))
    (x, y), em = hand.find(ink.BLUE).astype(int), hand.layout.em
    blueness = hand.picture() @ (-1, 0, 1)
    assert blueness[y, x + em] > 60 > max(blueness[y, x - em], blueness[y - em, x], blueness[y + em, x])


def test_an_unknown_or_far_position_gets_no_dot():
    for changes in ({"source": "none"}, {"site_from_camera": look_at((9e5, 0, 0), (0, 0, 0))}):
        assert on_the_map(replace(GOOD, estimate=replace(ESTIMATE, **changes))).find(ink.BLUE) is None


def test_the_plan_shows_walls_dark_and_ground_light():
    plan = Plan(SITE, model_of(floor(), quad((5, 1, -8), (6, 0, 0), (0, 0, -0.6))))
    wall, ground = ((np.array(place) - plan.corner) // plan.cell for place in ((5, -8), (-8, 5)))
    assert (
        plan.picture[int(wall[1]), int(wall[0])].max()
        < 120
        < plan.picture[int(ground[1]), int(ground[0])].min()
    )


@pytest.mark.parametrize("status", [GOOD, POOR])
@pytest.mark.parametrize("size", [(800, 600), (600, 900)])
def test_a_warning_is_large_and_red_and_leaves_troubles_showing(status, size):
    warned = replace(status, warning="pit")
    plain, troubled = (
        Hand(replace(warned, troubles=troubles), size).picture()
        for troubles in ((), ("The GPS is unplugged.",))
    )
    assert (troubled == ink.RED[:3]).all(axis=2).mean() > 0.025
    assert (plain != troubled).any(axis=2).mean() > 0.015


@pytest.mark.parametrize("status", [GOOD, POOR])
def test_walking_paints_nothing_again(status):
    hand = Hand(status)
    before = hand.sprites
    moved = replace(status.estimate, site_from_camera=look_at((-4, 1.5, 0), (5, 1.5, 0)))
    hand.show(replace(status, estimate=moved, guide=(1, 0, 8)))
    assert all(old.pixels is new.pixels for old, new in zip(before, hand.sprites, strict=True))
