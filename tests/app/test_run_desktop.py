import json

import numpy as np
import pytest

from tests.minds.test_conversation import curious_site
from tests.site.samples import yard_site
from tests.support.visits import BUILDING, RUN, LiveVisit, ahead, turned_right
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def shows_sky_over_land(picture):
    rows = len(picture)
    top, bottom = picture[: rows // 8].mean(axis=(0, 1)), picture[-rows // 3 :].mean(axis=(0, 1))
    return top[2] > top[0] and bottom[2] < bottom[1] and picture.std() > 20


def test_with_no_headset_the_tour_opens_in_a_window_says_why_and_can_be_walked(screen, tmp_path):
    with LiveVisit([*RUN, "--detail", "low"], screen.env, tmp_path) as visit:
        start = visit.begins()
        assert "no OpenXR runtime" in visit.stderr
        window = screen.window("vrguide")
        wait_until(lambda: shows_sky_over_land(screen.picture(window)), "a picture of the castle")

        screen.xdotool("mousedown", 1)
        visit.ego_once(lambda ego: ahead(start, ego) > 1, "a walk forwards")
        screen.xdotool("mouseup", 1, "keydown", "s")
        visit.ego_once(lambda ego: ahead(start, ego) < 0.5, "a walk back")
        screen.xdotool("keyup", "s", "mousemove_relative", 250, 0)
        visit.ego_once(lambda ego: turned_right(start, ego) == pytest.approx(30, abs=0.5), "a look right")
        screen.xdotool("keydown", "Left")
        visit.ego_once(lambda ego: turned_right(start, ego) < 0, "a turn left")
        screen.xdotool("keyup", "Left", "key", "q")
        assert visit.finish() == 0
        assert visit.stdout == ""
        assert all(line.startswith("vrguide: ") for line in visit.stderr.splitlines())


def test_seconds_end_the_visit_and_stats_say_how_it_ran(screen, tmp_path):
    command = [*RUN, "--mode", "desktop", "--seconds", 2, "--stats", "stats.json"]
    with LiveVisit(command, screen.env, tmp_path) as visit:
        assert visit.finish(BUILDING) == 0
    assert visit.records[0]["format"] == "vrguide-trace"
    assert "OpenXR" not in visit.stderr
    stats = json.loads((tmp_path / "stats.json").read_text())
    assert stats["mode"] == "desktop"
    assert stats["frames"] >= 2
    for amount in ("triangles", "draw_calls", "texture_mb"):
        assert 0 < stats["heaviest_frame"][amount] < stats["budget"][amount]


def test_asking_for_a_window_without_a_display_is_one_message(screen, tmp_path):
    with LiveVisit([*RUN, "--mode", "desktop"], screen.env | {"DISPLAY": ""}, tmp_path) as visit:
        assert visit.finish(BUILDING) == 2
    assert "there is no display" in visit.stderr.splitlines()[-1]
    assert "Traceback" not in visit.stderr


def test_in_a_window_the_menu_takes_a_click_and_a_frozen_flight_leaves_her_in_place(screen, tmp_path):
    site = yard_site(tmp_path)
    with LiveVisit([*RUN, site, "--mode", "desktop", "--detail", "low"], screen.env, tmp_path) as visit:
        start = visit.begins()
        window = screen.window("vrguide")
        left, top, width, height = screen.box(window)

        def amber():
            """Where the menu's Continue button is, if it shows."""
            red, green, blue = np.moveaxis(screen.picture(window).astype(int), 2, 0)
            places = np.argwhere((red > 220) & (abs(green - 190) < 25) & (blue < 130))
            return np.median(places, axis=0).tolist() if len(places) > width * height / 100 else None

        screen.xdotool("key", "Tab")
        row, column = wait_until(amber, "the menu")
        screen.xdotool("mousemove", left + int(column), top + int(row), "click", 1)
        wait_until(lambda: not amber(), "the menu to close")
        screen.xdotool("mousemove_relative", 250, 0)
        ego = visit.ego_once(lambda ego: abs(turned_right(start, ego)) > 1, "the mouse to look again")
        assert (turned_right(start, ego), ahead(start, ego)) == pytest.approx((30, 0), abs=0.01)

        def above_the_yard():
            return np.ptp(screen.picture(window)[height * 7 // 10, width // 4 :], axis=0).max() < 40

        wait_until(lambda: not above_the_yard(), "the edge of the yard")
        screen.xdotool("key", "z", "keydown", "space")
        wait_until(above_the_yard, "the camera to rise")
        screen.xdotool("keyup", "space", "key", "z", "keydown", "Left")
        ego = visit.ego_once(lambda ego: turned_right(start, ego) < 20, "time to go on")
        assert ego.position == pytest.approx(start.position, abs=0.01)
        screen.xdotool("keyup", "Left", "key", "q")
        assert visit.finish() == 0


def test_a_typed_question_is_answered_and_its_letters_command_nothing(screen, tmp_path):
    site = curious_site(tmp_path)
    with LiveVisit([*RUN, site, "--mode", "desktop", "--detail", "low"], screen.env, tmp_path) as visit:
        start = visit.begins()
        screen.window("vrguide")
        screen.xdotool("key", "Return", "q", "q", "BackSpace", "BackSpace")
        screen.xdotool("type", "Who was the cook?")
        screen.xdotool("key", "Return")
        visit.until(lambda record: record.get("id", "").endswith(":chin:start"), "him to think")
        visit.until(lambda record: record.get("id", "").endswith(":point5:stroke"), "the answer's pointing")
        assert ahead(start, visit.ego_once(lambda _: True, "a tick")) == pytest.approx(0, abs=0.01)
        screen.xdotool("key", "q")
        assert visit.finish() == 0
