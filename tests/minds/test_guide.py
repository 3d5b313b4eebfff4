"""Whole visits to the yard, through the replay rig."""

import math
from dataclasses import replace

import pytest

from tests.bml.stage import Log
from tests.nav.yard import OUTLINE, box, yard
from tests.site.samples import yard_site
from vrguide.app import loop
from vrguide.app.loading import choose, load
from vrguide.app.replay import ReplayRig
from vrguide.bml.feedback import Prediction
from vrguide.minds.mind import TourEvent
from vrguide.minds.wits import Doing
from vrguide.nav.baked import bake_ground
from vrguide.space import flat_distance, wrap_angle, yaw_towards
from vrguide.visit.stroller import Stroller
from vrguide.visit.visit import Visit
from vrguide.visit.visitors import Visitor


class Diary(Log):
    def __init__(self):
        super().__init__()
        self.said, self.moments = [], []

    def tick(self, visit):
        body = visit.troupe.bodies["guide"]
        self.moments.append((visit.time, visit.guide.doing, body.position, body.yaw, visit.ego.feet))
        for caption in visit.troupe.voicing.captions(visit.time):
            if self.said[-1:] != [caption.text]:
                self.said.append(caption.text)

    @property
    def news(self):
        return [f"{event.kind} {event.id}" for event in self.events if isinstance(event, TourEvent)]


class Scripted:
    """A visitor who goes to each place in turn, and stays for so many seconds."""

    def __init__(self, visit, stops):
        self._legs, self._visit, self.done = Stroller(visit, step_free=False), visit, False
        self._steps = self._stroll(stops)

    def move(self, seconds):
        self.done = next(self._steps, True)
        return self._legs.move(seconds)

    def _stroll(self, stops):
        for place, seconds in stops:
            while not self._legs.head_for(place, 1.4):
                yield False
            self._legs.stand()
            end = self._visit.time + seconds
            while self._visit.time < end:
                yield False


@pytest.fixture(scope="module")
def tour(tmp_path_factory, espeak):
    venue = load(choose(str(yard_site(tmp_path_factory.mktemp("site"))), None, None).site).venue

    def take(visitor, tour="full", seed=0, scenery=None):
        ground = (
            bake_ground(scenery, OUTLINE, venue.site.visitor.position, "yard") if scenery else venue.ground
        )
        diary = Diary()
        visit = Visit(replace(venue, ground=ground), "en", tour, seed, [diary])
        walker = Visitor(visitor, visit, seed) if isinstance(visitor, str) else Scripted(visit, visitor)

        def over(time):
            assert time < 600, diary.news
            return (
                walker.done
                if isinstance(walker, Scripted)
                else time % 1 == 0 and f"tourEnd {tour}" in diary.news
            )

        loop.run(ReplayRig(walker, over), loop.Bare(visit), espeak, None, None, live=False)
        espeak.collect(wait=True)
        return diary

    return take


def told(*features):
    return [f"feature{point} {feature}" for feature in features for point in ("Start", "End")]


def test_he_greets_leads_by_the_shortest_walk_and_says_goodbye(tour):
    diary = tour("follows")
    # The stairs are by the pump, so the nearest feature is not the best one to start with.
    assert diary.news == [*told("garden", "pump", "wall"), "tourEnd full"]
    assert (diary.said[0], diary.said[-1]) == ("Welcome to The Yard!", "Thank you for coming, and goodbye!")
    assert "The wall is <three> metres high." in diary.said
    assert diary.warnings == []


def test_an_order_that_the_site_gives_is_kept(tour):
    assert tour("follows", "backwards").news == [*told("garden", "pump"), "tourEnd backwards"]


def test_equal_seeds_give_equal_events_and_other_seeds_others(tour):
    first, again, other = (tour("leaves", "level", seed).events for seed in (1, 1, 2))
    assert first == again
    assert first != other
    assert any(isinstance(event, Prediction) for event in first)


def test_he_breaks_off_when_she_leaves_and_takes_up_the_story_when_she_returns(tour):
    diary = tour("leaves", "level")
    assert diary.news == ["featureStart pump", "featureAbort pump", *told("pump", "garden"), "tourEnd level"]
    cut, resumed = diary.said.index("Ah, you want to look around."), diary.said.index("Now, where was I?")
    assert diary.said[resumed + 1] == diary.said[cut - 1]


def test_he_stops_looks_back_and_calls_when_she_lags(tour):
    diary = tour([((-10, 0, 10), 28)])
    _, doing, own, yaw, ego = diary.moments[-1]
    assert (doing, diary.said[-1]) == (Doing.WAITING, "This way, when you are ready.")
    assert 7 < flat_distance(own, ego) < 9.5
    assert abs(wrap_angle(yaw - yaw_towards(own, ego))) < 0.7


def test_a_slow_visitor_misses_nothing(tour):
    assert tour("lags", "level").news == [*told("pump", "garden"), "tourEnd level"]


def test_he_follows_her_initiative_and_then_takes_up_the_tour(tour):
    diary = tour([((-10, 0, 10), 12), ((0, 0, 3), 0), ((9, 0, -9), 28)], "level")
    following = [(own, ego) for _, doing, own, _, ego in diary.moments if doing is Doing.FOLLOWING]
    assert math.dist(*following[-1]) < 4
    assert diary.said.index("Lead on, then.") < diary.said.index("Shall we go on?")


def test_he_presents_what_she_enters_even_out_of_turn_and_only_once(tour):
    assert tour([((-7, 0, -7), 45)], "level").news == told("garden")


def test_she_can_wander_where_she_likes_and_hear_everything(tour):
    diary = tour("wanders", seed=3)
    assert {news for news in diary.news if "featureEnd" in news} == set(told("pump", "wall", "garden")[1::2])


def test_he_asks_her_closer_if_she_stops_short(tour):
    diary = tour([((-10, 0, 10), 14), ((0, 0, 9.5), 40)], "level")
    assert "Come a little closer." in diary.said
    assert diary.news[:1] == ["featureStart pump"]


def test_he_asks_to_pass_if_she_blocks_a_doorway_and_gives_up_nothing(tour):
    narrow_gate = yard(box((-1, 0, -1), (-0.55, 3, 1)), box((0.55, 0, -1), (1, 3, 1)))
    diary = tour([((0, 0, 0), 70)], "backwards", scenery=narrow_gate)
    assert "May I come past?" in diary.said
    assert diary.news == []


def test_he_follows_her_onto_the_wall_though_she_is_right_above_him(tour):
    diary = tour([((8, 3.06, 0), 0), ((3, 3.06, 0.2), 45)])
    assert max(own[1] for _, _, own, _, _ in diary.moments) > 3
