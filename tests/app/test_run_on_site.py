"""`vrguide run --mode ar` with a network camera and a GPS and compass on a pseudo-terminal."""

import math
import os
import threading
import time
import tty
from contextlib import suppress

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from tests.app.command import read_lines, vrguide
from tests.site.samples import yard_site
from tests.support.stream import Stream
from tests.support.visits import RUN, LiveVisit
from tests.support.waiting import wait_until
from vrguide.app.onsite.troubles import DistantFixes
from vrguide.sensing import Capture, Fix, Heading
from vrguide.site.survey import Georeference
from vrguide_calibration.geodesy import SiteGeodesy
from vrguide_devices.sensors.writing import fix_sentences, heading_sentences

GEOREFERENCE = ("site.toml", "[visitor]", "[georeference]\nlat = 63.42\nlon = 10.357\n\n[visitor]")
LONG_STORY = ("texts.csv", "Nobody mended it.", "It was mended again and again. " * 12)
AT_THE_PUMP = 63.42 - 8 / 111_468.3, 10.357 + 3 / 49_943.4  # 3 m east and 8 m south of the origin
GREEN = gaussian_filter(np.random.default_rng(0).uniform(0, 255, (240, 320)), 1)[..., None] * (0.2, 1, 0.2)


class Receiver:
    """Stands at the pump and faces east, on a port that can be unplugged."""

    def __init__(self, path):
        self.path, self.plugged, self._running = path, True, True
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        wait_until(self.path.exists, "the port")
        return self

    def __exit__(self, *_):
        self._running = False
        self._thread.join()

    def _serve(self):
        while self._running:
            if self.plugged:
                self._send_until_unplugged()
            time.sleep(0.05)

    def _send_until_unplugged(self):
        ours, theirs = os.openpty()
        tty.setraw(theirs)
        os.set_blocking(ours, False)
        self.path.symlink_to(os.ttyname(theirs))
        while self._running and self.plugged:
            now = time.monotonic()
            heading = Heading(now, 90, "true", pitch_deg=0, roll_deg=0)
            with suppress(BlockingIOError):  # nobody reads yet
                os.write(
                    ours, fix_sentences(Fix(now, *AT_THE_PUMP, accuracy=1.0)) + heading_sentences(heading)
                )
            time.sleep(0.2)
        self.path.unlink()
        os.close(ours)
        os.close(theirs)


def shows_the_camera(picture):
    red, green, blue = np.moveaxis(picture.astype(int), -1, 0)
    return ((green > 2 * red) & (green > 2 * blue)).mean() > 0.1


@pytest.mark.slow
def test_unplugging_in_mid_story_is_shown_and_the_tour_goes_on_and_the_walk_replays(screen, tmp_path):
    site = yard_site(tmp_path, GEOREFERENCE, LONG_STORY)
    with Stream(lambda: GREEN.astype(np.uint8), 10) as camera, Receiver(tmp_path / "gps") as gps:
        devices = ["--camera", camera.url, "--gps", gps.path, "--compass", gps.path]
        command = [*RUN, site, "--mode", "ar", *devices, "--record-walk", "walk", "--detail", "low"]
        with LiveVisit(command, screen.env, tmp_path) as visit:
            visit.until(lambda record: record.get("event") == "featureStart", "the story of the pump")
            ego = visit.ego_once(lambda ego: True, "a tick")
            assert math.dist(ego.position, (3, 1.45, 8)) < 0.5
            assert ego.looking == pytest.approx((1, 0, 0), abs=0.05)
            assert "not calibrated" in visit.stderr
            window = screen.window("vrguide")
            for device, message in ((gps, "The GPS is unplugged."), (camera, "The camera")):
                wait_until(lambda: shows_the_camera(screen.picture(window)), "the camera's picture")
                told = len(visit.stderr)
                device.plugged = False
                wait_until(lambda told=told, message=message: message in visit.stderr[told:], message)
                if device is camera:
                    wait_until(lambda: not shows_the_camera(screen.picture(window)), "the map")
                device.plugged = True
                wait_until(
                    lambda told=told, message=message: f"No longer so: {message}" in visit.stderr[told:],
                    "its return",
                )
            wait_until(lambda: shows_the_camera(screen.picture(window)), "the camera's picture again")
            visit.until(lambda record: record.get("event") == "featureEnd", "the end of the story")
            screen.xdotool("key", "q")
            assert visit.finish() == 0
    news = [record["event"] for record in visit.records if record.get("event", "").startswith("feature")]
    assert news == ["featureStart", "featureEnd"]

    vrguide("record", site, "--walk", "walk", "--out", "again.wav", "--trace", "again.jsonl", folder=tmp_path)
    replayed = read_lines(tmp_path / "again.jsonl")
    assert any(row.get("event") == "featureStart" and row["id"] == "pump" for row in replayed)
    assert math.dist([row for row in replayed if "ego" in row][-1]["ego"]["position"], ego.position) < 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run {site} --mode ar --camera absent.mp4", "absent.mp4"),
        ("run {site} --mode desktop --simulate", "Use --mode ar."),
        ("run {site} --mode vr --headset", "--headset is only for a visit on site"),
        ("run {site} --simulate --gps port", "more than one source"),
        ("run {site} --period tomorrow", "Use one of: then."),
        ("record {site} --simulate --out film.png", "no model of today"),
        ("record {site} --walk nowhere --out film.wav", "nowhere"),
    ],
)
def test_a_wrong_source_gets_one_clear_message(tmp_path, arguments, message):
    site = yard_site(tmp_path, GEOREFERENCE)
    done = vrguide(*(word.format(site=site) for word in arguments.split()), status=2, folder=tmp_path)
    assert message in done.stderr.splitlines()[-1]


@pytest.mark.parametrize("elsewhere", [(55.698, 13.195), (-63.42, -169.643)])
def test_a_fix_from_elsewhere_is_kept_out_with_a_message_until_a_near_one_comes(elsewhere):
    sieve = DistantFixes(SiteGeodesy(Georeference(10.357, 63.42), "site"), ((0, 0), (9, 0), (0, 9)))
    far, later = sieve.sift(Capture(0, readings=(Fix(0, *elsewhere),))), sieve.sift(Capture(1))
    near = sieve.sift(Capture(2, readings=(Fix(2, *AT_THE_PUMP),)))
    assert (far.readings, len(far.troubles), later.troubles) == ((), 1, far.troubles)
    assert (len(near.readings), near.troubles) == (1, ())
