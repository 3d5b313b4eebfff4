"""`vrguide doctor`, given only this test's own camera, ports and folders."""

import json
import multiprocessing
import os
import re
import signal
import socket
import sys
import threading
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.app.command import vrguide
from tests.devices.sensors.plugs import Plug, epoch
from tests.site.samples import yard_site
from tests.support.program import Program
from vrguide.app.doctor import hearing, ports, sight, speed
from vrguide.app.doctor.findings import Finding, Request
from vrguide.app.doctor.isolation import Check, examine_all

pytestmark = pytest.mark.filterwarnings("ignore:This process .* is multi-threaded")


def request(**given):
    return Request(**{"mode": "auto", "site": None, "voices": {}} | given)


def film(path, brightness=120, size=(640, 480)):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 30, size)
    video.write(np.full((size[1], size[0], 3), brightness, np.uint8))
    video.release()
    return str(path)


def test_on_a_broken_computer_every_fault_is_named_with_its_remedy(tmp_path):
    (tmp_path / "file").touch()
    (tmp_path / "voice.onnx").write_text("half a download")
    (tmp_path / "voice.onnx.json").write_text("{}")
    site = yard_site(tmp_path)
    with (site / "site.toml").open("a") as file:
        file.write('\n[questions]\nspeech_model = "x"\n')
        file.write('sentence_models = { en = "x" }\nrerankers = { en = "x" }\n')
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = vrguide(
            *("doctor", site, "--mode", "vr", "--json", "--listen", taken.getsockname()[1]),
            *("--camera", tmp_path / "file", "--gps", tmp_path / "ttyGPS"),
            status=1,
            MESA_GL_VERSION_OVERRIDE="3.3",
            ALSOFT_DRIVERS="none",
            VRGUIDE_VOICE=str(tmp_path / "voice.onnx"),
            VRGUIDE_CACHE=str(tmp_path / "file" / "cache"),
            VRGUIDE_PORTS="",
            VRGUIDE_QUESTIONS="",
        )
    result = json.loads(done.stdout)
    expected = {
        "gl": ("error", "OpenGL 4.5", "driver"),
        "display": ("error", "no display", "desktop session"),
        "runtime": ("error", "no OpenXR runtime", "active OpenXR runtime"),
        "sound": ("warning", "no sound card", "headphones"),
        "mic": ("warning", "none answers", "Connect one"),
        "voices": ("warning", "damaged", "fetch the voice again"),
        "answers": ("warning", "has no config.json", "Copy the whole model"),
        "camera": ("error", "not a video", "MP4"),
        "ports": ("error", "no such port", "Plug the device in"),
        "network": ("error", "in use", "another port"),
        "storage": ("error", "cannot be written", "VRGUIDE_CACHE"),
    }
    assert (
        [row["name"] for row in result["checks"]]
        == list(expected)
        == [p["where"] for p in result["problems"]]
    )
    for row in result["checks"]:
        status, cause, remedy = expected[row["name"]]
        assert (row["status"], cause in row["found"], remedy in row["remedy"]) == (status, True, True), row
    assert (any(result["ready"].values()), done.stderr) == (False, "")


@pytest.mark.slow
def test_with_a_runtime_it_names_the_headset_and_what_is_not_needed_is_no_error(monado, tmp_path):
    arguments = ("doctor", yard_site(tmp_path), "--mode", "vr", "--camera", film(tmp_path / "view.avi"))
    env = monado.env | {"VRGUIDE_PORTS": "", "VRGUIDE_VOICE": "espeak", "COLUMNS": "500"}
    with Program(monado.client(sys.executable, "-m", "vrguide", *arguments), env, tmp_path) as doctor:
        assert doctor.finish() == 0, doctor.stdout
    rows = {
        words[1]: (words[0], line) for line in doctor.stdout.splitlines() if len(words := line.split()) > 1
    }
    assert [rows[name][0] for name in ("display", "runtime", "camera", "ports")] == [
        "ok",
        "ok",
        "ok",
        "absent",
    ]
    assert "Monado" in rows["runtime"][1]
    assert "with a depth layer" in rows["runtime"][1]
    assert "in a headset: ready" in doctor.stdout
    assert "on site: not ready" in doctor.stdout


@pytest.mark.slow
def test_speed_times_the_sites_stops_and_counts_the_heaviest_frame(tmp_path, monkeypatch):
    small = replace(speed.HEADSET, size=(64, 64))  # two eyes, as a graphics card is asked for
    monkeypatch.setattr(speed, "WINDOW", small)
    timed, counted = speed.speed(request(site=str(yard_site(tmp_path))))
    assert re.search(r"takes [\d.]+ ms a frame, and [\d.]+ ms at \w+; 70 ms are allowed", timed.found)
    assert counted.state == "ok"
    assert int(re.search(r"has ([\d,]+) triangles", counted.found)[1].replace(",", "")) > 1000


def _crashes(_):
    yield Finding("ok", "so far")
    os.kill(os.getpid(), signal.SIGKILL)


def _hangs(_):
    threading.Event().wait()


def _lacks_a_library(_):
    raise ImportError("libglib-2.0.so.0")


def test_a_check_that_crashes_or_hangs_costs_only_itself_and_leaves_no_process():
    checks = [
        Check(f.__name__, f, "Restart it.") for f in (_crashes, _lacks_a_library, ports.network, _hangs)
    ]
    crashed, lacking, sound, hung = (found for _, found in examine_all(checks, request(), patience=2))
    assert crashed == [
        Finding("ok", "so far"),
        Finding("failed", "it crashed when it was asked", "Restart it."),
    ]
    assert "libglib" in lacking[0].found
    assert (sound[0].state, hung) == ("ok", [Finding("failed", "it did not answer in time", "Restart it.")])
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize(
    ("brightness", "size", "state", "words"),
    [
        (120, (640, 480), "ok", "640x480"),
        (2, (640, 480), "warning", "black"),
        (120, (320, 240), "warning", "coarse"),
    ],
)
def test_a_covered_or_coarse_camera_is_told_from_a_good_one(tmp_path, brightness, size, state, words):
    (finding,) = sight.camera(request(camera=film(tmp_path / "view.avi", brightness, size)))
    assert (finding.state, words in finding.found) == (state, True)


def test_a_voice_that_would_be_missing_offline_names_the_command_that_fetches_it():
    needed = {"nb": ("no_NO-nobody-low",), "en": ("espeak",), "fi": ("",), "qqq": ("",)}
    absent, chosen, robotic, unknown = hearing.voices(request(site="my site", voices=needed))
    assert 'vrguide rehearse "my site" --language nb' in absent.remedy
    assert (chosen.state, "eSpeak" in robotic.found, "read as English" in unknown.found) == ("ok", True, True)


@pytest.fixture
def plug(tmp_path, monkeypatch):
    plug = Plug(tmp_path / "ttyUSB0")
    monkeypatch.setenv("VRGUIDE_PORTS", plug.name)
    yield plug
    plug.unplug()


def test_a_gps_is_heard_and_nothing_is_sent_to_it(plug):
    done = threading.Event()

    def send():
        for second in range(60):
            if not done.wait(0.15):
                plug.send(epoch(second))

    sender = threading.Thread(target=send)
    sender.start()
    try:
        assert list(ports.serial(request(gps=plug.name))) == [Finding("ok", f"GPS on {plug.name}")]
    finally:
        done.set()
        sender.join()
    assert plug.received() == b""


def test_ports_are_only_listed_unless_sensors_are_asked_for_and_silence_is_reported(plug, monkeypatch):
    monkeypatch.setattr(ports, "LISTENING", 0.2)
    (listed,) = ports.serial(request())
    assert (listed.state, plug.name in listed.found, plug.is_set_to(9600)) == ("ok", True, False)
    gps, compass = ports.serial(request(mode="ar"))
    assert (gps.state, gps.found, compass.state) == ("failed", "no GPS is heard", "warning")
