from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import signal

from tests.speech.listening import pitch_ratio
from vrguide.speech.shifting import shifted
from vrguide.speech.stretching import sound_of
from vrguide.utterance import Line
from vrguide_devices.speech import espeak_engine, voices
from vrguide_devices.speech.piper_engine import PiperEngine

STORY = Line(
    "Most of the timber was cut in winter, when the sap was low. From this spot you can see the sea."
)


@pytest.fixture(scope="module", params=["piper", "espeak"])
def speak(request):
    if request.param == "espeak":
        return lambda line: espeak_engine.speak(line, pytest.fail)
    voice = voices.DEFAULT_VOICES["en"]
    return PiperEngine(*(voices.local_files(voice) or voices.download(voice))).speak


@pytest.fixture(scope="module")
def story(speak):
    return speak(STORY)


def sounds_of(utterance):
    return [
        "".join(each.text for each in utterance.phonemes if word.start <= each.start < word.end)
        for word in utterance.words
    ]


def test_a_line_repeats_exactly_whatever_was_said_in_between(speak, story):
    speak(Line("Something else."))
    again = speak(STORY)
    assert (again.words, again.phonemes) == (story.words, story.phonemes)
    assert np.array_equal(again.samples, story.samples)


def test_speech_is_calm_level_and_starts_and_ends_promptly(story):
    samples = story.samples / 32768
    heard = np.flatnonzero(np.abs(samples) > 0.01) / story.rate
    assert 130 < 60 * len(story.words) / story.duration < 200
    assert -23 < 20 * np.log10(samples.std()) < -19
    assert np.abs(samples).max() < 0.9
    assert heard[0] < 0.12
    assert story.duration - heard[-1] < 0.12
    assert samples[0] == samples[-1] == 0


def test_the_hiss_of_an_s_lies_where_it_is_labelled(story):
    high_pass = signal.butter(4, 4000, "highpass", fs=story.rate, output="sos")
    hiss = signal.sosfiltfilt(high_pass, story.samples.astype(float)) ** 2
    times = np.arange(len(hiss)) / story.rate
    errors = []
    for each in story.phonemes:
        if each.text == "s":
            near = (times > each.start - 0.08) & (times < each.end + 0.08)
            errors.append(np.average(times[near], weights=hiss[near]) - (each.start + each.end) / 2)
    assert len(errors) == 6
    assert np.median(np.abs(errors)) < 0.025


def test_gaps_between_phonemes_are_silent(story):
    gaps = [(one.end, other.start) for one, other in pairwise(story.phonemes) if other.start > one.end]
    assert gaps
    for start, end in gaps:
        assert (story.samples[round(start * story.rate) : round(end * story.rate)] / 32768).std() < 0.005


def test_each_written_word_gets_its_own_sounds(speak):
    sounds = sounds_of(speak(Line("Men — in the well, 1183 😀 or 42!")))
    assert sounds[:5] == ["mɛn", "", "ɪn", "ðə", "wɛl"]
    assert sounds[5].startswith("ɪlɛvəneɪt")
    assert sounds[6] == ""
    assert sounds[8].startswith("fɔːt")
    assert sounds[8].endswith("tuː")


def test_a_name_is_said_as_its_pronunciation_tells(speak):
    names = (("sverre", "svˈɛɹə"), ("Ås", "ˈɔːs"), ("odd", "ˈɒd☃"))
    sounds = sounds_of(speak(Line("Sverre's men left the Ås, odd SVERRE!", pronunciations=names)))
    assert [sounds[index] for index in (0, 4, 5, 6)] == ["svɛɹəz", "ɔːs", "ɒd", "svɛɹə"]


@settings(max_examples=15)
@given(st.text(max_size=12), st.lists(st.tuples(st.integers(-1, 4), st.floats(0, 2)), max_size=3))
@example("", [(0, 1.0)])
@example("?! …", [])
@example("Þetta er skáli", [(1, 1e-9), (2, 1e300)])
@example("😀 ½ § [[ \ud800 \x00 % 城 Ж", [(1, 0.5), (3, 0.5)])
def test_any_text_gives_ordered_times_inside_the_sound(speak, text, pauses):
    utterance = speak(Line(text, pauses=tuple(pauses)))
    assert [word.text for word in utterance.words] == text.split()
    for spans in (utterance.words, utterance.phonemes):
        times = [0, *(time for span in spans for time in (span.start, span.end)), utterance.duration]
        assert times == sorted(times)


@pytest.mark.parametrize("language", ["nb", "no", "nb_NO"])
def test_espeak_speaks_norwegian(language):
    assert sounds_of(espeak_engine.speak(Line("På Ås", language), pytest.fail))[1] == "oːs"


def test_breaks_are_silent_and_as_long_as_asked(speak):
    utterance = speak(Line("Wait 😀 now. I see", pauses=((0, 0.5), (1, 1.0), (2, 0.25), (3, 0.2), (5, 2.0))))
    wait, emoji, now, one_letter, see = utterance.words
    gaps = [
        (0, wait.start),
        (wait.end, now.start),
        (now.end, one_letter.start),
        (see.end, utterance.duration),
    ]
    assert [end - start for start, end in gaps] == pytest.approx([0.5, 1.25, 0.2, 2.0], abs=0.001)
    assert emoji.start - wait.end == pytest.approx(1.0, abs=0.001)
    for start, end in gaps:
        first, last = round((start + 0.045) * utterance.rate), round((end - 0.045) * utterance.rate)
        assert not utterance.samples[first:last].any()
    assert sounds_of(utterance)[0] == "weɪt"
    for word in (wait, now, one_letter, see):
        assert (
            utterance.samples[round(word.start * utterance.rate) : round(word.end * utterance.rate)].std()
            > 800
        )


@pytest.mark.parametrize("rate", [0.65, 1.6])
def test_a_rate_changes_the_length_in_proportion(speak, story, rate):
    assert story.duration / speak(replace(STORY, rate=rate)).duration == pytest.approx(rate, rel=0.08)


@pytest.mark.parametrize("stretch", [0.6, 1.7])
def test_stretched_speech_keeps_its_pitch_and_level(story, stretch):
    sound = np.concatenate(list(sound_of(story.fitted([(0, 0), (story.duration, stretch * story.duration)]))))
    assert pitch_ratio(sound, story.rate, story.samples, story.rate) == pytest.approx(1, abs=0.02)
    assert sound.std() == pytest.approx(story.samples.std(), rel=0.08)


def test_a_shifted_voice_is_deeper_at_the_same_tempo(speak, story):
    deep = shifted(speak, replace(STORY, voice="@-3"))
    assert pitch_ratio(deep.samples, deep.rate, story.samples, story.rate) == pytest.approx(0.84, abs=0.05)
    assert deep.words[-1].end == pytest.approx(story.words[-1].end, rel=0.06)


def test_the_longest_speech_is_spoken_to_its_end():
    utterance = espeak_engine.speak(Line(("a loom and " * 500)[:5000], pauses=((900, 1.0),)), pytest.fail)
    assert all(word.end > word.start for word in utterance.words)
    assert utterance.words[900].start - utterance.words[899].end == pytest.approx(1.0, abs=0.001)
