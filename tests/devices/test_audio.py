import math
import os
import subprocess
import sys

import numpy as np
import pytest
from scipy import signal

from vrguide.frame import Snapshot, Voice
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.speech.takes import PEAK_LEVEL
from vrguide.utterance import Line, Utterance
from vrguide_devices.audio.outputs import Loopback

SPEECH_RATE = 22_050
RATE = 48_000
FRAME = 800
AHEAD = (0.0, 0.0, -2.0)


def sound(samples):
    return Utterance(Line(""), (), (), np.round(samples * 32767).astype(np.int16), SPEECH_RATE)


NOISE = sound(np.random.default_rng(1).normal(0, 0.05, SPEECH_RATE))
TONE = sound(0.3 * np.sin(math.tau * 200 * np.arange(3 * SPEECH_RATE) / SPEECH_RATE))


def click_at(seconds):
    samples = np.zeros(round((seconds + 1) * SPEECH_RATE))
    samples[round(seconds * SPEECH_RATE)] = 0.5
    return sound(samples)


def voice(utterance, elapsed=0.0, position=AHEAD, facing=None, name="saying"):
    return Voice(name, utterance, elapsed, position, facing or tuple(-each for each in position))


def play(seconds, voices_at, listener=Pose()):
    with Loopback() as ears:
        frames = []
        for start in range(0, round(seconds * RATE), FRAME):
            ears.update(Snapshot(0.0, Pose(), listener, voices=voices_at(start / RATE)))
            frames.append(ears.render(FRAME))
    return np.concatenate(frames)


def level(samples):
    return 10 * math.log10(np.mean(samples.astype(float) ** 2) + 1e-20)


def loudest_moment(samples):
    return np.argmax(np.abs(samples[:, 0])) / RATE


@pytest.mark.parametrize(
    ("listener", "position", "side"),
    [
        (Pose(), (-2, 0, 0), 1),
        (Pose(), (2, 0, 0), -1),
        (Pose((5, 1, 5), yaw_pitch_rotation(math.pi / 2)), (5, 1, 7), 1),  # she looks west; he is south
        (Pose((5, 1, 5), yaw_pitch_rotation(math.pi)), (3, 1, 5), -1),  # she looks south; he is west
        (Pose(orientation=(0, 0, math.sqrt(0.5), math.sqrt(0.5))), (0, -2, 0), 1),  # left ear to the ground
    ],
)
def test_a_voice_is_louder_and_earlier_in_the_nearer_ear(listener, position, side):
    left, right = play(0.5, lambda time: [voice(NOISE, time, position)], listener).T
    right_lag = (np.argmax(signal.correlate(right, left)) - len(left) + 1) / RATE
    assert side * (level(left) - level(right)) > 6
    assert 0.5e-3 < side * right_lag < 0.9e-3  # Woodworth's formula gives 0.66 ms for an average head


def test_a_guide_stays_clear_at_eight_metres_and_fades_beyond():
    close, near, far, distant = (
        level(play(0.3, lambda time, away=away: [voice(NOISE, time, (0, 0, -away))]))
        for away in (0.1, 2, 8, 40)
    )
    assert 0 < close - near < 4
    assert 4 < near - far < 9
    assert far - distant > 10


def test_a_speaker_who_turns_his_back_is_a_little_quieter():
    facing = level(play(0.3, lambda time: [voice(NOISE, time)]))
    turned = level(play(0.3, lambda time: [voice(NOISE, time, facing=(0, 0, -1))]))
    assert 1 < facing - turned < 5


@pytest.mark.parametrize("position", [(0, 0, 0), (-0.1, 0, 0), (0.1, 0, -0.1)])
def test_three_loud_voices_at_the_ear_do_not_clip(position):
    loud = sound(np.random.default_rng(2).uniform(-PEAK_LEVEL, PEAK_LEVEL, SPEECH_RATE))
    heard = play(0.3, lambda time: [voice(loud, time, position, name=name) for name in "abc"])
    assert 0.1 < np.abs(heard).max() < 1 + 1e-6
    assert np.mean(np.abs(heard) > 0.999) < 0.005  # turned down, and not cut flat


def test_sound_starts_where_the_timeline_is():
    click = click_at(1.0)
    assert loudest_moment(play(1, lambda time: [voice(click, 0.7 + time)])) == pytest.approx(0.3, abs=0.004)


@pytest.mark.parametrize("speed", [0.99, 1.01])
def test_slow_drift_is_corrected(speed):
    click = click_at(15.0)
    heard = play(15.5, lambda time: [voice(click, time * speed)])
    assert loudest_moment(heard) == pytest.approx(15 / speed, abs=0.06)  # uncorrected, 0.15 s off


def test_sound_follows_a_jump_of_the_timeline():
    click = click_at(2.0)
    heard = play(1.5, lambda time: [voice(click, time + (time > 0.5))])
    assert loudest_moment(heard) == pytest.approx(1.0, abs=0.004)


def test_sound_waits_while_the_timeline_stands_still():
    heard = play(2, lambda time: [voice(TONE, min(time, 0.5) + max(time - 1.5, 0))])
    assert level(heard[round(0.75 * RATE) : round(1.5 * RATE)]) < -90
    assert level(heard[round(1.6 * RATE) :]) > -35


@pytest.mark.parametrize("phase", [0.0, 0.00125, 0.002])
def test_a_voice_that_vanishes_dies_away_without_a_click(phase):
    heard = play(1, lambda time: [voice(TONE, time + phase)] if time < 0.5 else [])[:, 0]
    splatter = signal.sosfilt(signal.butter(6, 1500, "highpass", fs=RATE, output="sos"), heard)
    assert np.abs(splatter[RATE // 4 :]).max() < 10 ** (-50 / 20) * np.abs(heard).max()
    assert level(heard[round(0.6 * RATE) :]) < -90


@pytest.mark.parametrize("stretch", [0.6, 1.7])
def test_a_fitted_voice_is_heard_whole_at_its_own_pitch_and_without_clicks(stretch):
    fitted = TONE.fitted([(0, 0), (1, 1), (3, 1 + 2 * stretch)])
    heard = play(fitted.duration + 0.2, lambda time: [voice(fitted, time)])[:, 0]
    during = heard[RATE // 4 : round((fitted.duration - 0.05) * RATE)]
    assert np.argmax(np.abs(np.fft.rfft(during))) * RATE / len(during) == pytest.approx(200, abs=1)
    splatter = signal.sosfilt(signal.butter(6, 1500, "highpass", fs=RATE, output="sos"), during)
    assert np.abs(splatter[RATE // 10 :]).max() < 10 ** (-50 / 20) * np.abs(during).max()
    assert np.ptp([level(during[start : start + 960]) for start in range(0, len(during) - 960, 960)]) < 0.5
    assert level(heard[-RATE // 10 :]) < -90


def test_sources_are_freed_so_that_the_thousandth_line_is_still_heard():
    with Loopback() as ears:
        for count in range(1000):  # OpenAL Soft has 256 sources
            ears.update(Snapshot(0.0, Pose(), Pose(), voices=[voice(NOISE, name=str(count))]))
            heard = ears.render(FRAME) if count % 4 == 3 else None
        assert level(heard) > -45


@pytest.mark.parametrize("elapsed", [-1.0, 1.0, 99.0])
def test_a_voice_outside_its_line_is_silent(elapsed):
    empty = sound(np.zeros(0))
    assert level(play(0.1, lambda time: [voice(NOISE, elapsed + time), voice(empty, name="empty")])) < -90


def test_two_outputs_do_not_disturb_each_other():
    with Loopback() as one, Loopback() as other:
        one.update(Snapshot(0.0, Pose(), Pose(), voices=[voice(NOISE)]))
        other.update(Snapshot(0.0, Pose(), Pose(), voices=[]))
        assert level(other.render(FRAME)) < -90 < level(one.render(FRAME))
        assert one.render(0).shape == (0, 2)


SPEAKERS_PROGRAM = """
import time, numpy as np
from vrguide.errors import DeviceError
from vrguide.frame import Snapshot, Voice
from vrguide.space import Pose
from vrguide.utterance import Line, Utterance
from vrguide_devices.audio.outputs import Speakers
noise = Utterance(Line(""), (), (), np.random.default_rng(1).integers(-3000, 3000, 22050, np.int16), 22050)
try:
    with Speakers() as speakers:
        for frame in range(25):
            speakers.update(Snapshot(0.0, Pose(), Pose(), voices=[Voice("saying", noise, frame / 50, (-2, 0, 0), (1, 0, 0))]))
            time.sleep(1 / 50)
except DeviceError as error:
    print(error)
"""


def run_speakers(folder, settings):
    (folder / "alsoft.conf").write_text(settings)
    environment = os.environ | {"ALSOFT_CONF": str(folder / "alsoft.conf")}
    environment.pop("ALSOFT_DRIVERS", None)
    command = [sys.executable, "-c", SPEAKERS_PROGRAM]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True)


def test_a_missing_sound_card_gives_one_message_and_no_noise(tmp_path):
    result = run_speakers(tmp_path, "drivers = alsa\n[alsa]\ndevice = no-such-card\n")
    assert result.stdout.startswith("sound: no sound card answers.")
    assert result.stderr == ""


def test_speakers_play_binaural_sound_in_real_time(tmp_path):
    file = tmp_path / "card.wav"
    result = run_speakers(tmp_path, f"drivers = wave\nsample-type = float32\n[wave]\nfile = {file}\n")
    assert result.stdout == result.stderr == ""
    left, right = np.frombuffer(file.read_bytes().partition(b"data")[2][4:], "<f4").reshape(-1, 2).T
    assert level(left) - level(right) > 6
    assert np.argmax(signal.correlate(right, left)) - len(left) + 1 > 0.5e-3 * RATE


@pytest.mark.parametrize("position", [(-2, 0, 0), (1.2, 0, 1.6)])
def test_mono_gives_both_ears_the_same_sound_as_loud_as_from_ahead(position):
    listener = Pose(orientation=yaw_pitch_rotation(0.4, 0.3))
    with Loopback() as ears:
        ears.update(Snapshot(0.0, Pose(), listener, voices=[voice(NOISE, position=position)]), mono=True)
        left, right = ears.render(RATE // 4).T
    assert level(left - right) < level(left) - 40
    assert level(left) == pytest.approx(level(play(0.25, lambda time: [voice(NOISE, time)])), abs=1)
