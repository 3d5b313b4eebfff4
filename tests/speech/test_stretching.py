import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vrguide.speech.stretching import sound_of
from vrguide.utterance import Line, Span, Utterance

RATE = 16_000
TIMES = np.arange(2 * RATE) / RATE
WORD = Span("ah", 0.8, 1.3)
SAMPLES = (9000 * np.sin(800 * TIMES) * (WORD.start <= TIMES) * (WORD.end > TIMES)).astype(np.int16)
SAID = Utterance(Line("ah"), (WORD,), (WORD,), SAMPLES, RATE)
stretches = st.floats(0.6, 1.7)


@settings(max_examples=25)
@given(stretches, stretches, st.floats(0.1, 1.9), st.floats(0, 0.4))
def test_a_word_is_heard_where_the_fitted_utterance_says(first, second, turn, start):
    fitted = SAID.fitted([(0, 0), (turn, turn * first), (2, turn * first + (2 - turn) * second)])
    sound = np.concatenate(list(sound_of(fitted, start)))
    heard = start + np.flatnonzero(np.abs(sound) > 4500) / RATE
    (word,) = fitted.words
    assert fitted.phonemes == fitted.words
    assert start + len(sound) / RATE == pytest.approx(fitted.duration, abs=2 / RATE)
    assert (heard[0], heard[-1]) == pytest.approx((word.start, word.end), abs=0.02)


def test_its_own_pace_leaves_the_sound_as_it_is():
    noise = Utterance(Line(""), (), (), np.random.default_rng(1).integers(-999, 999, RATE, np.int16), RATE)
    assert np.array_equal(np.concatenate(list(sound_of(noise.fitted([(0, 0), (1, 1)])))), noise.samples)


def test_fitting_twice_is_fitting_once_to_both():
    twice = SAID.fitted([(0, 0), (2, 3)]).fitted([(0, 0), (1.5, 1), (3, 3)])
    assert twice.pace == ((0, 0), (1, 1), (2, 3))
    assert (twice.words[0].start, twice.words[0].end) == pytest.approx((0.8, 1.6))
