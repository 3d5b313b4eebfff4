import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from tests.support.listening import FRAME, RATE, band, during, level, listen, scene
from vrguide.frame import Voice
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.speech.limiter import PEAK_LEVEL
from vrguide.utterance import Line, Utterance
from vrguide_devices.audio.outputs import Loopback

SPEECH_RATE = 22_050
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
    return listen(seconds, lambda time: scene(listener, voices=voices_at(time)))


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


def test_a_speaker_who_turns_his_back_is_a_little_quieter_and_duller():
    facing = play(0.3, lambda time: [voice(NOISE, time)])
    turned = play(0.3, lambda time: [voice(NOISE, time, facing=(0, 0, -1))])
    assert 1 < level(facing) - level(turned) < 5
    bass, treble = (level(band(facing, *hz)) - level(band(turned, *hz)) for hz in ((200, 500), (6000, 9000)))
    assert treble - bass > 2


def test_a_wall_takes_the_treble_and_leaves_most_of_the_bass():
    clear, half, walled = (
        play(0.3, lambda time, much=much: [replace(voice(NOISE, time), muffling=much)])
        for much in (0, 0.5, 1)
    )
    assert 6 < level(band(clear, 200, 500)) - level(band(walled, 200, 500)) < 12
    assert level(band(clear, 4000, 8000)) - level(band(walled, 4000, 8000)) > 25
    assert level(clear) - 3 > level(half) > level(walled) + 3


def test_stepping_behind_a_wall_muffles_gradually():
    heard = play(1.2, lambda time: [replace(voice(TONE, time), muffling=float(time > 0.3))])
    changes = np.diff([level(during(heard, start, start + 0.02)) for start in np.arange(0.2, 1.1, 0.02)])
    assert changes.sum() < -6
    assert np.abs(changes).max() < 2.5


def test_a_line_goes_on_after_a_stall_that_outlasts_what_was_queued():
    long = sound(np.tile(NOISE.samples / 32767, 6))
    with Loopback() as ears:
        ears.update(scene(voices=[voice(long)]))
        assert level(during(ears.render(round(2.1 * RATE)), 1.8, 1.9)) > -45
        ears.update(scene(voices=[voice(long, 2.1)]))
        assert level(ears.render(FRAME)) > -45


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
    assert loudest_moment(heard) == pytest.approx(15 / speed, abs=0.04)  # uncorrected, 0.15 s off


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
    middle = heard[RATE // 4 : round((fitted.duration - 0.05) * RATE)]
    assert np.argmax(np.abs(np.fft.rfft(middle))) * RATE / len(middle) == pytest.approx(200, abs=1)
    splatter = signal.sosfilt(signal.butter(6, 1500, "highpass", fs=RATE, output="sos"), middle)
    assert np.abs(splatter[RATE // 10 :]).max() < 10 ** (-50 / 20) * np.abs(middle).max()
    assert np.ptp([level(middle[start : start + 960]) for start in range(0, len(middle) - 960, 960)]) < 0.5
    assert level(heard[-RATE // 10 :]) < -90


def test_sources_are_freed_so_that_the_thousandth_line_is_still_heard():
    with Loopback() as ears:
        for count in range(1000):  # OpenAL Soft has 256 sources
            ears.update(scene(voices=[voice(NOISE, name=str(count))]))
            heard = ears.render(FRAME) if count % 4 == 3 else None
        assert level(heard) > -45


@pytest.mark.parametrize("elapsed", [-1.0, 1.0, 99.0])
def test_a_voice_outside_its_line_is_silent(elapsed):
    empty = sound(np.zeros(0))
    assert level(play(0.1, lambda time: [voice(NOISE, elapsed + time), voice(empty, name="empty")])) < -90


def test_two_outputs_do_not_disturb_each_other():
    with Loopback() as one, Loopback() as other:
        one.update(scene(voices=[voice(NOISE)]))
        other.update(scene(voices=[]))
        assert level(other.render(FRAME)) < -90 < level(one.render(FRAME))
        assert one.render(0).shape == (0, 2)


@pytest.mark.parametrize("position", [(-2, 0, 0), (1.2, 0, 1.6)])
def test_mono_gives_both_ears_the_same_sound_as_loud_as_from_ahead(position):
    listener = Pose(orientation=yaw_pitch_rotation(0.4, 0.3))
    with Loopback() as ears:
        ears.update(scene(listener, voices=[voice(NOISE, position=position)]), mono=True)
        left, right = ears.render(RATE // 4).T
    assert level(left - right) < level(left) - 40
    assert level(left) == pytest.approx(level(play(0.25, lambda time: [voice(NOISE, time)])), abs=1)
