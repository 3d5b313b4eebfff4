import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.day.gauges import openal_exists
from tests.support.listening import FRAME, RATE, band, decay_time, during, level, listen, scene
from vrguide.frame import Clip, Room, Sound, Voice
from vrguide.space import Pose, yaw_pitch_rotation
from vrguide.utterance import Line, Utterance
from vrguide_devices.audio import sounding
from vrguide_devices.audio.outputs import Loopback

AHEAD = (0.0, 0.0, -2.0)
NOISE = Clip(np.random.default_rng(1).normal(0, 1600, RATE).astype(np.int16), RATE)
BURST = Clip(NOISE.samples[:480], RATE)
HALL, OPEN_AIR = Room(decay=1.0, level=0.8), Room()


def tone(hertz):
    return Clip((3000 * np.sin(math.tau * hertz * np.arange(RATE // 4) / RATE)).astype(np.int16), RATE)


def hear(seconds, clip, position=AHEAD, *, room=OPEN_AIR, listener=Pose(), mono=False, **settings):
    def scene_at(time):
        return scene(listener, sounds=[Sound("it", clip, time, position, **settings)], room=room)

    return listen(seconds, scene_at, mono=mono)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_sound_is_louder_in_the_nearer_ear(side):
    left, right = hear(0.2, NOISE, (2 * side, 0, 0)).T
    assert side * (level(right) - level(left)) > 6


def test_beyond_its_radius_a_sound_falls_six_decibels_for_each_doubling():
    levels = [level(hear(0.2, NOISE, (0, 0, -away), radius=2)) for away in (1, 2, 4, 8)]
    assert np.diff(levels) == pytest.approx([0, -6, -6], abs=0.2)


@pytest.mark.parametrize("first_frame", [1, 2, 3])
def test_at_a_headsets_rate_a_new_sound_starts_in_its_own_frame(first_frame):
    with Loopback() as audio:
        heard = []
        for frame in range(5):
            elapsed = (frame - first_frame) / 90
            audio.update(scene(sounds=[Sound("it", NOISE, elapsed, AHEAD)]))
            heard.append(np.abs(audio.render(RATE // 90)).max() > 0.005)
    assert heard.index(True) == first_frame


def test_gain_above_one_speed_and_muffling_all_tell():
    plain = hear(0.2, NOISE)
    assert level(hear(0.2, NOISE, gain=2)) - level(plain) == pytest.approx(6, abs=0.2)
    assert level(band(plain, 4000, 8000)) - level(band(hear(0.2, NOISE, muffling=1), 4000, 8000)) > 25
    fast = hear(0.1, tone(400), speed=1.5)[:, 0]
    assert np.argmax(np.abs(np.fft.rfft(fast))) * RATE / len(fast) == 600


@pytest.mark.parametrize("late", [0.0, 0.1])
def test_a_stroke_is_heard_whole_and_once_even_if_its_frame_is_late(late):
    heard = listen(0.5, lambda time: scene(sounds=[Sound("blow", BURST, time + late, AHEAD)]))
    assert level(heard) == pytest.approx(level(hear(0.5, BURST)), abs=0.1)
    assert level(during(heard, 0, 0.015)) > -45
    assert level(during(heard, 0.05, 0.5)) < -90


@pytest.mark.parametrize(
    "sound",
    [
        Sound("past", BURST, 5.0, AHEAD),
        Sound("to come", NOISE, -1.0, AHEAD),
        Sound("empty", Clip(np.zeros(0, np.int16), RATE), 0.0, loop=True),
        Sound("off", NOISE, 0.0, AHEAD, gain=0.0),
    ],
)
def test_sounds_with_nothing_to_play_are_silent(sound):
    assert level(listen(0.05, lambda _: scene(sounds=[sound]))) < -90


def test_a_loop_joined_hours_in_fades_in_repeats_without_a_seam_and_fades_out():
    hum = tone(200)
    heard = listen(
        2.5, lambda time: scene(sounds=[Sound("hum", hum, 9000.1 + time, AHEAD, loop=True)][: time < 1.5])
    )
    steady = level(during(heard, 1.0, 1.5))
    assert level(during(heard, 0, 0.05)) < steady - 10
    assert level(during(band(heard, 2000, 10_000), 1.0, 1.5)) < steady - 50
    assert steady - 10 < level(during(heard, 1.5, 1.6)) < steady - 1
    assert level(during(heard, 2.4, 2.5)) < -90


def test_a_loop_with_no_place_is_all_round_her_wherever_she_stands_and_looks():
    heard = [
        hear(0.5, NOISE, None, loop=True, listener=Pose((50 * turn, 0, 9), yaw_pitch_rotation(turn)))
        for turn in (0.0, 1.0, 2.5)
    ]
    assert np.ptp([level(band(ear, 200, 2000)) for each in heard for ear in each.T]) < 4
    assert all(abs(np.corrcoef(each.T)[0, 1]) < 0.6 for each in heard)


@pytest.mark.parametrize("position", [None, (-2, 0, 1)])
def test_mono_gives_both_ears_the_same_even_in_a_hall(position):
    left, right = hear(0.3, NOISE, position, loop=True, room=HALL, mono=True).T
    assert level(left - right) < level(left) - 40


def under_speech(distance, *, ducks=True):
    """Two silent sentences, from 0.5 to 1.5 s and from 2.1 to 2.5 s, so that the loop alone is heard."""
    line = Utterance(Line(""), (), (), np.zeros(RATE, np.int16), RATE)

    def scene_at(time):
        voices = [
            Voice(str(start), line, time - start, (0, 0, -distance), (0, 0, 1))
            for start, end in ((0.5, 1.5), (2.1, 2.5))
            if start <= time < end
        ]
        return scene(voices=voices, sounds=[Sound("wind", NOISE, time, AHEAD, loop=True, ducks=ducks)])

    heard, alone = listen(6, scene_at), level(hear(0.5, NOISE))
    return [level(during(heard, at, at + 0.2)) - alone for at in (1.0, 1.9, 5.8)]


def test_ambience_ducks_under_speech_stays_down_between_sentences_and_returns():
    assert under_speech(2) == pytest.approx([-8, -8, 0], abs=0.7)


def test_a_distant_voice_ducks_little_and_some_sounds_never_do():
    assert -3 < under_speech(60)[0] < 0
    assert under_speech(2, ducks=False) == pytest.approx([0, 0, 0], abs=0.5)


@pytest.mark.parametrize("decay", [0.8, 2.0])
def test_a_room_rings_for_its_decay_time(decay):
    heard = hear(1.2 * decay, BURST, room=Room(decay, 1.0))
    assert decay_time(heard[RATE // 10 :]) == pytest.approx(decay, rel=0.2)


def test_echoes_follow_a_room_s_level_and_brightness():
    full, faint, dull, none = (
        during(hear(0.6, BURST, room=room), 0.2, 0.6)
        for room in (HALL, replace(HALL, level=0.2), replace(HALL, brightness=0.3), Room())
    )
    assert level(full) - level(faint) == pytest.approx(12, abs=0.5)
    assert level(band(full, 4000, 8000)) - level(band(dull, 4000, 8000)) > 10
    assert level(none) < -120


def test_leaving_a_hall_blends_its_echoes_away():
    def walk(room_at):
        return listen(
            2, lambda time: scene(sounds=[Sound("it", NOISE, time, AHEAD, loop=True)], room=room_at(time))
        )

    echoes = walk(lambda time: HALL if time < 1 else Room()) - walk(lambda _: Room())
    inside, threshold, beyond, outside = (level(during(echoes, at, at + 0.1)) for at in (0.9, 1, 1.4, 1.8))
    assert threshold == pytest.approx(inside, abs=1.5)
    assert inside - 15 < beyond < inside - 4
    assert outside < -120


def test_among_hundreds_of_sounds_the_loudest_is_heard():
    crowd = [Sound(str(count), NOISE, 0.0, (0, 0, -90), loop=True) for count in range(400)]
    bell = Sound("bell", tone(1000), 0.0, AHEAD)
    heard = listen(0.2, lambda _: scene(sounds=[*crowd, bell]))
    assert level(band(heard, 900, 1100)) == pytest.approx(level(band(hear(0.2, bell.clip), 900, 1100)), abs=1)


def test_a_clip_that_was_dropped_for_room_is_uploaded_again(monkeypatch):
    monkeypatch.setattr(sounding, "_KEPT_SAMPLES", RATE)
    clips = [tone(200 + 100 * count) for count in range(8)] * 2
    with Loopback() as ears:
        for count, clip in enumerate(clips):
            ears.update(scene(sounds=[Sound(str(count), clip, 0.0, AHEAD)]))
            heard = ears.render(RATE // 10)[:, 0]
            assert np.argmax(np.abs(np.fft.rfft(heard))) * 10 == 200 + 100 * (count % 8)


def test_a_clip_that_has_long_been_silent_is_let_go_and_one_that_plays_is_not(monkeypatch):
    monkeypatch.setattr(sounding, "_KEPT_FOR", 0.2)
    loop, once, held = Sound("loop", tone(300), 0.0, AHEAD, loop=True), Sound("once", BURST, 0.0, AHEAD), []
    with Loopback() as ears:
        for sounds in ([loop, once], *[[loop]] * 9, [loop, once]):
            ears.update(scene(sounds=sounds))
            assert level(ears.render(RATE // 10)) > level(np.full(9, 0.005))
            held.append(sum(openal_exists("Buffer")(name) for name in range(1, 9)))
    assert (held[0], held[-2], held[-1]) == (2, 1, 2)


def test_any_run_of_scenes_stays_within_full_scale_and_leaves_sources_free():
    random = np.random.default_rng(5)
    with Loopback() as ears:
        for _ in range(60):
            sounds = [
                Sound(
                    str(name),
                    (NOISE, BURST)[random.integers(2)],
                    random.uniform(-0.1, 0.5),
                    tuple(random.normal(0, 3, 3)) if random.random() < 0.7 else None,
                    *random.uniform(0, 5, 2),
                    random.random() < 0.5,
                    *random.uniform(-1, 3, 2),
                )
                for name in random.integers(0, 60, 30)
            ]
            ears.update(scene(sounds=sounds, room=Room(*random.uniform(0, 30, 4))))
            assert np.abs(ears.render(FRAME // 8)).max() < 1 + 1e-6
        bell = Sound("bell", tone(1000), 0.0, (0, 0, -1), gain=4)
        ears.update(scene(sounds=[bell]))
        assert np.argmax(np.abs(np.fft.rfft(ears.render(RATE // 10)[:, 0]))) * 10 == 1000
