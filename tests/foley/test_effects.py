"""The bundled sounds, by their numbers."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vrguide.foley.effects import joined, levelled, trimmed
from vrguide.foley.library import RECIPES, bundled_effect
from vrguide.foley.shaping import RATE, rms

LOOPS = [name for name, recipe in RECIPES.items() if recipe.loops]
SHOTS = [name for name in RECIPES if name not in LOOPS]


def takes(name):
    return [take.samples / 32768 for take in bundled_effect(name).takes]


def spectrum(samples):
    return np.fft.rfftfreq(len(samples), 1 / RATE), np.abs(np.fft.rfft(samples)) ** 2


def centroid(name):
    hertz, power = spectrum(np.concatenate(takes(name)))
    return (hertz * power).sum() / power.sum()


def seam(samples):
    """The roughness where a loop joins, against the roughest that it has elsewhere."""
    rough = np.abs(np.diff(np.roll(samples, 4), 3))
    return rough[:6].max() / np.quantile(rough, 0.999)


@pytest.mark.parametrize("name", RECIPES)
def test_no_sound_clips_or_is_off_centre(name):
    for samples in takes(name):
        assert 0.1 < np.abs(samples).max() * max(bundled_effect(name).gain, 1) < 0.9
        assert abs(samples.mean()) < 0.01


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_has_no_seam_and_lies_well_under_speech(name):
    for samples in takes(name):
        assert seam(samples) < 1
        assert 0.5 < rms(samples[: RATE // 4]) / rms(samples[-RATE // 4 :]) < 2
        assert rms(samples) * bundled_effect(name).gain < 0.1 / 4


@pytest.mark.parametrize("name", SHOTS)
def test_an_effect_starts_at_once_ends_in_silence_and_has_different_takes(name):
    for samples in takes(name):
        assert np.argmax(np.abs(samples) > 0.03 * np.abs(samples).max()) < 0.005 * RATE
        assert np.abs(samples[-8:]).max() < 1e-3
    assert not any(np.array_equal(one, other) for one, other in combinations(takes(name), 2))


def test_things_sound_as_high_as_they_should():
    assert centroid("thud") < 250 < centroid("splash") < centroid("birds")
    assert centroid("wind") < 800 < centroid("rain")
    assert centroid("knock") < 500 < 1500 < min(centroid("clash"), centroid("hammer"))
    assert centroid("step_wood") < centroid("step_stone") < centroid("step_gravel")


def test_the_bell_has_its_minor_third_and_the_horn_climbs_a_fifth():
    def strongest(samples, low, high):
        hertz, power = spectrum(samples)
        return hertz[np.argmax(power * (low < hertz) * (hertz < high))]

    bell, horn = takes("bell")[0], takes("horn")[0]
    assert strongest(bell, 480, 600) / strongest(bell, 400, 480) == pytest.approx(6 / 5, abs=0.02)
    late, early = horn[RATE : 2 * RATE], horn[RATE // 8 : RATE // 2]
    assert strongest(late, 150, 350) / strongest(early, 150, 350) == pytest.approx(3 / 2, abs=0.03)


def test_a_recording_that_ends_anywhere_loops_without_a_click():
    hum = np.cos(2 * np.pi * 100.3 * np.arange(2 * RATE) / RATE)
    assert seam(hum) > 100
    loop = joined(np.pad(hum, 1100))
    assert np.abs(np.diff(loop, append=loop[0])).max() < 1.5 * np.abs(np.diff(hum)).max()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(1, 3000), st.integers(0, 3000), st.floats(1e-3, 30), st.booleans())
def test_any_sound_is_levelled_without_clipping(length, silence, size, loops):
    samples = np.pad(size * np.random.default_rng(length).uniform(0.1, 1, length), silence)
    (clip,), gain = levelled([joined(samples) if loops else trimmed(samples)], loops=loops)
    assert np.abs(clip.samples).max() / 32768 == pytest.approx(0.89, abs=0.01)
    assert len(clip.samples) <= length + 0.003 * RATE
    assert 0 < gain < 100
