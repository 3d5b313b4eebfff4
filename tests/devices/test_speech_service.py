import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pytest

from vrguide.utterance import Line
from vrguide_devices.speech import voices
from vrguide_devices.speech.service import SpeechService

HELLO = Line("Hello there.")
needs_proc = pytest.mark.skipif(sys.platform != "linux", reason="finds the worker through /proc")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VRGUIDE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("VRGUIDE_VOICE", "espeak")
    return tmp_path / "cache"


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A hub with no voices, on a machine that has downloaded none. Gives the paths that were asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("VRGUIDE_VOICE")
        yield asked
        server.shutdown()


@pytest.fixture(scope="module")
def voice_files():
    return voices.local_files(voices.DEFAULT_VOICES["en"]) or voices.download(voices.DEFAULT_VOICES["en"])


def spoken(*lines):
    notices = []
    with SpeechService(notices.append) as service:
        service.request(lines)
        return service.collect(wait=True), notices


def workers(parent="self"):
    tasks = Path(f"/proc/{parent}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return [child for child in children if b"speech.worker" in command_of(child)]


def command_of(process):
    try:
        return Path(f"/proc/{process}/cmdline").read_bytes()
    except OSError:
        return b""


def eventually(look):
    for _ in range(3000):
        if found := look():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def test_waiting_returns_every_request_in_order_whether_cached_or_not():
    spoken(HELLO)
    lines = [Line("First."), HELLO, Line(""), Line("First.")]
    utterances, notices = spoken(*lines)
    assert [each.line for each in utterances] == lines
    assert notices == []


@needs_proc
def test_a_cached_line_comes_at_once_with_no_worker_and_a_new_one_later():
    spoken(HELLO)
    with SpeechService(pytest.fail) as service:
        service.prepare([HELLO])
        service.request([HELLO])
        assert [each.line for each in service.collect()] == [HELLO]
        assert workers() == []
        service.request([Line("New.")])
        assert service.collect() == ()
        assert [each.line for each in eventually(service.collect)] == [Line("New.")]
        assert os.getpriority(os.PRIO_PROCESS, *workers()) >= min(os.nice(0) + 1, 19)
    assert workers() == []


def test_a_request_overtakes_what_is_being_prepared(cache):
    with SpeechService(pytest.fail) as service:
        service.prepare(Line(f"Line {number}.") for number in range(20))
        service.request([HELLO])
        assert [each.line for each in service.collect(wait=True)] == [HELLO]
        eventually(lambda: len(list(cache.glob("speech/[!.]*"))) == 21)
        assert service.collect() == ()
    by_age = sorted(cache.glob("speech/*"), key=lambda path: path.stat().st_mtime_ns)
    assert any('["h", ' in path.read_text(errors="ignore") for path in by_age[:2])


def test_a_damaged_cache_is_rebuilt(cache):
    (first,), _ = spoken(HELLO)
    (entry,) = cache.glob("speech/*")
    entry.write_bytes(entry.read_bytes()[:100])
    (second,), _ = spoken(HELLO)
    assert np.array_equal(first.samples, second.samples)


def test_an_unwritable_cache_is_announced_and_speech_goes_on(cache):
    cache.touch()
    utterances, (notice,) = spoken(HELLO, Line("Again."))
    assert "VRGUIDE_CACHE" in notice
    assert all(each.phonemes for each in utterances)


def test_a_downloaded_voice_needs_no_network_and_repeats_from_an_empty_cache(
    voice_files, hub, cache, monkeypatch
):
    hub_cache = next(folder.parent for folder in voice_files[0].parents if folder.name.startswith("models--"))
    monkeypatch.setenv("HF_HUB_CACHE", str(hub_cache))
    (first,), notices = spoken(HELLO)
    shutil.rmtree(cache)
    (_, second), _ = spoken(Line("Well."), Line(HELLO.text, voice=str(voice_files[0])))
    assert hub == notices == []
    assert first.phonemes == second.phonemes
    assert np.array_equal(first.samples, second.samples)


@pytest.mark.parametrize(
    ("language", "voice", "reason"),
    [
        ("en", "en_US-nobody-medium", "not offered"),
        ("en", "john", "not the name of a Piper voice"),
        ("en", "missing.onnx", "no such file"),
        ("fi", "", "No Piper voice"),
    ],
)
def test_espeak_stands_in_for_a_voice_that_cannot_be_had_and_says_so_once(hub, language, voice, reason):
    utterances, (notice,) = spoken(Line("One.", language, voice), Line("Two.", language, voice))
    assert reason in notice
    assert "eSpeak" in notice
    assert all(each.phonemes for each in utterances)
    assert len(hub) <= 1


def test_an_unknown_language_is_read_as_english():
    (utterance,), (notice,) = spoken(Line("Hello.", "../xx"))
    assert "read as English" in notice == utterance.problem
    assert utterance.phonemes


def test_pauses_rate_and_depth_of_voice_each_make_a_line_of_their_own():
    changes = [{}, {"pauses": ((1, 2.0),)}, {"rate": 1.5}, {"voice": "@-3"}]
    for _ in ("made", "recalled"):
        (plain, paused, quick, deep), _ = spoken(*(Line(HELLO.text, **change) for change in changes))
        assert quick.duration < plain.duration < paused.duration - 1.5
        assert deep.rate < plain.rate


def test_a_damaged_voice_falls_back(voice_files, tmp_path, monkeypatch):
    with voice_files[0].open("rb") as model:
        (tmp_path / "cut.onnx").write_bytes(model.read(100_000))
    shutil.copy(voice_files[1], tmp_path / "cut.onnx.json")
    monkeypatch.setenv("VRGUIDE_VOICE", str(tmp_path / "cut.onnx"))
    (utterance,), (notice,) = spoken(HELLO)
    assert "cut.onnx: damaged" in notice
    assert utterance.phonemes


@pytest.mark.parametrize("stalls", [False, True])
def test_a_network_that_refuses_or_stalls_falls_back_and_is_tried_again_next_time(hub, monkeypatch, stalls):
    with socket.socket() as dead, monkeypatch.context() as offline:
        dead.bind(("127.0.0.1", 0))
        if stalls:
            dead.listen()
        offline.setenv("HF_ENDPOINT", f"http://127.0.0.1:{dead.getsockname()[1]}")
        (utterance,), (notice,) = spoken(HELLO)
    assert "cannot be downloaded" in notice
    assert utterance.phonemes
    spoken(HELLO)
    assert hub


@needs_proc
def test_a_worker_that_dies_is_replaced():
    with SpeechService(pytest.fail) as service:
        service.request([HELLO])
        os.kill(*eventually(workers), signal.SIGKILL)
        assert service.collect(wait=True)[0].phonemes


@needs_proc
def test_a_worker_that_hangs_is_ended_and_replaced(monkeypatch):
    with SpeechService(pytest.fail) as service:
        service.request([HELLO])
        service.collect(wait=True)
        (hung,) = workers()
        os.kill(hung, signal.SIGSTOP)
        monkeypatch.setattr("vrguide_devices.speech.service._PATIENCE", (0.0, 120.0, 120.0))
        service.request([Line("On.")])
        assert eventually(service.collect)[0].phonemes
        assert hung not in workers()


def test_with_no_worker_at_all_requests_are_answered_with_timed_silence(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    utterances, (notice,) = spoken(HELLO, HELLO)
    assert "captions only" in notice
    assert [each.words[-1].end > 0.5 for each in utterances] == [True, True]


PARENT = """
import time
from vrguide.utterance import Line
from vrguide_devices.speech.service import SpeechService
try:
    with SpeechService(print) as service:
        service.request([Line("Hello.")])
        service.collect(wait=True)
        print("ready", flush=True)
        time.sleep(100)
except KeyboardInterrupt:
    pass
"""


@needs_proc
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_the_worker_leaves_quietly_with_its_parent(ending):
    command = [sys.executable, "-c", f"import signal; signal.signal(2, signal.default_int_handler){PARENT}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as parent:
        assert parent.stdout.readline() == b"ready\n"
        (worker,) = workers(parent.pid)
        os.killpg(parent.pid, signal.Signals[ending])
        assert parent.communicate() == (b"", b"")
    eventually(lambda: not command_of(worker))
