"""Visitors, one after another, at one real `vrguide run --kiosk` on Monado."""

import os
import signal

import pytest

from tests.foyer.station import last_tour, news, station_site
from tests.support.monado import objections, running_monado
from tests.support.processes import in_session
from tests.support.waiting import wait_until
from tests.support.wearer import wearing
from vrguide.app import counts
from vrguide.minds.delivery import SPEECH
from vrguide.site.reader import read_site
from vrguide.space import flat_distance

pytestmark = pytest.mark.slow

WHOLE_TOUR = [
    *("featureStart pump", "featureEnd pump", "featureStart gate", "featureEnd gate"),
    *("tourEnd full", "phase goodbye"),
]
PUMP, GATE = (-4.5, 0, 7), (0, 0, 5)


@pytest.fixture(scope="module")
def kiosk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kiosk")
    site, _ = read_site(station_site(folder, "still_seconds = 3600\ngoodbye_seconds = 3600"))
    with (
        running_monado(scale_percent=15) as monado,
        wearing(monado, site, folder, "--kiosk", "--detail", "low") as wearer,
    ):
        wearer.folder = folder
        wearer.put_down_controllers()
        wearer.arrive()
        yield wearer


@pytest.fixture
def wearer(kiosk):
    """At the welcome page, with no controller in her hands."""
    if news(kiosk.program.catch_up())[-1] != "phase welcome":
        start_afresh(kiosk)
    yield kiosk
    assert "Core Validation Layer is initialized" in kiosk.program.stdout
    assert not objections(kiosk.program)


def start_afresh(wearer):
    wearer.put_down_controllers()
    wearer.staff("r")
    wearer.until("phase attract")
    wearer.arrive()


def tour_by_gaze(wearer):
    """What the guide did, in order. When depends on the frame rate; test_kiosk.py compares times too."""
    wearer.stare("begin", "phase tour")
    wearer.until("phase goodbye")
    assert wearer.news() == WHOLE_TOUR
    rows = last_tour(wearer.program.records)
    return [(row["event"], row["id"]) for row in rows if row["event"] != "predictionFeedback"]


def in_mid_sentence(wearer):
    """Gives the id of the story's first sentence, once he is speaking it."""
    wearer.stare("begin", "phase tour")
    wearer.until("featureStart pump")
    started = wearer.program.until(lambda row: row.get("id", "").endswith(f":{SPEECH}:start"), "a sentence")
    return started["id"].removesuffix(":start")


def stands_still(wearer):
    before = wearer.tick()["t"]
    wearer.frames(10)
    return wearer.tick()["t"] == before


def test_a_tour_by_gaze_alone_is_the_same_after_one_who_changes_things_and_leaves_in_mid_script(wearer):
    fresh = tour_by_gaze(wearer)
    assert flat_distance(wearer.site_from_head().position, GATE) < 3
    start_afresh(wearer)
    wearer.click("language:nb", "begin")
    wearer.click("menu", "settings", "caption_size:large", "back")
    assert stands_still(wearer)
    wearer.click("map", "stop:gate")
    wearer.until("syncPointProgress knock:h:start")
    start_afresh(wearer)
    assert "featureEnd gate" not in wearer.news()
    assert tour_by_gaze(wearer) == fresh


def test_a_tour_with_controllers_whose_teleport_refuses_the_cliff_and_the_inside_of_a_wall(wearer):
    wearer.click("begin")
    wearer.until("phase tour")
    start = wearer.site_from_head().position
    assert flat_distance(wearer.teleport((-14, 0, 8)), start) < 0.01
    assert flat_distance(wearer.teleport(PUMP), PUMP) < 0.5
    wearer.until("featureEnd pump")
    assert flat_distance(wearer.teleport((-4.5, 1.2, 0)), PUMP) < 0.5
    assert flat_distance(wearer.teleport(GATE), GATE) < 0.5
    wearer.until("phase goodbye")
    assert wearer.news() == WHOLE_TOUR


def test_the_visit_waits_for_a_runtime_that_dies_in_mid_sentence_and_for_a_second_client(wearer, tmp_path):
    sentence = in_mid_sentence(wearer)
    wearer.monado.crash()
    wait_until(lambda: stands_still(wearer), "the visit to wait")
    place = wearer.site_from_head().position
    assert f"{sentence}:end" not in [row["id"] for row in last_tour(wearer.program.records)]
    wearer.monado.start()
    wearer.until(f"syncPointProgress {sentence}:end")
    assert flat_distance(wearer.site_from_head().position, place) < 0.05
    wait_until(lambda: all(eye.std() > 10 for eye in wearer.monado.eyes()), "a picture in both eyes")

    with wearer.monado.rival(tmp_path):
        wait_until(lambda: stands_still(wearer), "the visit to pause")
    wearer.until("phase goodbye")
    assert wearer.news() == WHOLE_TOUR
    assert "starts again in" not in wearer.program.stderr


def test_after_a_crash_it_comes_back_and_when_staff_close_it_no_process_is_left(wearer):
    program, folder = wearer.program, wearer.folder / "counts" / "the-yard"
    visits = counts.total(counts.read(folder))["visits"]
    wearer.stare("begin", "phase tour")
    wait_until(lambda: counts.total(counts.read(folder))["visits"] == visits + 1, "her visit to be counted")
    window = wearer.monado.screen.window("vrguide")
    os.kill(int(wearer.monado.screen.xdotool("getwindowpid", window)), signal.SIGKILL)
    wait_until(lambda: program.stdout.count("listening on") == 2, "a new start")
    wearer.staff("q")
    assert program.process.wait(120) == 0
    wait_until(lambda: not in_session(program.process.pid), "its workers to go")
    assert counts.total(counts.read(folder))["restarts"] == 1
