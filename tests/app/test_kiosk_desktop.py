import pytest

from tests.foyer.station import news, station_site
from tests.support.visits import BUILDING, RUN, LiveVisit
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


def test_a_kiosk_on_a_screen_wakes_at_a_touch_resets_when_left_and_closes_only_for_staff(screen, tmp_path):
    command = [*RUN, station_site(tmp_path, "idle_seconds = 5"), "--kiosk", "--mode", "desktop"]
    with LiveVisit(command, screen.env, tmp_path) as kiosk:
        kiosk.until(lambda row: row.get("t", 0) > 2, "the attract page to settle", BUILDING)
        assert news(kiosk.records) == ["phase attract"]
        screen.xdotool("windowfocus", screen.window("vrguide"), "key", "q", "mousemove", 300, 200)
        phases = ["phase attract", "phase welcome", "phase attract"]
        wait_until(lambda: news(kiosk.catch_up()) == phases, "a welcome, and then a reset")
        screen.xdotool("key", "ctrl+q")
        assert kiosk.finish() == 0
