"""Rehearsals of the bundled site: the short tour in its own voice, and the rest in the quicker eSpeak."""

import json
import math

import numpy as np
import pytest

from tests.app.command import vrguide
from tests.app.footwork import Footwork
from tests.minds.manner import Manner
from vrguide.app.loading import choose, find_site
from vrguide.app.simulation import Simulation

pytestmark = pytest.mark.slow

SITE = find_site(None)[0]


def rehearse(*arguments, voice="espeak"):
    return json.loads(vrguide("rehearse", "--json", *arguments, VRGUIDE_VOICE=voice).stdout)


def test_the_site_has_no_problems():
    assert json.loads(vrguide("check", "--json").stdout)["problems"] == []


@pytest.mark.parametrize(("tour", "voice"), [("short", ""), ("step-free", "espeak")])
def test_a_visitor_who_follows_hears_every_feature_of_her_tour_and_no_other(tour, voice):
    result = rehearse("--tour", tour, voice=voice)
    assert sorted(result["presented"]) == sorted(SITE.tours[tour].features)
    assert (result["missed"], result["aborted"], result["problems"]) == ([], [], [])


def test_she_hears_the_full_tour_from_a_lively_guide_whose_feet_neither_slide_nor_float(monkeypatch):
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")
    programme = choose(None, None, "full")
    manner = Manner()
    seen = Footwork(programme, manner)
    venue = Simulation(programme).play(lambda _, time: seen.over(time), seen).venue
    assert sorted(seen.presented) == sorted(SITE.tours["full"].features)
    assert (seen.missed, seen.aborted, seen.problems) == ([], [], [])

    assert np.ptp(np.array(seen.feet)[:, 0, 1]) > 3  # he has been up the stairs
    speeds, gaps = seen.support(venue.skeletons[SITE.lead.model].foot, venue.ground)
    speed, gap = np.percentile([speeds, gaps], 99, axis=1)
    print(
        f"{len(gaps)} ticks: {speed:.4f} m/s and {gap:.4f} m; worst {speeds.max():.4f} and {gaps.max():.4f}"
    )
    assert speed < 0.05
    assert gap < 0.02

    gestured, shares = manner.gestured, [manner.at_her(degrees) for degrees in (5, 10, 15)]
    print(f"gestures in {sum(gestured)} of {len(gestured)} sentences; at her for {np.round(shares, 2)}")
    assert len(gestured) / 2 < sum(gestured) < len(gestured)
    assert [run for run in manner.runs if run[1] >= 3] == []
    assert all(0.5 <= share <= 0.8 for share in shares)


def test_a_story_that_she_leaves_is_taken_up_again():
    result = rehearse("--tour", "short", "--visitor", "leaves")
    assert (result["aborted"], result["presented"], result["problems"]) == (
        ["gate"],
        ["gate", "hall", "well"],
        [],
    )


def test_a_visitor_who_goes_her_own_way_misses_nothing():
    assert rehearse("--tour", "short", "--visitor", "wanders", "--seed", 1)["missed"] == []


def test_equal_seeds_give_equal_traces(tmp_path):
    for name in ("first", "second"):
        rehearse("--visitor", "leaves", "--seed", 7, "--seconds", 40, "--trace", tmp_path / name)
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


def test_every_story_points_at_something_and_the_guide_stands_at_a_polite_distance():
    assert len(SITE.features) >= 8
    for name, feature in SITE.features.items():
        assert "](" in SITE.texts[name, "en"].body
        assert 1.5 < math.dist(feature.guide_points[0], feature.activations[0].position) < 3.5
