"""What the guide does when he is asked, and how a visitor with no controller gets round."""

import math
import random
from dataclasses import replace
from itertools import pairwise

import pytest

from tests.minds.outing import Outing
from tests.minds.test_guide import told
from tests.nav.yard import OUTLINE, box
from tests.site.samples import yard_site
from tests.visit.test_scripts import LINES, STORY, pump_site
from vrguide.app.loading import choose
from vrguide.assets.model import Mesh, Model, Node
from vrguide.bml.actions import Pointing
from vrguide.frame import Intents
from vrguide.nav.baked import bake_ground
from vrguide.settings import Settings, Travel
from vrguide.site.site import Text
from vrguide.space import Pose, flat_distance, yaw_pitch_rotation
from vrguide.wishes import Farewell, GoTo, Repeat, Skip, TellOf

WATER, FROZE, MENDED = (
    "All the water came from that pump, in summer and in winter.",
    "It froze in 1183.",
    "Nobody mended it.",
)
PUMP, WALL_END, SKY = (7, 1, 9), (-12, 3, 0), (0, 90, 0)


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    venue = choose(str(yard_site(tmp_path_factory.mktemp("site"))), None, None).load().venue
    pump = Text("Pumpa", "Alt vannet kom herfra. Den frøs. Ingen reparerte den.", "")
    return replace(venue, site=replace(venue.site, texts={**venue.site.texts, ("pump", "nb"): pump}))


@pytest.fixture
def outing(venue, espeak):
    def begin(tour="level", travel=Travel.FOLLOW, at=venue, greeted=False):
        her = Outing(at, espeak, tour, travel)
        if not greeted:
            her.step(Skip())
        return her

    yield begin
    espeak.collect(wait=True)


def degrees_aside(snapshot, point):
    x, _, z = snapshot.listener.inverse().apply(point)
    return abs(math.degrees(math.atan2(x, -z)))


def test_without_moving_a_finger_she_hears_it_all_and_is_moved_only_in_the_dark(outing):
    her = outing("full", greeted=True)
    her.until("tourEnd")
    assert her.news == [*told("garden", "pump", "wall"), "tourEnd full"]
    moves = [
        (a, b)
        for a, b in pairwise(her.snapshots)
        if math.dist(a.listener.position, b.listener.position) > 1e-3
    ]
    assert [(before.fade > 0.7, after.fade) for before, after in moves] == [(True, 1)] * 3
    spoken = [(s, caption) for s in her.snapshots for caption in s.captions if s.fade < 1]
    assert max(degrees_aside(s, caption.position) for s, caption in spoken) < 30
    assert her.warnings == []
    progress = her.visit.progress
    assert (progress.stops, progress.remaining, progress.ended) == (("garden", "pump", "wall"), (), True)


def test_a_seated_visitor_who_looks_aside_is_not_twisted_further_by_a_move(outing):
    her = outing()
    her.visit.settings = Settings(travel=Travel.FOLLOW, seated=True)
    her.step()
    her.head = Pose((0, 1.6, 0), yaw_pitch_rotation(0.4))
    her.until("featureStart")
    her.head = Pose((0, 1.6, 0))
    her.step()
    assert degrees_aside(her.snapshots[-1], her.visit.progress.guide) < 20


def test_she_may_ask_to_be_carried_when_he_has_already_walked_off(outing):
    her = outing(travel=Travel.TELEPORT)
    her.until("This way, when")
    her.visit.settings = Settings(travel=Travel.FOLLOW)
    her.until("featureStart pump")


def test_one_who_never_finds_out_how_to_move_is_taken_along_until_she_does(outing):
    her = outing(travel=Travel.TELEPORT)
    her.until("Let me take you to the pump", worn=True)
    her.until(MENDED)
    her.step(intents=Intents(aim=Pose((0, 1.2, 0), yaw_pitch_rotation(0, -1.3)), teleport=True))
    her.until("Lead on, then")
    assert her.news == told("pump")


def test_whoever_is_lost_is_brought_face_to_face_with_him_even_in_a_pause(outing):
    her = outing(travel=Travel.TELEPORT)
    her.until("This way, when")
    her.visit.return_to_guide()
    her.until(1.6, present=False)
    guide, last = her.visit.progress.guide, her.snapshots[-1]
    assert (flat_distance(guide, last.listener.position), last.fade) == (pytest.approx(2, abs=0.5), 0)
    assert degrees_aside(last, guide) < 1


def test_repeat_goes_back_a_sentence_and_after_the_end_to_the_beginning(outing):
    her = outing()
    her.until(FROZE)
    her.step(Repeat(), present=False)
    her.until("featureEnd")
    assert her.said[-6:] == [WATER, FROZE, "Once more, then.", WATER, FROZE, MENDED]
    assert her.news == told("pump")
    her.step(Repeat())
    her.until(WATER)


def test_skip_drops_a_story_for_good_though_she_stays_in_its_place(outing):
    her = outing()
    her.until(WATER)
    her.visit.settings = Settings()
    her.step(Skip())
    her.until(15)
    assert her.news == ["featureStart pump", "featureAbort pump"]
    assert (her.visit.progress.remaining, her.visit.progress.heard) == (("garden",), set())


def test_she_goes_to_a_feature_off_the_tour_and_the_story_that_she_left_is_kept(outing):
    her = outing()
    her.until(FROZE)
    her.step(GoTo("wall"), GoTo("wall"), GoTo("nowhere"))
    her.until("featureEnd pump")
    assert her.news == ["featureStart pump", "featureAbort pump", *told("wall", "pump")]
    assert (her.said.count(WATER), her.said.count(MENDED)) == (1, 1)


def test_on_site_nobody_is_moved_and_he_leads_instead(outing):
    her = outing()
    her.head = Pose((-10, 1.45, 10))
    her.step(GoTo("garden"), accuracy=1.0)
    her.until("Follow me to the garden", accuracy=1.0)
    her.head = Pose((-7, 1.45, -7))
    her.until("featureStart garden", accuracy=1.0)
    assert {snapshot.fade for snapshot in her.snapshots} == {0}


def test_he_turns_to_what_she_points_at_tells_of_it_and_does_not_tell_it_again(outing):
    her = outing()
    her.step(TellOf(*her.point_at(PUMP)))
    her.until("Ah, over there")
    her.until(0.5)
    guide = her.visit.troupe.bodies["guide"]
    assert [c.action.target for c in her.visit.troupe.cues["guide"] if isinstance(c.action, Pointing)] == [
        "pump_l1"
    ]
    assert guide.facing[0] > 0.5  # he began with his back to it
    her.until("featureEnd pump")
    assert flat_distance(her.visit.ego.feet, (-10, 0, 10)) < 0.01
    her.until("tourEnd")
    assert (her.news, her.warnings) == ([*told("pump", "garden"), "tourEnd level"], [])


def test_pointing_at_nothing_or_at_his_subject_does_not_end_the_story(outing):
    her = outing()
    her.until(FROZE)
    for target, answer in ((SKY, "I have no story"), (PUMP, "Yes, that")):
        her.step(TellOf(*her.point_at(target)))
        her.until(answer)
        her.until(FROZE)
    her.until("featureEnd")
    assert her.news == told("pump")


def test_a_ray_means_what_it_meets_and_not_what_a_wall_hides_or_the_ground_before_it(outing):
    her = outing()
    meant = {
        target: found and found[0]
        for target in (PUMP, (7, 1.8, 9), (-11.5, 2.5, 1), (-11, 1, -6), (6, 0, 9), (-8, 0, 5), SKY)
        for found in [her.visit.pointed_at(*her.point_at(target))]
    }
    assert list(meant.values()) == ["pump", "pump", "wall", "wall", None, None, None]
    assert her.visit.pointed_at((-5, 1.6, 5), (-6, -0.6, -11)) is None  # the garden lies behind the wall
    assert (
        her.visit.pointed_at((0, 1, 5), (0, 0, 0))
        is her.visit.pointed_at((0, 1, 5), (math.nan, 0, 1))
        is None
    )


def test_farewell_ends_the_tour_once(outing):
    her = outing()
    her.until(WATER)
    her.step(Farewell())
    her.until("Then we will stop here.")
    her.step(Farewell())
    her.until("tourEnd")
    her.step(Farewell())
    her.until(8)
    assert her.news == ["featureStart pump", "featureAbort pump", "tourEnd level"]


def test_after_farewell_he_does_not_begin_the_story_of_where_they_stand(outing):
    her = outing()
    while flat_distance(her.visit.ego.feet, (3, 0, 8)) > 1:
        her.step()
    her.step(Farewell())
    her.until("tourEnd")
    her.until(6)
    assert her.news == ["tourEnd level"]


def test_a_change_of_language_goes_on_from_the_sentence_that_was_cut(outing):
    her = outing()
    her.until(FROZE)
    before = her.snapshots[-1]
    her.visit = her.visit.carry_on(language="nb")
    her.until("featureEnd")
    assert her.said[-4:] == [FROZE, "Hvor var jeg nå igjen?", "Den frøs.", "Ingen reparerte den."]
    assert her.news == ["featureStart pump", "featureAbort pump", *told("pump")]
    assert her.snapshots[-1].listener.position == pytest.approx(before.listener.position)
    times = [event.time for event in her.events]
    assert times == sorted(times)
    her.visit = her.visit.carry_on(language="en", tour="backwards")
    her.until("tourEnd")
    assert her.news[4:] == [*told("garden"), "tourEnd backwards"]


def test_a_period_without_the_wall_sets_her_on_the_ground_and_the_next_gives_its_stop_back(outing, venue):
    field = Model((Node("field", mesh=0),), (Mesh("field", (box((-12, -1, -12), (12, 0, 12)),)),))
    features = {name: feature for name, feature in venue.site.features.items() if name != "wall"}
    tours = {"full": replace(venue.site.tours["full"], features=tuple(features))}
    today = replace(
        venue,
        site=replace(venue.site, features=features, tours=tours),
        ground=bake_ground(field, OUTLINE, venue.site.visitor.position, "field"),
    )
    her = outing("full")
    her.step(GoTo("wall"))
    her.until("The wall is")
    her.visit = her.visit.carry_on(today)
    her.step()
    progress = her.visit.progress
    assert (her.visit.ego.feet[1], progress.guide[1]) == pytest.approx((0, 0), abs=1e-3)
    assert (degrees_aside(her.snapshots[-1], progress.guide) < 1, her.snapshots[-1].fade) == (True, 1)
    assert "wall" not in progress.remaining
    her.visit = her.visit.carry_on(venue)
    assert set(her.visit.progress.remaining) == {"garden", "pump", "wall"}


def test_while_she_steers_him_he_says_nothing_and_afterwards_he_goes_on(outing):
    her = outing()
    her.until(FROZE)
    her.visit.take_over("guide")
    her.step()
    events = len(her.events)
    her.until(4)
    assert (her.events[events:], her.snapshots[-1].voices) == ([], ())
    her.visit.take_over(None)
    her.until("featureEnd")
    assert her.said[-3:] == ["Now, where was I?", FROZE, MENDED]


def test_a_scene_is_named_from_afar_and_can_be_repeated_and_skipped_from_near(outing, tmp_path):
    her = outing("full", at=choose(str(pump_site(tmp_path)), None, None).load().venue)
    her.step(TellOf(*her.point_at(her.visit.venue.site.features["pump"].locations[0])))
    her.until("We must go to")
    her.until(LINES[1])
    her.step(Repeat())
    her.until(LINES[1])
    her.step(Skip())
    her.until("tourEnd")
    assert [her.said.count(line) for line in (*STORY, *LINES)] == [1, 1, 2, 2, 0]
    assert her.news == ["featureStart pump", "featureAbort pump", "tourEnd full"]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_she_presses_stories_begin_and_end_in_pairs_and_the_tour_ends_once(outing, seed):
    her, chance = outing(), random.Random(seed)
    for _ in range(12):
        pointing = [TellOf(*her.point_at(target)) for target in (PUMP, WALL_END, SKY)]
        her.step(chance.choice([Repeat(), Skip(), GoTo("pump"), GoTo("wall"), *pointing]))
        her.until(chance.choice([0.1, 1, 3, 6]))
        if chance.random() < 0.2:
            her.visit = her.visit.carry_on()
    while not her.visit.progress.ended or her.visit.progress.telling:
        her.until("featureEnd" if her.visit.progress.ended else "tourEnd")
    stories = [news.split() for news in her.news if news.startswith("feature")]
    for start, end in zip(stories[::2], stories[1::2], strict=True):
        assert (start[0], end[0] != "featureStart", end[1]) == ("featureStart", True, start[1])
    assert her.news.count("tourEnd level") == 1
