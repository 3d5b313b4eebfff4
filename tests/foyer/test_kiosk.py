"""The whole foyer, with real menus and a real guide, on a simulated clock."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.foyer.station import Station, last_tour, station_site
from tests.support.pointing import EYES
from vrguide.app.loading import choose
from vrguide.foyer import choices
from vrguide.foyer.menus.menus import Menus
from vrguide.foyer.menus.situation import Phase
from vrguide.foyer.staff import Order, StaffStrip, boxes
from vrguide.settings import CaptionStyle, Settings, Travel
from vrguide.site.kiosk import KioskRules
from vrguide.site.site import GUIDE
from vrguide.space import Pose, flat_distance, wrap_angle, yaw_pitch_rotation, yaw_towards
from vrguide.tablet.plan import Plan
from vrguide.wishes import Farewell, GoTo, Repeat, Skip


@pytest.fixture(scope="module")
def open_station(tmp_path_factory):
    programme = choose(str(station_site(tmp_path_factory.mktemp("station"))), None, None)
    site, premises = programme.site, programme.load()
    venues = {"old": premises.venue, "new": premises.in_period(site, "new").venue}
    menus = Menus(site, Plan(site, None), flat=False)

    def opened(*, unattended=True, **rules):
        ruled = {n: replace(v, site=replace(v.site, kiosk=KioskRules(**rules))) for n, v in venues.items()}
        return Station(ruled, menus, unattended=unattended)

    return opened


def touring(station):
    station.arrive()
    station.click("begin")
    assert station.phase is Phase.TOUR
    return station


def test_a_day_goes_from_attract_through_a_tour_and_back_and_only_totals_are_counted(open_station):
    station = open_station(goodbye_seconds=5)
    station.still = True
    station.wait(60)
    assert station.foyer.menus.page == "attract"
    station.arrive()
    station.stare("language:nb")
    station.stare("begin")
    station.until(lambda: station.phase is Phase.GOODBYE)
    assert station.until(lambda: station.phase is Phase.ATTRACT) == pytest.approx(5, abs=0.2)
    assert station.news() == [
        *("phase attract", "phase welcome", "phase tour"),
        *("featureStart pump", "featureEnd pump", "featureStart gate", "featureEnd gate", "tourEnd full"),
        *("phase goodbye", "phase attract"),
    ]
    assert station.counts.pop("seconds") == pytest.approx(last_tour(station.rows)[-2]["t"], abs=1)
    names = ("visits", "language.nb", "tour.full", "ended.completed", "heard.pump", "heard.gate")
    assert station.counts == dict.fromkeys(names, 1)
    times = [row["t"] for row in station.rows[1:]]
    assert times == sorted(times)


def test_after_a_visitor_changes_everything_and_leaves_in_mid_script_the_next_has_a_fresh_start(open_station):
    def whole_tour(station):
        station.arrive()
        station.stare("begin")
        shown = station.frame.caption_style, station.frame.mono, station.periods[-1]
        station.until(lambda: station.phase is Phase.GOODBYE)
        return shown, last_tour(station.rows)

    fresh = whole_tour(open_station())
    station = open_station()
    station.arrive()
    station.click("posture:seated")
    station.stare("begin")
    station.until_event("featureStart pump")
    station.click("menu", "language_and_tour", "language:nb", "back", "period", "period:new")
    station.click("menu")
    station.click("settings", "caption_size:large", "contrast:high", "sound:mono", "back", "continue")
    station.until(lambda: station.snapshot.captions and "vannet" in station.snapshot.captions[0].text)
    assert station.frame.caption_style.scale > 1
    assert station.frame.mono
    assert station.periods[-1] == "new"
    station.until_event("syncPointProgress knock:h:start")
    station.set(present=False, worn=False)
    assert station.until(lambda: station.phase is Phase.ATTRACT) == pytest.approx(10, abs=0.2)
    assert station.counts["ended.left"] == 1

    station.set(present=True)
    assert whole_tour(station) == fresh
    assert fresh[0] == (CaptionStyle(), False, "old")


def test_a_still_headset_is_asked_and_then_reset_but_a_quiet_listener_is_left_alone(open_station):
    station = touring(open_station(still_seconds=9))
    station.wait(20)
    assert station.foyer.menus.page is None
    station.still = True
    assert 4 < station.until(lambda: station.foyer.menus.page == "still_there") < 6.5
    station.still = False
    station.until(lambda: station.foyer.menus.page is None, 2)
    station.still = True
    assert 7 < station.until(lambda: station.phase is Phase.ATTRACT) < 9.5


def test_when_her_time_is_up_the_guide_says_goodbye_and_she_cannot_stay_on(open_station):
    station = touring(open_station(minutes=0.1))
    station.until(lambda: station.kiosk.seconds_left == 0, 6)
    station.until(lambda: station.phase is Phase.GOODBYE, 15)
    assert station.news()[-2:] == ["tourEnd full", "phase goodbye"]
    station.kiosk.apply(choices.StillHere())
    station.until(lambda: station.phase is Phase.ATTRACT, 21)
    assert station.counts["ended.out_of_time"] == 1


def test_an_open_menu_does_not_outlast_the_time_limit(open_station):
    station = touring(open_station(minutes=0.1))
    station.click("menu")
    station.until(lambda: station.foyer.menus.page == "goodbye", 30)


def test_without_the_kiosk_the_tour_begins_at_once_and_nothing_ends_it_but_her(open_station):
    station = open_station(unattended=False, minutes=0.05, still_seconds=5, goodbye_seconds=1)
    station.still = True
    station.until(lambda: station.snapshot.captions, 3)
    station.click("menu")
    assert station.snapshot.captions == station.snapshot.voices == ()
    station.wait(8)
    station.click("end_tour", "end_yes")
    station.until(lambda: station.foyer.menus.page == "goodbye")
    station.wait(8)
    station.click("stay")
    station.click("menu", "end_tour", "end_yes")
    station.click("start_over")
    assert [each for each in station.news() if each.startswith("phase")] == [
        f"phase {name}" for name in ("goodbye", "tour", "goodbye", "welcome")
    ]


def test_height_is_measured_when_she_begins_and_not_while_the_headset_lies_on_its_table(open_station):
    station = open_station()
    for head, seconds in ((None, 1.25), (Pose((0, 0.8, 0)), 3), (Pose((0, 1.2, 0)), 2)):
        station.set(stage_from_head=head)
        station.wait(seconds)
    station.kiosk.apply(choices.Begin())
    station.wait(2)
    assert station.snapshot.listener.position[1] == pytest.approx(1.62, abs=0.02)


def test_staff_recentre_and_restart_and_their_strip_is_painted_only_when_it_changes(open_station):
    station = touring(open_station(minutes=5))
    strip = StaffStrip(station.foyer)
    station.set(stage_from_head=Pose(EYES, yaw_pitch_rotation(2.0)))
    station.step()
    strip.obey(Order.RECENTRE)
    station.step()
    head, guide = station.snapshot.listener, station.kiosk.visit.troupe.bodies[GUIDE].position
    facing = yaw_towards((0, 0, 0), head.looking)
    assert wrap_angle(facing - yaw_towards(head.position, guide)) == pytest.approx(0, abs=0.05)

    first = strip.pixels(600, station.input)
    assert strip.pixels(600, station.input) is first
    station.wait(1)
    assert (strip.pixels(600, station.input) != first).any()
    left, top, across, down = boxes(600)[Order.RESTART]
    assert strip.order_at((left + across / 2, 100), (600, 400)) is None
    strip.obey(strip.order_at((left + across / 2, 400 - len(first) + top + down / 2), (600, 400)))
    assert (station.phase, station.counts["ended.staff"]) == (Phase.ATTRACT, 1)


ANY_CHOICE = st.sampled_from(
    [
        *(choices.Begin(), choices.StillHere(), choices.StartOver(), choices.CalibrateHeight()),
        *(choices.SetLanguage("nb"), choices.SetTour("short"), choices.SetPeriod("new")),
        choices.ChangeSettings(Settings(Travel.FOLLOW, seated=True)),
        *(Repeat(), Skip(), GoTo("gate"), Farewell()),
    ]
)


@settings(max_examples=15)
@given(st.lists(ANY_CHOICE, max_size=8))
def test_whatever_is_chosen_each_visit_is_counted_once_and_a_reset_restores_the_start(open_station, chosen):
    station = open_station()
    start = station.snapshot.listener.position
    touring(station)
    for choice in chosen:
        station.kiosk.apply(choice)
        station.wait(0.25)
    station.kiosk.apply(choices.StartOver())
    station.step()
    stay = station.kiosk.stay
    assert (stay.language, stay.tour, stay.period, stay.settings) == ("en", "full", "old", Settings())
    assert flat_distance(station.snapshot.listener.position, start) < 0.01
    assert station.counts["visits"] == sum(
        n for name, n in station.counts.items() if name.startswith("ended.")
    )
    times = [row["t"] for row in station.rows[1:]]
    assert times == sorted(times)
