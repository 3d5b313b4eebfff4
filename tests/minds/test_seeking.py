"""The guide's use of his senses."""

import math
from dataclasses import replace

import pytest

from tests.minds.outing import Outing
from tests.site.samples import yard_site
from vrguide.app.loading import choose, load
from vrguide.minds.wits import Doing
from vrguide.site.site import Placement, Text
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation

STORY = " ".join(f"The pump has stood here for {years} years." for years in range(2, 14))
ATTENTION, SEARCH = "Look here!", "Where are you?"


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    """She stands at the pump, with it and the guide before her."""
    venue = load(choose(str(yard_site(tmp_path_factory.mktemp("seeking"))), None, None).site).venue
    site, texts = venue.site, {"pump": STORY, "guide.attention": ATTENTION, "guide.search": SEARCH}
    site = replace(
        site,
        visitor=Placement((3, 0, 8), math.pi / 2),
        characters={"guide": replace(site.lead, placement=Placement((4.5, 0, 9.5), -2.3))},
        texts={**site.texts, **{(name, "en"): Text("", text, "") for name, text in texts.items()}},
    )
    return replace(venue, site=site)


def at_the_pump(venue, espeak):
    outing = Outing(venue, espeak, "level")
    outing.until("featureStart pump")
    return outing


def turn_away(outing):
    outing.head = Pose((0.0, 1.6, 0.0), yaw_pitch_rotation(math.pi))


def test_he_calls_a_visitor_who_turns_her_back_once_and_loses_no_sentence(venue, espeak):
    outing = at_the_pump(venue, espeak)
    outing.until(10)
    turn_away(outing)
    outing.until(7.5)
    assert ATTENTION not in outing.said
    outing.until("featureEnd pump")
    assert outing.said.count(ATTENTION) == 1
    assert " ".join(line for line in outing.said if line.startswith("The pump has")) == STORY
    assert outing.warnings == []


def test_on_site_she_may_look_where_she_likes(venue, espeak):
    outing = Outing(venue, espeak, "level")
    outing.head = Pose((3.0, 1.6, 8.0), yaw_pitch_rotation(math.pi / 2))
    outing.until("featureStart pump", accuracy=1.0)
    outing.until(15, accuracy=1.0)
    assert ATTENTION not in outing.said


def vanish(outing, *places):
    """He sees her at each place but the last."""
    for place in places:
        outing.visit.ego.move_to(outing.visit.venue.ground, place)
        outing.until(0.5)


def test_he_searches_where_he_last_saw_her_calls_and_still_comes_to_her(venue, espeak):
    outing = at_the_pump(venue, espeak)
    last_seen, hidden = (-3, 0, 4), (8, 0, -5)
    vanish(outing, last_seen, hidden)
    outing.until(SEARCH)
    guide = outing.visit.troupe.bodies["guide"]
    assert flat_distance(guide.position, last_seen) < 0.5
    outing.until(20)
    assert min(flat_distance(at, hidden) for _, _, at, _, _ in outing.moments) < 3
    assert (outing.said.count(SEARCH), outing.warnings) == (1, [])


def test_he_breaks_off_the_search_when_he_sees_her(venue, espeak):
    outing = at_the_pump(venue, espeak)
    vanish(outing, (-3, 0, 4), (8, 0, -5))
    guide = outing.visit.troupe.bodies["guide"]
    while not guide.walking or guide.position[0] > 2:
        assert outing.visit.time < 60
        outing.step()
    vanish(outing, (-3, 0, 10))
    outing.until(5)
    assert (outing.visit.guide.doing, SEARCH in outing.said) == (Doing.FOLLOWING, False)
    assert flat_distance(guide.position, (-3, 0, 10)) < 4


def test_a_driven_guide_leaves_off_and_takes_the_story_up_afterwards(venue, espeak):
    outing = at_the_pump(venue, espeak)
    outing.visit.drive(frozenset({"guide"}))
    said = len(outing.said)
    outing.until(4)
    assert (outing.news[-1], outing.said[said:]) == ("featureAbort pump", [])
    outing.visit.drive(frozenset())
    outing.until("featureStart pump")
