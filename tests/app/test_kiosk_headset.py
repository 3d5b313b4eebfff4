"""Visitors, one after another, at a real `vrguide run --kiosk` on Monado."""

import os
import signal
from contextlib import contextmanager

import pytest

from tests.foyer.station import deeds, last_tour, station_site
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


@contextmanager
def open_kiosk(folder, still_seconds):
    site, _ = read_site(station_site(folder, f"still_seconds = {still_seconds}\ngoodbye_seconds = 3600"))
    with (
        running_monado(scale_percent=15) as monado,
        wearing(monado, site, folder, "--kiosk", "--detail", "low") as wearer,
    ):
        yield wearer
        assert "Core Validation Layer is initialized" in wearer.program.stdout
        assert not objections(wearer.program)


def restart(wearer):
    wearer.staff("Escape")  # which must not close a kiosk
    wearer.staff("r")
    wearer.until("phase attract")
    wearer.arrive()


def tour_by_gaze(wearer):
    """What the guide did, in order. When depends on the frame rate; test_kiosk.py compares times too."""
    wearer.stare("begin", "phase tour")
    wearer.until("phase goodbye")
    assert wearer.news() == WHOLE_TOUR
    return deeds(last_tour(wearer.program.records))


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


def test_a_tour_by_gaze_alone_is_the_same_after_one_who_changes_things_and_leaves_in_mid_script(tmp_path):
    with open_kiosk(tmp_path, still_seconds=9) as wearer:
        with wearer.breathing():
            wearer.arrive()
            fresh = tour_by_gaze(wearer)
            assert flat_distance(wearer.site_from_head().position, GATE) < 3
            restart(wearer)
            wearer.click("language:nb", "tour:short", "begin")
            wearer.click("menu", "settings", "caption_size:large", "back")
            assert stands_still(wearer)
            wearer.click("map", "stop:bench")
            wearer.until("blockProgress rest:start")
        wearer.until("phase attract")
        assert wearer.news() == ["featureStart bench", "phase attract"]
        with wearer.breathing():
            wearer.arrive()
            assert tour_by_gaze(wearer) == fresh


def test_a_day_with_controllers_a_dying_runtime_a_second_client_and_a_crash(tmp_path):
    """In one process, since starting one takes longer than any of these."""
    with open_kiosk(tmp_path, still_seconds=3600) as wearer:
        wearer.arrive()
        check_a_tour_by_teleport_which_refuses_the_cliff_and_the_inside_of_a_wall(wearer)
        restart(wearer)
        check_that_the_visit_waits_for_its_runtime_and_for_a_second_client(wearer, tmp_path)
        check_that_it_comes_back_after_a_crash_and_leaves_no_process(wearer, tmp_path)


def check_a_tour_by_teleport_which_refuses_the_cliff_and_the_inside_of_a_wall(wearer):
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


def check_that_the_visit_waits_for_its_runtime_and_for_a_second_client(wearer, tmp_path):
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
    paused_at = wearer.tick()["t"]
    wearer.until("featureEnd pump")
    wait_until(lambda: wearer.tick()["t"] > paused_at + 1, "the visit to go on")
    assert wearer.news()[:2] == WHOLE_TOUR[:2]
    assert "starts again in" not in wearer.program.stderr


def check_that_it_comes_back_after_a_crash_and_leaves_no_process(wearer, folder):
    program = wearer.program
    window = wearer.monado.screen.window("vrguide")
    os.kill(int(wearer.monado.screen.xdotool("getwindowpid", window)), signal.SIGKILL)
    wait_until(lambda: program.stdout.count("listening on") == 2, "a new start")
    wearer.staff("ctrl+q")
    assert program.process.wait(120) == 0
    wait_until(lambda: not in_session(program.process.pid), "its workers to go")
    total = counts.total(counts.read(folder / "counts" / "the-yard"))
    assert (total["visits"], total["ended.completed"], total["restarts"]) == (2, 1, 1)
