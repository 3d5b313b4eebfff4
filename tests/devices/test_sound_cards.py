import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.devices.sound_programs import BASE_HERTZ, HERTZ_A_SECOND
from tests.support.listening import RATE, level
from tests.support.sound_card import microphone_hearing, no_card, played, speakers_into
from vrguide.errors import InputError
from vrguide_devices.audio.outputs import unreported_delay

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the cards are made with ALSA and a FIFO")
PROGRAM = [sys.executable, str(Path(__file__).with_name("sound_programs.py"))]


def run(environment, *names):
    done = subprocess.run([*PROGRAM, *names], env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    return run(no_card(tmp_path_factory.mktemp("bare")), "nothing_there", "hours")


def test_a_missing_card_or_microphone_gives_one_message_and_no_noise(bare):
    speakers, microphone = bare["nothing_there"]
    assert speakers.startswith("sound: no sound card answers.")
    assert microphone.startswith("microphone: none answers. Connect one")


def test_memory_does_not_grow_with_hours_of_speech(bare):
    assert bare["hours"] < 15  # of 970 MB that passed through


def place_in_siren(samples):
    spectrum = np.abs(np.fft.rfft(samples[:, 0] * np.hanning(len(samples)), 10 * RATE))
    return (np.argmax(spectrum) / 10 - BASE_HERTZ) / HERTZ_A_SECOND


def test_a_card_that_comes_late_and_is_then_lost_plays_on_from_where_the_timeline_is(tmp_path):
    socket = tmp_path / "socket"
    card = socket / "card.wav"
    environment = speakers_into(tmp_path, card) | {"VRGUIDE_SOUND_DELAY_MS": "150"}
    pipe = subprocess.PIPE
    with subprocess.Popen([*PROGRAM, "siren"], env=environment, stdout=pipe, stderr=pipe, text=True) as child:
        assert "no sound card answers" in child.stdout.readline()
        (tmp_path / "plug").mkdir()
        os.mkfifo(tmp_path / "plug" / card.name)
        (tmp_path / "plug").rename(socket)
        with card.open("rb") as cable:
            first = played(cable.read(8 * RATE // 2))
            card.unlink()  # closing the FIFO then breaks the card, and the next one is a plain file
        output, noise = child.communicate(timeout=60)
    found = json.loads(output)["siren"]
    (came, _), (lost, lost_at), (back, _) = found["notices"]
    assert ("now plays on" in came, "was lost" in lost, "now plays on" in back, noise) == (*[True] * 3, "")
    assert 0.15 < found["latency"] < 0.25  # with the card's own buffers
    second = played(card.read_bytes())
    assert level(first[:, 0]) - level(first[:, 1]) > 3 < level(second[:, 0]) - level(second[:, 1])
    heard = np.flatnonzero(np.abs(second[:, 0]) > 0.01)
    assert place_in_siren(first[-2400:]) > 1  # the first search comes after a second
    assert lost_at < place_in_siren(second[heard[0] :][:2400]) < found["ended"]


def test_the_microphone_gives_what_it_heard_up_to_its_limit_and_keeps_none(tmp_path):
    spoken = np.random.default_rng(1).normal(0, 1036, 400_000).astype(np.int16)  # -30 dB of full scale
    found = run(microphone_hearing(tmp_path, spoken), "takes", "doctor", "overhears")
    takes = found["takes"]
    assert takes["take"] == spoken[:8000].tolist()
    assert takes["meter"] == pytest.approx(0.5, abs=0.02)
    assert (takes["idle"], takes["full"], takes["again"], found["doctor"]) == ([0, 0], True, 0, ["ok"])
    off, overhearing, listening, after = found["overhears"]
    assert off == after == [False, False, False]
    assert (overhearing, listening) == ([True, True, False], [True, True, True])


def test_the_doctor_warns_of_a_muted_microphone(tmp_path):
    assert run(microphone_hearing(tmp_path, np.zeros(16_000)), "doctor") == {"doctor": ["warning"]}


@pytest.mark.parametrize(("text", "seconds"), [("", 0), (" 180 ", 0.18), ("62,5", 0.0625)])
def test_a_delay_is_read_in_milliseconds(monkeypatch, text, seconds):
    monkeypatch.setenv("VRGUIDE_SOUND_DELAY_MS", text)
    assert unreported_delay() == seconds


@pytest.mark.parametrize("text", ["soon", "-1", "501", "nan", "inf"])
def test_a_bad_delay_is_refused_with_the_range(monkeypatch, text):
    monkeypatch.setenv("VRGUIDE_SOUND_DELAY_MS", text)
    with pytest.raises(InputError, match=r"VRGUIDE_SOUND_DELAY_MS.*0 to 500"):
        unreported_delay()
